import {
  UNKNOWN_VERSION,
  type DevicePerson,
  type Downloads,
  type IncidentEntry,
  type IncidentStep,
  type Loads,
  type VersionAddress,
} from '#libs/shared/contracts';

type Details = Pick<IncidentEntry, 'at' | 'actor' | 'summary'> & Partial<IncidentEntry>;

export function entryOf(
  kind: IncidentStep,
  { scope, key, version }: VersionAddress,
  { at, actor, summary, device = null, reason = null, event = null, uses = null }: Details,
): IncidentEntry {
  return { at, kind, actor, summary, scope, key, version, device, reason, event, uses };
}

export const titleOf = ({ key, version }: VersionAddress): string =>
  version === UNKNOWN_VERSION ? `an unknown version of ${key}` : `${key} version ${version}`;

export function useEntryOf(use: Loads | Downloads): IncidentEntry {
  const { agentId, name, firstAt, lastAt, channels } = use;
  const [kind, verb, count] =
    'loads' in use
      ? (['loaded', 'Loaded', use.loads] as const)
      : (['fetched', 'Fetched', use.downloads] as const);
  const actor: DevicePerson = { id: name ? agentId.replace(/^key:/, '') : agentId, name: name ?? agentId };
  const summary = `${verb} ${titleOf(use)}, ${count === 1 ? 'once' : `${count} times`}, through ${channels.join(', ')}.`;
  return entryOf(kind, use, { at: firstAt, actor, summary, uses: { count, lastAt, channels } });
}

/** Entries of one moment keep the order in which they were given. */
export const inOrder = (entries: IncidentEntry[]): IncidentEntry[] =>
  entries.toSorted((one, other) => Date.parse(one.at) - Date.parse(other.at));
