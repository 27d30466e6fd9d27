import { LRUCache } from 'lru-cache';
import type { Scope } from '#libs/contracts';
import { compareText } from '#libs/kernel';
import { toSkillKey, type Manifest } from '#libs/skill-format';
import { isStoredKey } from '../aggregate.js';
import { resolve, type Resolved, type SkillEntry } from '../domain/entry.js';
import type { Revision } from '../domain/events.js';

/** A revision with the text that lists and listings show. */
export interface Described extends Revision {
  manifest: Manifest;
  source: string;
  /** The host and path of a remote source. */
  location: string | undefined;
}

export interface DescribedEntry extends SkillEntry<Described> {
  /** The name under which agents receive it. */
  name: string;
  refusalText: string | null;
}

export interface Skill extends Resolved<Described> {
  key: string;
}

export interface ResolvedView {
  /** In every state, by key. */
  all: readonly Skill[];
  served: readonly Skill[];
}

const VIEWS_KEPT = 16;

export function resolveSkill(entries: readonly SkillEntry<Described>[]): Skill | undefined {
  const resolved = resolve(entries);
  return (
    resolved && {
      key: resolved.entry.key,
      entry: resolved.entry,
      revision: resolved.revision,
      state: resolved.state,
    }
  );
}

/** An org's skills at one position, arranged for reading. It never changes, so what it works out is kept. */
export class Shelf {
  private readonly byScope = new Map<Scope, Map<string, DescribedEntry>>();
  private readonly views = new LRUCache<string, ResolvedView>({ max: VIEWS_KEPT });

  /** When the first of its skills expires, after which this shelf is out of date. */
  readonly nextExpiry: number = Infinity;

  /** A skill that has expired by `now` is left out, though its event may be yet to come. */
  constructor(entries: Iterable<DescribedEntry>, now = -Infinity) {
    for (const entry of entries) {
      const expiresAt = entry.labels?.expiresAt ?? Infinity;
      if (expiresAt <= now) continue;
      this.nextExpiry = Math.min(this.nextExpiry, expiresAt);
      const inScope = this.byScope.get(entry.scope) ?? new Map<string, DescribedEntry>();
      this.byScope.set(entry.scope, inScope.set(entry.name, entry));
    }
  }

  scopes(): Scope[] {
    return [...this.byScope.keys()];
  }

  entriesIn(scopes: readonly Scope[]): DescribedEntry[] {
    return scopes.flatMap((scope) => [...(this.byScope.get(scope)?.values() ?? [])]);
  }

  /** A key's entries, in the order of `scopes`. */
  entriesOf(key: string, scopes: readonly Scope[]): DescribedEntry[] {
    if (!isStoredKey(key)) return [];
    const name = toSkillKey(key);
    return this.named(name, scopes);
  }

  /** What agents in this view get under the key, if anything. */
  served(key: string, scopes: readonly Scope[]): Skill | undefined {
    const skill = resolveSkill(this.entriesOf(key, scopes));
    return skill?.state === 'active' ? skill : undefined;
  }

  view(allScopes: readonly Scope[]): ResolvedView {
    // Views that differ only in empty scopes are one view.
    const scopes = allScopes.filter((scope) => this.byScope.has(scope));
    const cacheKey = scopes.join(' ');
    let view = this.views.get(cacheKey);
    if (!view) {
      const names = new Set(this.entriesIn(scopes).map(({ name }) => name));
      const all = [...names]
        .flatMap((name) => resolveSkill(this.named(name, scopes)) ?? [])
        .sort((left, right) => compareText(left.key, right.key));
      view = { all, served: all.filter(({ state }) => state === 'active') };
      this.views.set(cacheKey, view);
    }
    return view;
  }

  private named(name: string, scopes: readonly Scope[]): DescribedEntry[] {
    return scopes.map((scope) => this.byScope.get(scope)?.get(name)).filter((entry) => entry !== undefined);
  }
}
