import { Group } from '@mantine/core';
import { useParams } from 'react-router';
import {
  AGENT_NAMES,
  describePlaces,
  describeState,
  pluginNameOf,
  type DeviceCopy,
  type DeviceDetail,
} from '#libs/shared/contracts';
import { skillPath } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { isOrgOwner, useCan, useSession } from '../../api/session.js';
import { RevokeButton, WriteOffButton } from '../../devices/device-actions.js';
import { BehindTags, COPY_TONES, LastContact, STATE_TONES, StateTag } from '../../devices/device-tags.js';
import { LongTable } from '../../ui/data-table.js';
import { counted } from '../../ui/format.js';
import { Card, Page, Section } from '../../ui/page.js';
import { SearchInput, useSearch } from '../../ui/search-input.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Facts, Mono, RowLink, Time, Visible } from '../../ui/text.js';
import { Notice, PluginTag, ScopeTag, StatusTag } from '../../ui/tones.js';

const REFRESH_MS = 15_000;

function Summary({ device }: { device: DeviceDetail }) {
  const { id, person, state, agents, platform, client, spool, enrolledAt, lastContactAt, ended } = device;
  const why = describeState(device);
  return (
    <>
      {why && (
        <Notice tone={state === 'silent' ? STATE_TONES.silent : 'neutral'}>
          <Visible text={why} />
        </Notice>
      )}
      <Card>
        <Facts
          facts={{
            Person: <Visible text={person.name} />,
            Agents: agents.length > 0 && agents.map((agent) => AGENT_NAMES[agent]).join(', '),
            Platform: platform,
            Client: client?.version,
            Behind: <BehindTags device={device} />,
            'Last contact': <LastContact at={lastContactAt} />,
            'Set up': <Time at={enrolledAt} exact />,
            Ended: ended?.at && <Time at={ended.at} exact />,
            Waiting: !!spool?.waiting && `${counted(spool.waiting, 'run')} not yet delivered`,
            Dropped: !!spool?.dropped && `${counted(spool.dropped, 'run')}, as its spool was full`,
            Id: <Mono text={id} />,
          }}
        />
      </Card>
    </>
  );
}

function Copies({ copies }: { copies: DeviceCopy[] }) {
  const matches = useSearch();
  const seesHistory = useCan('history.read');
  const linkOf = (copy: DeviceCopy) =>
    seesHistory
      ? skillPath(copy, { tab: 'usage', of: copy.version })
      : copy.servedVersion !== null && skillPath(copy);
  return (
    <Section
      title="Skills"
      description="What it held at its last contact, and what it lacks. The worst come first."
      actions={copies.length > 0 && <SearchInput label="Find a skill" />}
    >
      <LongTable
        label="Skills"
        rows={copies.filter(({ key, state }) => matches(key, state))}
        empty={
          <Empty
            title={copies.length > 0 ? 'No skill matches' : "It has reported none of the org's skills"}
          />
        }
        keyOf={({ scope, key, version, state }) => [scope, key, version, state].join(' ')}
        columns={{
          Skill: (copy) => {
            const [to, name] = [linkOf(copy), `${pluginNameOf(copy.key)} v${copy.version}`];
            return (
              <Group gap={6}>
                {to ? <RowLink to={to} text={name} /> : <Visible text={name} />}
                <PluginTag of={copy.key} />
                <ScopeTag scope={copy.scope} />
              </Group>
            );
          },
          State: ({ state }) => <StatusTag status={state} tone={COPY_TONES[state]} />,
          Served: ({ servedVersion }) => (servedVersion ? `v${servedVersion}` : 'None'),
          Where: ({ places }) => describePlaces(places),
          Since: ({ since }) => since && <Time at={since} />,
        }}
      />
    </Section>
  );
}

export function Component() {
  const { id = '' } = useParams();
  const session = useSession();
  const query = useRead(['device', id], (org, options) => org.devices.get(id, options), {
    refetchInterval: REFRESH_MS,
  });
  const { data: device } = query;
  const isOwner = isOrgOwner(session);
  // A device whose person merely lacks a role would come back with the role.
  const isRevocable = !device?.ended || device.ended.cause === 'no_role';
  const actions = device && (
    <>
      {isRevocable && (isOwner || device.person.id === session.actor) && <RevokeButton device={device} />}
      {isOwner && !device.writtenOff && <WriteOffButton device={device} />}
    </>
  );
  return (
    <Page
      title={device?.name ?? 'Device'}
      back={{ to: '/devices', label: 'Devices' }}
      tags={device && <StateTag state={device.state} />}
      actions={actions}
    >
      <Loaded query={query}>
        {(found) => (
          <>
            <Summary device={found} />
            <Copies copies={found.copies} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
