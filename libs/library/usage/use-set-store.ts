import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ExactVersion } from '#libs/shared/contracts';
import { Database } from '#libs/infra/platform';
import type { UseSet } from './use.js';

const STORED = { name: 'stored_use_sets', text: 'SELECT stored_use_sets($1, $2) AS digests' };
const STORE = { name: 'store_use_set', text: 'SELECT store_use_set($1, $2, $3)' };
const STORE_CHANGED = {
  name: 'store_changed_use_set',
  text: 'SELECT store_changed_use_set($1, $2, $3, $4, $5) AS stored',
};

const MAX_CACHED_MEMBERS = 200_000;

/** Compares objects, so an equal version may be both removed and added. It is then in the set, as it should be. */
function without(versions: readonly ExactVersion[], others: readonly ExactVersion[]): ExactVersion[] {
  const excluded = new Set(others);
  return versions.filter((version) => !excluded.has(version));
}

@Injectable()
export class UseSetStore {
  /** By org. One change of a skill gives every team a new set, and each is stored by how it differs from the last. */
  private readonly latest = new LRUCache<string, UseSet>({
    maxSize: MAX_CACHED_MEMBERS,
    sizeCalculation: ({ versions }) => versions.length,
  });

  constructor(private readonly database: Database) {}

  /** It asks each time, as a restore can take away a set that was stored. */
  async add(orgId: string, sets: readonly UseSet[]): Promise<void> {
    const missing = new Map(sets.map((set) => [set.digest, set]));
    if (missing.size === 0) return;
    const [row] = await this.database.call<{ digests: string[] }>(STORED, [orgId, [...missing.keys()]]);
    for (const digest of row?.digests ?? []) missing.delete(digest);
    for (const set of missing.values()) {
      if (!(await this.addAsChange(orgId, set)))
        await this.database.call(STORE, [orgId, set.digest, JSON.stringify(set.versions)]);
      this.latest.set(orgId, set);
    }
  }

  private async addAsChange(orgId: string, { digest, versions }: UseSet): Promise<boolean> {
    const base = this.latest.get(orgId);
    if (!base) return false;
    const [added, removed] = [without(versions, base.versions), without(base.versions, versions)];
    if (added.length + removed.length >= versions.length) return false;
    const values = [digest, base.digest, JSON.stringify(added), JSON.stringify(removed)];
    const [row] = await this.database.call<{ stored: boolean }>(STORE_CHANGED, [orgId, ...values]);
    return !!row?.stored;
  }
}
