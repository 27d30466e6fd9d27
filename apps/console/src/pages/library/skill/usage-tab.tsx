import { Group, Stack } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import {
  describeGap,
  isPluginKey,
  UNKNOWN_VERSION,
  type Downloads,
  type Loads,
  type UsageGap,
} from '#libs/shared/contracts';
import { useOrgIn } from '../../../api/org.js';
import { BY_CURSOR } from '../../../api/reads.js';
import { IncidentMenu } from '../../../devices/incident-menu.js';
import { DataTable } from '../../../ui/data-table.js';
import { formatTime } from '../../../ui/format.js';
import { Section } from '../../../ui/page.js';
import { Picker } from '../../../ui/picker.js';
import { Empty, Loaded, MoreButton } from '../../../ui/states.js';
import { Time, Visible } from '../../../ui/text.js';
import { Notice, ScopeTag } from '../../../ui/tones.js';
import { useUrlState } from '../../../ui/url-state.js';
import { HoldersSection } from './holders.js';
import type { Subject } from './use-skill.js';

function Uses({ label, rows, of }: { label: string; rows: (Loads | Downloads)[]; of: Subject }) {
  return (
    <DataTable
      empty={<Empty title={`No ${label.toLowerCase()} on record`} />}
      label={label}
      rows={rows}
      keyOf={({ agentId, scope, key, version }) => [agentId, scope, key, version].join(' ')}
      columns={{
        Agent: ({ agentId, name }) => (
          <span title={agentId}>
            <Visible text={name ?? agentId} />
          </span>
        ),
        Version: ({ key, version, scope }) => (
          <>
            {key !== of.key && <Visible text={key} />}{' '}
            {version === UNKNOWN_VERSION ? 'Unknown' : `v${version}`} <ScopeTag scope={scope} />
          </>
        ),
        Through: ({ channels }) => channels.join(', '),
        First: ({ firstAt }) => <Time at={firstAt} />,
        Last: ({ lastAt }) => <Time at={lastAt} />,
        [label]: { numeric: (row) => ('loads' in row ? row.loads : row.downloads) },
      }}
    />
  );
}

function Gaps({ gaps }: { gaps: UsageGap[] }) {
  return (
    <Notice tone="warn" title="These lists may be incomplete">
      {gaps.map((gap, index) => (
        <div key={index}>{describeGap(gap, formatTime)}</div>
      ))}
    </Notice>
  );
}

export function UsageTab({ subject }: { subject: Subject }) {
  const { key, scope, versions } = subject;
  const { skills } = useOrgIn(scope);
  const isPlugin = isPluginKey(key);
  const [chosen, choose] = useUrlState('of');
  const version = Number(chosen) || undefined;
  // Each page holds two lists, and `usePages` would keep only one.
  const exposure = useInfiniteQuery({
    queryKey: ['exposure', key, scope, version],
    queryFn: ({ pageParam: cursor, signal }) => skills.exposure(key, { version, scope, cursor }, { signal }),
    ...BY_CURSOR,
  });
  const gaps = exposure.data?.pages.find(({ complete }) => !complete)?.gaps;
  const choices = versions.map(({ version, barred }) => ({
    value: String(version),
    label: `v${version}${barred ? ', recalled' : ''}`,
  }));
  const isRecalled = versions.some((each) => each.version === version && each.barred);
  return (
    <Stack gap="xl">
      <Group justify="space-between" gap="xs">
        <Picker aria-label="Version" any="Every version" data={choices} value={chosen} onChange={choose} />
        {version && <IncidentMenu of={{ key, scope, version }} />}
      </Group>
      <HoldersSection subject={subject} version={version} isRecalled={isRecalled} />
      {gaps && <Gaps gaps={gaps} />}
      {!isPlugin && (
        <Section title="Loads" description="The skill was put before a model.">
          <Loaded query={exposure}>
            {({ pages }) => <Uses label="Loads" of={subject} rows={pages.flatMap(({ items }) => items)} />}
          </Loaded>
        </Section>
      )}
      {(isPlugin || exposure.data) && (
        <Section
          title="Downloads"
          description={
            isPlugin
              ? 'Whoever fetched the marketplace has a copy, whether they installed the plugin or not. Reading it in this console counts too.'
              : 'A copy was made, by git, sync or the API. Reading it in this console counts too.'
          }
        >
          <Loaded query={exposure}>
            {({ pages }) => (
              <Uses label="Downloads" of={subject} rows={pages.flatMap(({ downloads }) => downloads)} />
            )}
          </Loaded>
        </Section>
      )}
      {exposure.hasNextPage && (
        <MoreButton loading={exposure.isFetchingNextPage} onClick={() => void exposure.fetchNextPage()} />
      )}
    </Stack>
  );
}
