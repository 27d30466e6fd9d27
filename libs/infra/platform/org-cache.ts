import { LRUCache } from 'lru-cache';
import { getOrInsert } from '#libs/shared/kernel';

/** What one entry costs beyond its content: its key, and the objects around it. */
const OVERHEAD_BYTES = 500;

export interface CacheSize<Value> {
  maxBytes: number;
  bytesOf: (value: Value) => number;
}

const orgOf = (key: string) => key.slice(0, key.indexOf('/'));

/**
 * A cache whose keys start with `${orgId}/`. One org may fill it, but room is always made at the cost of the org
 * that holds most, so no org pushes another below an equal share. Within an org, the least recently used goes.
 */
export class OrgCache<Value extends object> {
  private readonly orgs = new Map<string, LRUCache<string, Value>>();
  private bytes = 0;

  constructor(private readonly size: CacheSize<Value>) {}

  get(key: string): Value | undefined {
    return this.orgs.get(orgOf(key))?.get(key);
  }

  set(key: string, value: Value): void {
    const { maxBytes, bytesOf } = this.size;
    const own = getOrInsert(this.orgs, orgOf(key), () => new LRUCache({ maxSize: maxBytes }));
    // A value that alone fills the cache is still kept; making it for each request would cost more.
    const size = Math.min(bytesOf(value) + OVERHEAD_BYTES, maxBytes);
    this.change(own, () => own.set(key, value, { size }));
    while (this.bytes > maxBytes) {
      // What has just come stays, or an org with one value larger than its share could never keep it.
      const others = [...this.orgs].filter(([, cache]) => cache !== own || own.size > 1);
      const [orgId, largest] = others.reduce((most, each) =>
        each[1].calculatedSize > most[1].calculatedSize ? each : most,
      );
      this.change(largest, () => largest.pop());
      if (largest.size === 0) this.orgs.delete(orgId);
    }
  }

  private change(cache: LRUCache<string, Value>, change: () => unknown): void {
    this.bytes -= cache.calculatedSize;
    change();
    this.bytes += cache.calculatedSize;
  }
}
