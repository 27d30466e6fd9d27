import { Group, Stack } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useInfiniteQuery, keepPreviousData } from '@tanstack/react-query';
import { Link } from 'react-router';
import {
  AGENT_NAMES,
  DEVICE_STATES,
  type Device,
  type DeviceListQuery,
  type DeviceStatus,
} from '#libs/shared/contracts';
import { useOrg } from '../../api/org.js';
import { devicePath } from '../../api/paths.js';
import { BY_CURSOR, PAGE_SIZE } from '../../api/reads.js';
import { seesAllDevices, useSession } from '../../api/session.js';
import { BehindTags, LastContact, StateTag } from '../../devices/device-tags.js';
import { DataTable } from '../../ui/data-table.js';
import { counted } from '../../ui/format.js';
import { Page } from '../../ui/page.js';
import { Picker } from '../../ui/picker.js';
import { SearchInput } from '../../ui/search-input.js';
import { Snippet } from '../../ui/snippet.js';
import { Empty, LoadedPages } from '../../ui/states.js';
import { Hint, RowLink, Visible } from '../../ui/text.js';
import { useUrlOption, useUrlState } from '../../ui/url-state.js';

const REFRESH_MS = 15_000;
const TYPING_MS = 200;
const LONGEST_SEARCH = 200;

const STATE_NAMES: Record<DeviceStatus, string> = {
  active: 'Active',
  silent: 'Silent for a week',
  ended: 'Access ended',
  written_off: 'Written off',
};

const SKILL_FILTERS = {
  recalled: { label: 'Holding a recalled version', query: { outstanding: true } },
  behind: { label: 'Behind', query: { behind: true } },
  current: { label: 'Not behind', query: { behind: false } },
};
const SKILL_CHOICES = Object.keys(SKILL_FILTERS) as (keyof typeof SKILL_FILTERS)[];

function NoDevices({ seesAll }: { seesAll: boolean }) {
  return (
    <Empty title={seesAll ? 'No device is set up' : 'You have no device'}>
      <Stack gap="xs">
        <span>
          Run this on a laptop. It signs its person in, and connects Claude Code, Codex and Cursor to the
          org's skills.
        </span>
        <Snippet text={`skillhive setup ${location.origin}`} label="the command" />
        <span>
          <Link to="/settings/connect">Connect</Link> shows how to get the client, and what to push centrally.
        </span>
      </Stack>
    </Empty>
  );
}

function DeviceTable({ devices, withPeople }: { devices: Device[]; withPeople: boolean }) {
  return (
    <DataTable
      label="Devices"
      rows={devices}
      keyOf={({ id }) => id}
      columns={{
        Device: ({ id, name, platform }) => (
          <>
            <RowLink to={devicePath(id)} text={name} />
            {platform && <Hint size="xs" text={platform} />}
          </>
        ),
        Person: withPeople && (({ person }) => <Visible text={person.name} />),
        Agents: ({ agents }) => agents.map((agent) => AGENT_NAMES[agent]).join(', '),
        State: ({ state }) => <StateTag state={state} />,
        'Last contact': ({ lastContactAt }) => <LastContact at={lastContactAt} />,
        Behind: (device) => <BehindTags device={device} />,
      }}
    />
  );
}

export function Component() {
  const org = useOrg();
  const seesAll = seesAllDevices(useSession());
  const [state, setState] = useUrlOption('state', DEVICE_STATES);
  const [skills, setSkills] = useUrlOption('skills', SKILL_CHOICES);
  const [typed] = useUrlState('q');
  const [search] = useDebouncedValue(typed.trim().slice(0, LONGEST_SEARCH) || undefined, TYPING_MS);
  const filters: DeviceListQuery = { search, state, ...(skills && SKILL_FILTERS[skills].query) };
  // `usePages` would drop the total.
  const query = useInfiniteQuery({
    queryKey: ['devices', filters],
    queryFn: ({ pageParam: cursor, signal }) =>
      org.devices.list({ ...filters, limit: PAGE_SIZE, cursor }, { signal }),
    ...BY_CURSOR,
    select: ({ pages }) => ({ items: pages.flatMap(({ items }) => items), total: pages[0]?.total ?? 0 }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const isFiltered = !!(typed || search || state || skills) || query.isPlaceholderData;
  return (
    <Page
      title="Devices"
      description={`${seesAll ? 'The machines that are set up' : 'Your own machines'}, and what each last reported.`}
    >
      {(isFiltered || !!query.data?.total) && (
        <Group gap="xs">
          <SearchInput label={seesAll ? 'Find a device or a person' : 'Find a device'} />
          <Picker
            aria-label="State"
            any="Any state"
            data={DEVICE_STATES.map((value) => ({ value, label: STATE_NAMES[value] }))}
            value={state}
            onChange={setState}
          />
          <Picker
            aria-label="Skills"
            any="Any skills"
            data={SKILL_CHOICES.map((value) => ({ value, label: SKILL_FILTERS[value].label }))}
            value={skills}
            onChange={setSkills}
          />
          <Hint role="status" ml="auto">
            {query.data && counted(query.data.total, 'device')}
          </Hint>
        </Group>
      )}
      <LoadedPages
        query={query}
        empty={isFiltered ? <Empty title="No device matches" /> : <NoDevices seesAll={seesAll} />}
      >
        {({ items }) => <DeviceTable devices={items} withPeople={seesAll} />}
      </LoadedPages>
    </Page>
  );
}
