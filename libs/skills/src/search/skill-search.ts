import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { SearchHit, SearchPage, SearchQuery } from '#libs/contracts';
import type { Caller } from '#libs/orgs';
import { numberCursor, pageSize, toPage, Turns } from '#libs/platform';
import { Contents } from '../reading/contents.js';
import { Library } from '../reading/library.js';
import type { Skill } from '../reading/shelf.js';
import { OrgIndex } from './org-index.js';

const CACHE_BYTES = 256 << 20;

export interface Found {
  skill: Skill;
  score: number;
}

export interface Ranking {
  /** The view that was searched, by key. */
  served: readonly Skill[];
  /** Best first, and by key among equals. */
  found: Found[];
}

export function toHit({ skill: { key, revision }, score }: Found): SearchHit {
  const { name = key, description } = revision.manifest;
  return { key, score: Number(score.toPrecision(4)), name, description };
}

/** Searches what the caller is served, in an index for each org that follows its catalog. */
@Injectable()
export class SkillSearch {
  /** An org's searches take turns, so those that wait share one build, and none sees half a patch. */
  private readonly turns = new Turns(Infinity);
  private readonly indexes = new LRUCache<string, { index: OrgIndex }>({
    maxSize: CACHE_BYTES,
    // An org that alone fills the cache is still kept; building its index for each request would cost more.
    sizeCalculation: ({ index }) => Math.min(index.bytes, CACHE_BYTES),
  });

  constructor(
    private readonly library: Library,
    private readonly contents: Contents,
  ) {}

  rank(
    { orgId, head, view }: Caller,
    query: string,
    { limit, accept = () => true }: { limit: number; accept?: (skill: Skill) => boolean },
  ): Promise<Ranking> {
    return this.turns.take(orgId, async () => {
      // Asked for within the turn, so that a request that has waited does not take the index back in time.
      const shelf = await this.library.shelf(head);
      const index = this.indexes.get(orgId)?.index ?? new OrgIndex(orgId, this.contents);
      try {
        await index.follow(shelf);
      } finally {
        // The cache weighs a value again only if it is another object.
        this.indexes.set(orgId, { index });
      }
      const { served } = shelf.view(view.scopes);
      const skillAt = (at: number) => served[at] as Skill;
      const hits = index.rankerOf(served).rank(query, { limit, accept: (at) => accept(skillAt(at)) });
      return { served, found: hits.map(({ at, score }) => ({ skill: skillAt(at), score })) };
    });
  }

  async page(caller: Caller, query: SearchQuery): Promise<SearchPage> {
    const seen = Math.max(numberCursor(query) ?? 0, 0);
    const { found } = await this.rank(caller, query.q, { limit: seen + pageSize(query) + 1 });
    const { items, nextCursor } = toPage(found.slice(seen), query, () => seen + pageSize(query));
    return { items: items.map(toHit), nextCursor };
  }
}
