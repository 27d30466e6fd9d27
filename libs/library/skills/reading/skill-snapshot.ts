import { LRUCache } from 'lru-cache';
import { isPluginKey, pluginNameOf, type FixedAt, type Scope } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import { toLibraryKey } from '#libs/formats/skill-format';
import { isStoredKey } from '../aggregates.js';
import type { StoredManifest } from '../auditing/inspection.js';
import { ownerOf, type Resolved, type SkillEntry } from '../domain/entry.js';
import type { Revision } from '../domain/events.js';
import { type Named } from '../domain/own-names.js';
import { termsOf, type SelectorIndex, type Terms } from '../domain/selector-index.js';
import { AudienceSnapshot } from './audience-snapshot.js';
import { Audiences, type Audience } from './audiences.js';
import { EntryIndex } from './entry-index.js';
import { entryInOf, ifServed, nameOf, resolveSkill, viewOf, type ResolvedView } from './resolved-view.js';

export { resolveSkill, type ResolvedView };

/** A revision with the text that lists and listings show. */
export interface Described extends Revision, Named {
  manifest: StoredManifest;
  source: string;
  /** The host and path of a remote source. */
  location: string | undefined;
}

export interface DescribedEntry extends SkillEntry<Described> {
  /** The name under which agents receive it. */
  name: string;
  refusalText: string | null;
  /** Those of its labels, which the hive API sets. */
  tags?: readonly string[] | undefined;
  /** Only as an audience sees it: `current` is the version at which that audience stays. */
  fixedAt?: FixedAt;
}

export interface Skill extends Resolved<Described> {
  key: string;
}

/** What it takes to tell what a view is served. */
export interface SnapshotReader {
  scopes(): Scope[];
  /** Of skills alone. */
  entriesIn(scopes: readonly Scope[]): DescribedEntry[];
  /** The entries of skills and plugins. */
  withPluginsIn(scopes: readonly Scope[]): DescribedEntry[];
  /** A key's entries, in the order of `scopes`. */
  entriesOf(key: string, scopes: readonly Scope[]): DescribedEntry[];
  /** What agents in this view get under a skill's key, if anything. */
  served(key: string, scopes: readonly Scope[]): Skill | undefined;
  view(scopes: readonly Scope[]): ResolvedView;
}

const AUDIENCES_KEPT = 2048;
/** Views are weighed by their skills. So many of the whole library fit, and far more selections. */
const WHOLE_VIEWS_KEPT = 256;
const VIEW_OVERHEAD = 32;
/** A shared view makes its skills, where an audience's only refers to them. */
const SHARED_VIEW_WEIGHT = 8;

/** Who owns a key outlasts its skill. */
function expired({ scope, key, name, owner }: DescribedEntry): DescribedEntry | undefined {
  const nothing = { current: null, held: null, withdrawn: null, refusal: null, refusalText: null };
  return owner && { scope, key, name, owner, ...nothing, mode: 'enabled', pinned: false };
}

/** An org's skills at one position, arranged for reading. It never changes, so what it works out is kept. */
export class SkillSnapshot implements SnapshotReader {
  private readonly byScope = new Map<Scope, Map<string, DescribedEntry>>();
  readonly audiences = new Audiences();
  private readonly views: LRUCache<string, ResolvedView>;
  private readonly entries: DescribedEntry[] = [];
  private selectors: SelectorIndex | undefined;
  private readonly readers = new LRUCache<string, AudienceSnapshot>({
    maxSize: AUDIENCES_KEPT,
    sizeCalculation: () => 1,
  });

  /** In any scope. */
  readonly pluginNames = new Set<string>();

  /** Those with a rollout or a holdout. */
  readonly onTrial: DescribedEntry[] = [];

  /** When the first of its skills expires or its holdouts ends, after which this snapshot is out of date. */
  readonly nextExpiry: number = Infinity;

