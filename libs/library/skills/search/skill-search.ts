import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Scope, SearchHit, SearchPage, SearchQuery } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import type { Caller } from '#libs/tenancy/orgs';
import { numberCursor, pageSize, toPage, KeyedMutex } from '#libs/infra/platform';
import { findSkills, fitsOf, isEnglish } from '#libs/formats/search';
import { Contents } from '../reading/contents.js';
import { PluginNeeds } from '../reading/plugin-needs.js';
import { ServedSkills } from '../reading/served-skills.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import type { Skill, SkillSnapshot } from '../reading/skill-snapshot.js';
import { Embeddings } from './embeddings.js';
import { OrgIndex } from './org-index.js';
import { SearchBoosters, SearchObservers } from './search-extensions.js';

const CACHE_BYTES = 256 << 20;
const NAMED_BOOST = { key: 1.2, name: 1.1 };

export interface Found {
  skill: Skill;
  score: number;
}

export interface Ranking {
  /** The view that was searched, by key. */
  served: readonly Skill[];
  /** Best first, and by key among equals. If nothing fits, they are only the nearest. */
  found: Found[];
  /** No skill covers the request. */
  nothingFits: boolean;
  /** It is unmet demand. False unless `tellsInVain` asks. */
  inVain: boolean;
  /** The query's meaning counted. */
  hasMeaning: boolean;
  /** Some skills can be found only by their words so far. */
  indexing: boolean;
}

interface RankOptions {
  limit: number;
  accept?: (skill: Skill) => boolean;
  /** Leaves out what the caller can reach but has not selected. */
  selectedOnly?: boolean;
  tellsInVain?: boolean;
  /** Keeps the query from the org's provider. */
  localOnly?: boolean;
}

function toHit({ skill: { key, revision }, score }: Found): SearchHit {
  const { name = key, description } = revision.manifest;
  return { key, score: Number(score.toPrecision(4)), name, description };
}

/** What an answer says beside its hits. Words alone cannot tell that nothing fits. */
export const flagsOf = ({
  nothingFits,
  hasMeaning,
  indexing,
}: Ranking): Pick<SearchPage, 'nothingFits' | 'indexing'> => ({
  ...(nothingFits && hasMeaning && { nothingFits }),
  ...(indexing && { indexing }),
});

const asName = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '-');

/** By place. A skill that is asked for by its key or name comes before any that was learned. */
function boostsIn(served: readonly Skill[], query: string, learned: ReadonlyMap<string, number>) {
  const wanted = asName(query);
  const boosts = new Map<number, number>();
  served.forEach(({ key, revision: { manifest } }, at) => {
    const isNamed = manifest.name?.length === wanted.length && asName(manifest.name) === wanted;
    const boost = key === wanted ? NAMED_BOOST.key : isNamed ? NAMED_BOOST.name : learned.get(key);
    if (boost) boosts.set(at, boost);
  });
  return boosts;
}

/** Searches what the caller can reach, in an index for each org that follows its catalog. */
@Injectable()
export class SkillSearch {
  /** An org's searches take turns, so those that wait share one build, and none sees half a patch. */
  private readonly mutex = new KeyedMutex();
  private readonly indexes = new LRUCache<string, { index: OrgIndex }>({
    maxSize: CACHE_BYTES,
    // An org that alone fills the cache is still kept; building its index for each request would cost more.
    sizeCalculation: ({ index }) => Math.min(index.bytes, CACHE_BYTES),
  });

  constructor(
    private readonly library: SkillReadModel,
    private readonly served: ServedSkills,
    private readonly contents: Contents,
    private readonly embeddings: Embeddings,
    private readonly pluginNeeds: PluginNeeds,
    private readonly boosters: SearchBoosters,
    private readonly observers: SearchObservers,
  ) {}

