import { LRUCache } from 'lru-cache';
import { projectHolder, teamHolder, type SelectionHolder } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import { armOf, atStable, isHeldOut } from '../domain/arms.js';
import { fixedFor, type FixedInView } from '../domain/fixed-versions.js';
import { servedEarlyTo } from '../domain/hold.js';
import type { Described, DescribedEntry } from './skill-snapshot.js';

/** All about a reader that changes what a snapshot holds for it. */
export interface Audience {
  /** Their fixed versions stand as the current ones. */
  teams: readonly string[];
  project: string | null;
  /** No restriction holds against it. */
  readsAll: boolean;
  /** The teams whose restricted skills it reads. Default: `teams`. */
  memberOf?: readonly string[];
  /** The held versions that these keys or members wrote stand as the current ones. */
  writers?: readonly string[];
  /** Whom rollouts and holdouts assign. Absent for those who manage the library, and see each candidate. */
  assigned?: { subject: string | undefined } | undefined;
}

/** Is in no team, and sees nothing that is restricted. */
export const OUTSIDER: Audience = { teams: [], project: null, readsAll: false };

/** How an audience's library differs from the org's. */
export interface Differences {
  /** Equal differences have equal ids, and none has the empty one. */
  id: string;
  /** The teams whose restricted skills it may read. Undefined for all. */
  teams: ReadonlySet<string> | undefined;
  /** Entries with another version as the current one. */
  standIns: ReadonlyMap<DescribedEntry, DescribedEntry>;
  /** Entries that it is not to know of, as it is held out. */
  withheld: ReadonlySet<DescribedEntry>;
}

/** The entries of which a subject does not get the current version. */
interface Assignment {
  id: string;
  entries: readonly DescribedEntry[];
}

const UNASSIGNED: Assignment = { id: '', entries: [] };
const ASSIGNMENTS_KEPT = 4096;

/** They outlast a snapshot, as their entries do, so that what is cached by an entry stays valid. */
const standIns = new WeakMap<DescribedEntry, Map<string, DescribedEntry>>();

const standIn = (entry: DescribedEntry, variant: string, make: () => DescribedEntry) =>
  getOrInsert(
    getOrInsert(standIns, entry, () => new Map()),
    variant,
    make,
  );

function atFixedVersion(
  entry: DescribedEntry,
  { holder, revision, reviewed, flagged }: FixedInView<Described>,
): DescribedEntry {
  const fixedAt = { by: holder, latest: entry.current?.version ?? revision.version };
  if (revision.version === fixedAt.latest) return { ...entry, fixedAt };
  return { ...entry, fixedAt, current: revision, reviewed, flagged, regression: undefined };
}

/** Whether the subject is in a rollout's stable arm, or is held out. */
const isLeftOut = ({ rollout, holdout }: DescribedEntry, subject: string | undefined) =>
  rollout ? armOf(rollout.state, subject) === 'stable' : !!holdout && isHeldOut(holdout, subject);

/** What in one snapshot is not the same for everyone, by whom it concerns. */
export class Audiences {
  readonly restrictedNames = new Set<string>();
  /** By team, the names that are restricted to it in some scope. */
  private readonly restricting = new Map<string, string[]>();
  private readonly fixed = new Map<SelectionHolder, DescribedEntry[]>();
  /** By key or member, the entries whose held version it is served. */
  private readonly written = new Map<string, DescribedEntry[]>();
  /** The entries with a rollout or a holdout in force. */
  private readonly trials: DescribedEntry[] = [];
  private assignments: LRUCache<string, Assignment> | undefined;

  add(entry: DescribedEntry, isWithheld: boolean): void {
    if (entry.rollout ?? isWithheld) this.trials.push(entry);
    if (entry.owner?.restricted) {
      this.restrictedNames.add(entry.name);
      getOrInsert(this.restricting, entry.owner.team, () => []).push(entry.name);
    }
    for (const { holders } of entry.fixed ?? [])
      for (const holder of holders) getOrInsert(this.fixed, holder, () => []).push(entry);
    const writer = entry.held && servedEarlyTo(entry.held);
    if (writer) getOrInsert(this.written, writer, () => []).push(entry);
  }

  restrictedTo(teams: Iterable<string>): string[] {
    return [...teams].flatMap((team) => this.restricting.get(team) ?? []);
  }

  hasWritesOf(actors: readonly string[]): boolean {
    return actors.some((actor) => this.written.has(actor));
  }

  /** It names only what makes a difference here, so most audiences share one. */
  idOf(audience: Audience): string {
    const teams = this.readableBy(audience);
    const others = [...this.holdersOf(audience), ...this.writersOf(audience)];
    const { id: arms } = this.assignmentOf(audience);
    if (arms) others.push(arms);
    return teams || others.length > 0 ? `${teams?.join() ?? '*'} ${others.join()};` : '';
  }

  differencesOf(audience: Audience): Differences {
    const entries = new Map<DescribedEntry, DescribedEntry>();
    const withheld = new Set<DescribedEntry>();
    for (const entry of this.assignmentOf(audience).entries) {
      if (entry.rollout)
        entries.set(
          entry,
          standIn(entry, 'stable', () => atStable(entry)),
        );
      else withheld.add(entry);
    }
    // A fixed version wins over an arm.
    for (const entry of this.holdersOf(audience).flatMap((holder) => this.fixed.get(holder) ?? [])) {
      const fixed = fixedFor(entry, audience);
      if (fixed)
        entries.set(
          entry,
          standIn(entry, fixed.holder, () => atFixedVersion(entry, fixed)),
        );
    }
    // What an agent has just written wins over the version at which its team stays.
    for (const entry of this.writersOf(audience).flatMap((writer) => this.written.get(writer) ?? []))
      entries.set(
        entry,
        standIn(entry, 'written', () => ({ ...entry, current: entry.held, withdrawn: null })),
      );
    const teams = this.readableBy(audience);
    return { id: this.idOf(audience), teams: teams && new Set(teams), standIns: entries, withheld };
  }

  /** Remembered, as one request asks several times. */
  private assignmentOf({ assigned }: Audience): Assignment {
    if (!assigned || this.trials.length === 0) return UNASSIGNED;
    const { subject } = assigned;
    this.assignments ??= new LRUCache({ maxSize: ASSIGNMENTS_KEPT, sizeCalculation: () => 1 });
    return getOrInsert(this.assignments, subject ?? '', () => {
      const leftOut = this.trials.map((entry) => isLeftOut(entry, subject));
      const entries = this.trials.filter((_, at) => leftOut[at]);
      return entries.length > 0 ? { id: `#${leftOut.map(Number).join('')}`, entries } : UNASSIGNED;
    });
  }

  private readableBy({ readsAll, teams, memberOf = teams }: Audience): string[] | undefined {
    const own = readsAll ? undefined : memberOf.filter((team) => this.restricting.has(team));
    return own?.length === this.restricting.size ? undefined : own;
  }

  private holdersOf({ teams, project }: Audience): SelectionHolder[] {
    if (this.fixed.size === 0) return [];
    const holders = [...(project === null ? [] : [projectHolder(project)]), ...teams.map(teamHolder)];
    return holders.filter((holder) => this.fixed.has(holder));
  }

  private writersOf({ writers = [] }: Audience): string[] {
    return writers.filter((writer) => this.written.has(writer));
  }
}
