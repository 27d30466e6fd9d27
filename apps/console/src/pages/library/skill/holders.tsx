import { Progress, Stack, Text } from '@mantine/core';
import { countdownPauseMs } from '#libs/shared/client';
import {
  countHolders,
  describePlaces,
  devicesHold,
  holderStatus,
  MAX_HOLDERS,
  type Holder,
  type Holders,
} from '#libs/shared/contracts';
import { useLiveRead } from '../../../api/live-read.js';
import { useOrgIn } from '../../../api/org.js';
import { devicePath } from '../../../api/paths.js';
import { isOrgOwner, seesAllDevices, useSession } from '../../../api/session.js';
import { WriteOffButton } from '../../../devices/device-actions.js';
import { STATE_TONES } from '../../../devices/device-tags.js';
import { LongTable } from '../../../ui/data-table.js';
import { counted, formatNumber } from '../../../ui/format.js';
import { Card, Section } from '../../../ui/page.js';
import { SearchInput, useSearch } from '../../../ui/search-input.js';
import { Empty, Loaded } from '../../../ui/states.js';
import { Hint, RowLink, Time, Visible } from '../../../ui/text.js';
import { Tag, type Tone } from '../../../ui/tones.js';
import { useUrlState } from '../../../ui/url-state.js';
import type { Subject } from './use-skill.js';

const SEARCHED_FROM = 10;

function Countdown({ of: { holders, outstanding }, version }: { of: Holders; version: number }) {
  const { removed, writtenOff } = countHolders(holders);
  const done = removed + writtenOff;
  const colour = outstanding > 0 ? 'var(--bad)' : 'var(--good)';
  return (
    <Card>
      <Stack gap="xs">
        <Text role="status" size="xl" fw={600} c={colour}>
          {devicesHold(outstanding)} the recalled v{version}
        </Text>
        {holders.length > 0 && (
          <Progress aria-hidden value={(100 * done) / (done + outstanding)} color="var(--good)" />
        )}
        <Hint>
          {removed > 0 && `Removed from ${counted(removed, 'device')}. `}
          {writtenOff > 0 && `Not counted: ${counted(writtenOff, 'device')} written off. `}
          {outstanding > 0
            ? 'A device removes it when an agent next runs there, and this count follows by itself.'
            : 'Copies that were made without a device show under Downloads.'}
        </Hint>
      </Stack>
    </Card>
  );
}

function toneOf({ removedAt, state }: Holder, isRecalled: boolean): Tone {
  if (removedAt) return isRecalled ? 'good' : 'neutral';
  if (state !== 'active') return STATE_TONES[state];
  return isRecalled ? 'bad' : 'info';
}

/** It is unlikely to report again. */
const isStuck = ({ outstanding, state }: Holder) => outstanding && state !== 'active';

function HolderTable({ holders, version, isRecalled }: { holders: Holder[] } & Omit<Props, 'subject'>) {
  const session = useSession();
  const matches = useSearch();
  return (
    <LongTable
      label="Devices"
      rows={holders.filter(({ name, person }) => matches(name, person.name))}
      empty={<Empty title="No device matches" />}
      keyOf={({ deviceId, digest }) => `${deviceId} ${digest}`}
      columns={{
        Device: ({ deviceId, name, person }) =>
          seesAllDevices(session) || person.id === session.actor ? (
            <RowLink to={devicePath(deviceId)} text={name} />
          ) : (
            <Visible text={name} />
          ),
        Person: ({ person }) => <Visible text={person.name} />,
        Version: !version && ((holder) => `v${holder.version}`),
        Where: ({ places }) => describePlaces(places),
        Status: (holder) => (
          <>
            <Tag tone={toneOf(holder, isRecalled)}>{holderStatus(holder)}</Tag>{' '}
            {holder.removedAt && <Time at={holder.removedAt} />}
          </>
        ),
        'Last contact': ({ lastContactAt }) => <Time at={lastContactAt} />,
      }}
      actions={
        isRecalled &&
        isOrgOwner(session) &&
        holders.some(isStuck) &&
        ((holder) =>
          isStuck(holder) && <WriteOffButton device={{ id: holder.deviceId, name: holder.name }} />)
      }
    />
  );
}

interface Props {
  subject: Subject;
  version: number | undefined;
  isRecalled: boolean;
}

/** The devices that hold a skill or one version of it. After a recall it counts them down. */
export function HoldersSection({ subject: { key, scope }, ...shown }: Props) {
  const { version, isRecalled } = shown;
  const { skills } = useOrgIn(scope);
  const query = useLiveRead(
    ['holders', key, scope, version],
    (_, options) => skills.exposure(key, { version, scope, limit: 1 }, options),
    ({ outstanding }) => isRecalled && outstanding > 0,
    countdownPauseMs,
  );
  const [searched] = useUrlState('q');
  const description =
    query.data && !isRecalled && `${devicesHold(query.data.outstanding)} ${version ? `v${version}` : 'it'}.`;
  return (
    <Section title="Devices" description={description}>
      <Loaded query={query}>
        {(found) => (
          <>
            {isRecalled && version && <Countdown of={found} version={version} />}
            {(found.holders.length >= SEARCHED_FROM || searched) && (
              <SearchInput label="Find a device or a person" />
            )}
            {found.holders.length > 0 && <HolderTable holders={found.holders} {...shown} />}
            {found.holders.length >= MAX_HOLDERS && (
              <Hint>Only the first {formatNumber(MAX_HOLDERS)} are listed.</Hint>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
