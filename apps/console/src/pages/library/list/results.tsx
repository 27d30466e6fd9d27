import { Button, Group, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useDeferredValue, useMemo, useState } from 'react';
import { useSearchParams } from 'react-router';
import { INDEXING_NOTICE, NEAREST_NOTICE, type ListingFit, type SkillPage } from '#libs/shared/contracts';
import { useRead } from '../../../api/reads.js';
import { counted, formatNumber } from '../../../ui/format.js';
import { Empty, Failure, Loading } from '../../../ui/states.js';
import { useUrlPatch } from '../../../ui/url-state.js';
import { FILTER_NAMES, filterSkills, searchSkills, selectedFirst } from './find-skills.js';
import { SkillRows } from './skill-rows.js';
import { Toolbar } from './toolbar.js';

const MOST_RANKED = 50;
const TYPING_PAUSE_MS = 200;
const NO_FILTERS = Object.fromEntries(['q', ...FILTER_NAMES].map((name) => [name, null]));

function describeFit({ budget, shown, total }: ListingFit): string {
  const room = `${formatNumber(budget)} characters`;
  return shown < total
    ? `An agent's listing fits ${formatNumber(shown)} of ${formatNumber(total)} in its ${room}. Search finds the rest.`
    : `An agent's listing fits every served skill in its ${room}.`;
}

/** Nothing where no selection applies. */
function describeSelected({ items }: SkillPage): string {
  if (!items.some(({ selected }) => selected === false)) return '';
  const count = items.filter(({ selected, state }) => selected && state === 'active').length;
  return `. Your agents are served ${formatNumber(count)}, and can search the rest.`;
}

/** The server's hits for `query`, once typing has paused. */
function useRanked(query: string) {
  const [q] = useDebouncedValue(query, TYPING_PAUSE_MS);
  const { data, error } = useRead(
    ['search', q],
    (org, options) => org.skills.search({ q, limit: MOST_RANKED, record: false, nearest: true }, options),
    { enabled: !!q },
  );
  const found = q === query ? data : undefined;
  const [widened, setWidened] = useState<string>();
  const isWithheld = !!found?.nothingFits && widened !== query;
  const keys = useMemo(() => (isWithheld ? [] : found?.items.map(({ key }) => key)), [found, isWithheld]);
  const showNearest = isWithheld && found.items.length > 0 ? () => setWidened(query) : undefined;
  return {
    keys,
    showNearest,
    isNearest: found?.nothingFits && !isWithheld,
    error,
    isIndexing: found?.indexing,
    isAwaited: !!query && !keys && !error,
  };
}

export function Results({ page, isGrowing, asOf }: { page: SkillPage; isGrowing: boolean; asOf?: string }) {
  const patch = useUrlPatch();
  const params = useDeferredValue(useSearchParams()[0]);
  const query = params.get('q')?.trim() ?? '';
  // The server's index knows only the present.
  const ranked = useRanked(asOf ? '' : query);
  const skills = useMemo(
    () =>
      searchSkills(
        selectedFirst(filterSkills(page.items, Object.fromEntries(params))),
        query,
        ranked.keys ?? [],
      ),
    [page.items, params, query, ranked.keys],
  );
  const isBusy = isGrowing || ranked.isAwaited;
  const clear = <Button onClick={() => patch(NO_FILTERS)}>Clear the search and filters</Button>;

  return (
    <Stack gap="sm">
      <Toolbar skills={page.items} />
      <Failure error={ranked.error} />
      {ranked.isIndexing && (
        <Text size="xs" c="dimmed">
          {INDEXING_NOTICE}
        </Text>
      )}
      {ranked.isNearest && (
        <Text size="xs" c="dimmed">
          {NEAREST_NOTICE}
        </Text>
      )}
      <Group justify="space-between" gap={4} c="dimmed">
        <Text size="xs" role="status" aria-busy={isBusy}>
          {skills.length < page.items.length && `${formatNumber(skills.length)} of `}
          {counted(page.items.length, 'skill')}
          {isGrowing && ' so far'}
          {!isGrowing && !asOf && describeSelected(page)}
        </Text>
        {!asOf && <Text size="xs">{describeFit(page.listing)}</Text>}
      </Group>
      {skills.length > 0 ? (
        <SkillRows skills={skills} asOf={asOf} />
      ) : isBusy ? (
        <Loading />
      ) : (
        <Empty
          title="No skill matches"
          action={
            <Group justify="center">
              {ranked.showNearest && <Button onClick={ranked.showNearest}>Show the nearest skills</Button>}
              {clear}
            </Group>
          }
        />
      )}
    </Stack>
  );
}
