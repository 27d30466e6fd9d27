import type { Behind, CopyState, DeviceAgent, ExactVersion } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import { entriesOf, type Holdings } from './holdings.js';
import { covers, hasEveryAgent, isEdited, isPlaced, type Places } from './places.js';

/** `name` is the same for every spelling of a key. */
export interface NamedVersion extends ExactVersion {
  name: string;
}

/** What the library says of some files, less the versions that the reader may not see. */
export interface Files {
  versions: readonly NamedVersion[];
  isRecalled: boolean;
}

/** What a device's person is served. */
export interface Entitlement {
  /** The skills and plugins that they can reach, by name. */
  reachable: Pick<ReadonlyMap<string, NamedVersion>, 'get'>;
  /** The skills that a sync brings. */
  selected: readonly NamedVersion[];
}

export const NO_ENTITLEMENT: Entitlement = { reachable: new Map(), selected: [] };

export interface AssessedCopy {
  of: NamedVersion;
  state: CopyState;
  served: NamedVersion | undefined;
  places: Places;
  /** Null if it is missing. */
  since: number | null;
}

function identify({ versions }: Files, { reachable }: Entitlement): NamedVersion | undefined {
  const same = versions.find(({ name, digest }) => reachable.get(name)?.digest === digest);
  if (same) return reachable.get(same.name);
  return versions.findLast(({ name }) => reachable.get(name)) ?? versions.at(-1);
}

type Comparison = [
  holdings: Holdings,
  agents: readonly DeviceAgent[],
  entitlement: Entitlement,
  filesOf: (number: number) => Files | undefined,
];

/** `names` are those of all that the device's files may be a copy of. */
function compare(...[holdings, agents, entitlement, filesOf]: Comparison) {
  const names = new Set<string>();
  const placesByDigest = new Map<string, Places>();
  const placesByName = new Map<string, Places>();
  const held = entriesOf(holdings).flatMap(({ number, places, since }) => {
    const files = filesOf(number);
    const of = files && identify(files, entitlement);
    // A download that no report has confirmed matters only to a recall.
    if (!of || !(isPlaced(places) || files.isRecalled)) return [];
    for (const { name } of files.versions) names.add(name);
    placesByDigest.set(of.digest, places);
    placesByName.set(of.name, places | (placesByName.get(of.name) ?? 0));
    return [{ of, places, since, isRecalled: files.isRecalled }];
  });
  const placesOfServed = ({ digest }: NamedVersion) => placesByDigest.get(digest) ?? 0;

  const copies = held.map(({ of, places, since, isRecalled }): AssessedCopy => {
    const served = entitlement.reachable.get(of.name);
    const stateOf = (): CopyState => {
      if (isRecalled) return 'recalled';
      if (!served) return 'withdrawn';
      if (served.digest === of.digest) return 'current';
      return covers(placesOfServed(served), places) ? 'replaced' : 'outdated';
    };
    return { of, state: stateOf(), served, places, since };
  });
  const isComplete = hasEveryAgent(agents);
  const lacks = (served: NamedVersion) =>
    !isComplete(placesOfServed(served) | (placesByName.get(served.name) ?? 0));
  return { copies, names, lacks };
}

/** Compares what a device holds with what its person is served. */
export function assess(...comparison: Comparison): AssessedCopy[] {
  const { copies, lacks } = compare(...comparison);
  const [, , { selected }] = comparison;
  for (const served of selected.filter(lacks))
    copies.push({ of: served, state: 'missing', served, places: 0, since: null });
  return copies;
}

const byName = new WeakMap<readonly NamedVersion[], Map<string, NamedVersion>>();

/** The summary of `assess`, at a cost that follows what the device holds and not what it lacks. */
export function summaryOf(...comparison: Comparison): ReturnType<typeof summarise> {
  const { copies, names, lacks } = compare(...comparison);
  const [, agents, { selected }] = comparison;
  const summary = summarise(copies);
  if (agents.length === 0) return summary;
  const index = getOrInsert(byName, selected, () =>
    selected.reduce((all, version) => all.set(version.name, version), new Map<string, NamedVersion>()),
  );
  summary.behind.missing = selected.length;
  for (const name of names) {
    const served = index.get(name);
    if (served && !lacks(served)) summary.behind.missing--;
  }
  return summary;
}

export function summarise(copies: readonly AssessedCopy[]): { holds: number; behind: Behind } {
  const behind = { outdated: 0, missing: 0, withdrawn: 0, recalled: 0, edited: 0 };
  for (const { state, places } of copies) {
    if (state !== 'current' && state !== 'replaced') behind[state]++;
    if (isEdited(places)) behind.edited++;
  }
  return { holds: copies.length - behind.missing, behind };
}
