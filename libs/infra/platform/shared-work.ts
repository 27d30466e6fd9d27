import { getOrInsert } from '#libs/shared/kernel';
import { OrgCache, type CacheSize } from './org-cache.js';

/** Callers who wait for one value share its making, and later ones find it in an `OrgCache`. A failure is not kept. */
export class SharedWork<Value extends object> {
  readonly made: OrgCache<Value>;
  private readonly making = new Map<string, Promise<Value>>();

  constructor(size: CacheSize<Value>) {
    this.made = new OrgCache(size);
  }

  async get(key: string, make: () => Promise<Value>): Promise<Value> {
    const keep = async () => {
      const value = await make();
      this.made.set(key, value);
      return value;
    };
    return (
      this.made.get(key) ?? getOrInsert(this.making, key, () => keep().finally(() => this.making.delete(key)))
    );
  }
}