  /** A skill that has expired by `now` is left out, though its event may be yet to come. */
  constructor(
    entries: Iterable<DescribedEntry>,
    now = -Infinity,
    private readonly index = new EntryIndex(),
  ) {
    for (const stored of entries) {
      const expiresAt = stored.labels?.expiresAt ?? Infinity;
      const entry = expiresAt <= now ? expired(stored) : stored;
      if (!entry) continue;
      if (entry === stored) this.nextExpiry = Math.min(this.nextExpiry, expiresAt);
      getOrInsert(this.byScope, entry.scope, () => new Map()).set(entry.name, entry);
      const { holdoutEnds } = entry;
      const isWithheld = holdoutEnds !== undefined && now < holdoutEnds;
      if (isWithheld) this.nextExpiry = Math.min(this.nextExpiry, holdoutEnds);
      if (entry.rollout ?? entry.holdout) this.onTrial.push(entry);
      this.audiences.add(entry, isWithheld);
      this.entries.push(entry);
      if (isPluginKey(entry.key)) this.pluginNames.add(entry.name);
    }
    this.views = new LRUCache({
      maxSize: WHOLE_VIEWS_KEPT * (this.entries.length + 4 * VIEW_OVERHEAD),
      sizeCalculation: ({ all, allPlugins }, id) =>
        (id.endsWith('|') ? SHARED_VIEW_WEIGHT : 1) * (all.length + allPlugins.length) + VIEW_OVERHEAD,
    });
  }

  /** Audiences that see the same share one reader, and with it their views. */
  seenBy(audience: Audience): AudienceSnapshot {
    return getOrInsert(
      this.readers,
      this.audiences.idOf(audience),
      () => new AudienceSnapshot(this, this.audiences.differencesOf(audience)),
    );
  }

  /** Whether any of these keys or members wrote a held version that it may be served. */
  hasWritesOf(actors: readonly string[]): boolean {
    return this.audiences.hasWritesOf(actors);
  }

  /** In every scope, the entries under the keys that are restricted in any. */
  underRestrictedKeys(): DescribedEntry[] {
    const scopes = this.scopes();
    return [...this.audiences.restrictedNames].flatMap((name) => this.named(name, scopes));
  }

  scopes(): Scope[] {
    return [...this.byScope.keys()];
  }

  entriesIn(scopes: readonly Scope[]): DescribedEntry[] {
    return this.withPluginsIn(scopes).filter(({ key }) => !isPluginKey(key));
  }

  withPluginsIn(scopes: readonly Scope[]): DescribedEntry[] {
    return scopes.flatMap((scope) => [...(this.byScope.get(scope)?.values() ?? [])]);
  }

  entriesOf(key: string, scopes: readonly Scope[]): DescribedEntry[] {
    if (!isStoredKey(pluginNameOf(key))) return [];
    return this.named(toLibraryKey(key), scopes);
  }

  served(key: string, scopes: readonly Scope[]): Skill | undefined {
    return ifServed(resolveSkill(this.entriesOf(key, scopes)));
  }

  view(scopes: readonly Scope[]): ResolvedView {
    return this.keep(scopes, '', () => {
      const names = new Set(this.withPluginsIn(scopes).map(({ name }) => name));
      return viewOf(
        [...names].flatMap((name) => resolveSkill(this.named(name, scopes)) ?? []),
        entryInOf(this),
      );
    });
  }

  // The rest is for its audiences' snapshots.

  named(name: string, scopes: readonly Scope[]): DescribedEntry[] {
    return scopes.map((scope) => this.byScope.get(scope)?.get(name)).filter((entry) => entry !== undefined);
  }

  /** Views that differ only in empty scopes are one view. */
  keep(scopes: readonly Scope[], variant: string, make: () => ResolvedView): ResolvedView {
    const id = `${scopes.filter((scope) => this.byScope.has(scope)).join(' ')}|${variant}`;
    return getOrInsert(this.views, id, make);
  }

  mayBeRestricted(name: string): boolean {
    return this.audiences.restrictedNames.has(name);
  }

  /** The team to which an entry is restricted, by its own owner or by that of what it overrides in `scopes`. */
  restrictionOf(entry: DescribedEntry, scopes: readonly Scope[]): string | undefined {
    if (!this.mayBeRestricted(entry.name)) return undefined;
    const wider = [...scopes.slice(scopes.indexOf(entry.scope) + 1), GLOBAL_SCOPE];
    const owner = ownerOf([entry, ...this.named(entry.name, wider)]);
    return owner?.restricted ? owner.team : undefined;
  }

  /** The names that a selector may name, for some audience in some scope. */
  candidates(selector: string): ReadonlySet<string> {
    this.selectors ??= this.index.covering(this.entries);
    return this.selectors.candidates(selector);
  }

  /** An override with no owner of its own is selected by that of what it overrides. */
  termsOf(skill: Skill, scopes: readonly Scope[]): Terms {
    const layers = this.named(nameOf(skill), scopes.slice(scopes.indexOf(skill.entry.scope)));
    const tags = [...skill.revision.manifest.tags, ...(layers[0]?.tags ?? [])];
    return termsOf({ key: skill.key, tags, owner: ownerOf(layers)?.team });
  }
}
