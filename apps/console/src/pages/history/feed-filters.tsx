import { Button, Group, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useState } from 'react';
import { useSearchParams } from 'react-router';
import { nameHidden } from '#libs/formats/hidden-characters';
import { scopeQueryOf } from '#libs/shared/client';
import type { ActivityQuery } from '#libs/shared/contracts';
import { useScope } from '../../api/org.js';
import { scopeOfView } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { nameOfScope } from '../../skill/address.js';
import { MomentInput } from '../../ui/moment-input.js';
import { Picker } from '../../ui/picker.js';
import { Failure } from '../../ui/states.js';
import { useUrlPatch } from '../../ui/url-state.js';

const FILTERS = ['type', 'actor', 'subject', 'from', 'to'] as const;
const NO_SCOPE = { project: null, profile: null };
const TYPING_PAUSE_MS = 300;
const FIELD = { size: 'xs', flex: '1 1 9rem' };

/** Those that the URL sets. */
export function useFilters(): ActivityQuery {
  const [params] = useSearchParams();
  const scope = scopeOfView(useScope());
  const given = FILTERS.flatMap((name) => (params.get(name) ? [[name, params.get(name)] as const] : []));
  return { ...Object.fromEntries(given), ...(scope !== 'global' && { scope }) };
}

const spelledOut = (type: string) => type.replace(/\B[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

const choices = (values: string[], labelOf: (value: string) => string) =>
  [...new Set(values)].filter(Boolean).map((value) => ({ value, label: labelOf(value) }));

function SubjectInput({ value }: { value: string }) {
  const patch = useUrlPatch();
  const [typed, setTyped] = useState<string | null>(null);
  const apply = useDebouncedCallback((text: string) => patch({ subject: text.trim() }), TYPING_PAUSE_MS);
  return (
    <TextInput
      {...FIELD}
      label="Subject"
      placeholder="A skill's key, or an id"
      value={typed ?? value}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        apply(currentTarget.value);
      }}
      onBlur={() => {
        apply.flush();
        setTyped(null);
      }}
    />
  );
}

export function FeedFilters() {
  const filters = useFilters();
  const { type = '', actor = '', subject = '', scope = '', from = '', to = '' } = filters;
  const patch = useUrlPatch();
  const facets = useRead(['activity-facets'], (org, options) => org.overview.activityFacets(options));
  const { types = [], actors = [], scopes = [] } = facets.data ?? {};
  const names = new Map([
    [actor, actor],
    ['', 'Anyone'],
    ...actors.map(({ id, name }) => [id, name] as const),
  ]);
  return (
    <>
      <Failure error={facets.error} retry={facets.refetch} />
      <Group gap="xs" align="flex-end" role="search" aria-label="Events">
        <Picker
          {...FIELD}
          label="Type"
          value={type}
          any="Any"
          data={choices([...types, type], spelledOut)}
          onChange={(type) => patch({ type })}
        />
        <Picker
          {...FIELD}
          label="Actor"
          value={actor}
          data={Array.from(names, ([value, name]) => ({ value, label: nameHidden(name) })).sort(
            (left, right) =>
              Number(!!left.value) - Number(!!right.value) || left.label.localeCompare(right.label),
          )}
          onChange={(actor) => patch({ actor })}
        />
        <Picker
          {...FIELD}
          label="Project or profile"
          value={scope}
          any="Any"
          data={choices(
            [...scopes, scope].filter((each) => each !== 'global'),
            nameOfScope,
          )}
          onChange={(scope) => patch({ ...NO_SCOPE, ...scopeQueryOf(scope) })}
        />
        <SubjectInput value={subject} />
        <Group gap="xs" align="flex-end" flex="1 1 26rem" maw="32rem">
          <MomentInput
            {...FIELD}
            miw="12.5rem"
            label="From"
            value={from}
            onChange={(at) => patch({ from: at })}
          />
          <MomentInput
            {...FIELD}
            miw="12.5rem"
            label="Before"
            value={to}
            onChange={(at) => patch({ to: at })}
          />
        </Group>
        {Object.keys(filters).length > 0 && (
          <Button
            onClick={() => patch({ ...NO_SCOPE, ...Object.fromEntries(FILTERS.map((name) => [name, null])) })}
          >
            Clear
          </Button>
        )}
      </Group>
    </>
  );
}
