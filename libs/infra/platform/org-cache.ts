import { LRUCache } from 'lru-cache';
import { getOrInsert } from '#libs/shared/kernel';

/** What one entry costs beyond its content: its key, and the objects around it. */
const OVERHEAD_BYTES = 500;

/** Of all these caches in a process. Few nodes use every channel, so their own limits add up to more. */
const MAX_TOTAL_BYTES = 512 << 20;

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
  private static readonly inUse = new Set<OrgCache<object>>();
  private static totalBytes = 0;

  private readonly orgs = new Map<string, LRUCache<string, Value>>();
  private bytes = 0;

  constructor(private readonly size: CacheSize<Value>) {}

  get(key: string): Value | undefined {
    return this.orgs.get(orgOf(key))?.get(key);
  }

  set(key: string, value: Value): void {
    const { maxBytes, bytesOf } = this.size;
    const own = getOrInsert(this.orgs, orgOf(key), () => new LRUCache({ maxSize: maxBytes }));
    // A very large value is still kept, as making it for each request would cost more. It never empties the cache.
    const size = Math.min(
      bytesOf(value) + OVERHEAD_BYTES,
      Math.ceil(Math.min(maxBytes, MAX_TOTAL_BYTES) / 2),
    );
    this.change(own, () => own.set(key, value, { size }));
    OrgCache.inUse.add(this as unknown as OrgCache<object>);
    // What has just come stays, or an org with one value larger than its share could never keep it.
    const spared = own.size === 1 ? own : undefined;
    while (this.bytes > maxBytes) OrgCache.evictFrom([this as unknown as OrgCache<object>], spared);
    while (OrgCache.totalBytes > MAX_TOTAL_BYTES) OrgCache.evictFrom(OrgCache.inUse, spared);
  }

  private static evictFrom(caches: Iterable<OrgCache<object>>, spared: object | undefined): void {
    const shares = [...caches].flatMap((cache) =>
      [...cache.orgs].flatMap(([orgId, values]) => (values === spared ? [] : { cache, orgId, values })),
    );
    const { cache, orgId, values } = shares.reduce((most, each) =>
      each.values.calculatedSize > most.values.calculatedSize ? each : most,
    );
    cache.change(values, () => values.pop());
    if (values.size === 0) cache.orgs.delete(orgId);
    if (cache.orgs.size === 0) OrgCache.inUse.delete(cache);
  }

  private change(values: LRUCache<string, Value>, change: () => unknown): void {
    const before = values.calculatedSize;
    change();
    this.bytes += values.calculatedSize - before;
    OrgCache.totalBytes += values.calculatedSize - before;
  }
}