  async rank(
    caller: Caller,
    query: string,
    { limit, accept = () => true, selectedOnly, tellsInVain = false, localOnly }: RankOptions,
  ): Promise<Ranking> {
    const viewOn = (snapshot: SkillSnapshot) =>
      this.served[selectedOnly ? 'view' : 'reachable'](caller, snapshot);
    const meaningIn = (served: readonly Skill[]) =>
      this.embeddings.meaningOf(caller.head, query, served, { localOnly });
    // Before the turn, so that no search waits for another's call to the provider.
    const early = await viewOn(await this.library.snapshot(caller.head));
    const meant = await meaningIn(early.served);
    const learned = await this.boostsOf(caller, query);
    return this.withIndex(caller.head, async (index, snapshot) => {
      const { served } = await viewOn(snapshot);
      const { meaning, indexing } = served === early.served ? meant : await meaningIn(served);
      const skillAt = (at: number) => served[at] as Skill;
      const ranker = index.rankerOf(served);
      const { hits, nothingFits, isKnown } = findSkills(ranker, query, {
        limit,
        accept: (at) => accept(skillAt(at)),
        meaning,
        boosts: boostsIn(served, query, learned),
      });
      const found = hits.map(({ at, score }) => ({ skill: skillAt(at), score }));
      const hasMeaning = !!meaning && (!meaning.isLocal || isEnglish(query));
      // Only the server's own model withholds hits. Elsewhere any shared word is one, so demand needs a stricter test.
      const canWithhold = hasMeaning && meaning.isLocal && !indexing;
      const isWeak = () => !isKnown && fitsOf(ranker, query).length === 0;
      const inVain = tellsInVain && (canWithhold ? nothingFits : isWeak());
      return {
        served,
        found,
        inVain,
        nothingFits: nothingFits && !indexing,
        hasMeaning,
        indexing,
      };
    });
  }

  /**
   * The keys of the skills that a prompt is about, among all that these scopes serve. Who asks plays no part, so
   * show none of them to a caller. It goes by words alone, and so the prompt reaches no provider.
   */
  fitting(head: Head, scopes: readonly Scope[], prompt: string): Promise<string[]> {
    return this.withIndex(head, (index, snapshot) => {
      const { served } = snapshot.view(scopes);
      return fitsOf(index.rankerOf(served), prompt).map((at) => (served[at] as Skill).key);
    });
  }

  async page(caller: Caller, query: SearchQuery): Promise<SearchPage> {
    const seen = Math.max(numberCursor(query) ?? 0, 0);
    const method = seen > 0 || query.record === false ? 'rank' : 'ask';
    const ranking = await this[method](caller, query.q, { limit: seen + pageSize(query) + 1 });
    const found = ranking.nothingFits && !query.nearest ? [] : ranking.found;
    const { items, nextCursor } = toPage(found.slice(seen), query, () => seen + pageSize(query));
    return { items: await this.hitsOf(caller, items), nextCursor, ...flagsOf(ranking) };
  }

  /** As `rank`, for a request that someone meant, which is learned from. */
  async ask(caller: Caller, query: string, options: RankOptions): Promise<Ranking> {
    const ranking = await this.rank(caller, query, { ...options, tellsInVain: true });
    for (const observer of this.observers.all) await observer.observe(caller, query, ranking.inVain);
    return ranking;
  }

  /** By key, from 0 to 1. */
  private async boostsOf(caller: Caller, query: string): Promise<ReadonlyMap<string, number>> {
    const boosts = await Promise.all(this.boosters.all.map((booster) => booster.boostsOf(caller, query)));
    return new Map(boosts.flatMap((some) => [...some]));
  }

  async hitsOf(caller: Caller, found: Found[]): Promise<SearchHit[]> {
    const needs = await this.pluginNeeds.of(
      caller,
      found.map(({ skill }) => skill),
    );
    const hits: SearchHit[] = [];
    for (const each of found) {
      const { key } = each.skill;
      const selected = (await this.served.isSelected(caller, key)) ? undefined : false;
      hits.push({ ...toHit(each), needsPlugin: needs.get(key), selected });
    }
    return hits;
  }

  private withIndex<Result>(
    head: Head,
    use: (index: OrgIndex, snapshot: SkillSnapshot) => Result | Promise<Result>,
  ): Promise<Result> {
    const { orgId } = head;
    return this.mutex.take(orgId, async () => {
      // Asked for within the turn, so that a request that has waited does not take the index back in time.
      const snapshot = await this.library.snapshot(head);
      const index = this.indexes.get(orgId)?.index ?? new OrgIndex(orgId, this.contents);
      try {
        await index.follow(snapshot);
      } finally {
        // The cache weighs a value again only if it is another object.
        this.indexes.set(orgId, { index });
      }
      return use(index, snapshot);
    });
  }
}
