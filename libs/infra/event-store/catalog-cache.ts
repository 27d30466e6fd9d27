import { LRUCache } from 'lru-cache';
import { getOrInsert } from '#libs/shared/kernel';
import type { Catalog, CatalogKind, Catalogued } from './catalog.js';
import type { Head } from './heads.js';

/** One kind of entry in one org, by stream id. It never changes: a write makes a new one that shares its items. */
export type Snapshot<Item> = ReadonlyMap<string, Item>;

interface Cached<Item> {
  items: Snapshot<Item>;
  /** Of `items`. Every request asks several caches, and makes no promise for one that is current. */
  ready: Promise<Snapshot<Item>>;
  position: number;
  epoch: number;
  bytes: number;
}

export interface CacheOptions<Entry, Item> {
  /** For all orgs together. Default: 16 MiB. */
  maxBytes?: number;
  /** Joins the entries with their text. It gives one item for each, in order. */
  hydrate: (orgId: string, entries: Entry[], streamIds: string[]) => Item[] | Promise<Item[]>;
}

const OVERHEAD_BYTES = 300;
const sizeOf = (item: unknown) => (item === undefined ? 0 : 2 * JSON.stringify(item).length + OVERHEAD_BYTES);

/** Keeps catalog entries in memory, and uses them only when a fresh head shows that they are current. */
export class CatalogCache<Entry, Item> {
  private readonly cache: LRUCache<string, Cached<Item>>;
  private readonly refreshing = new Map<string, Promise<Cached<Item>>>();

  constructor(
    private readonly catalog: Catalog,
    private readonly kind: CatalogKind<Entry>,
    private readonly options: CacheOptions<Entry, Item>,
  ) {
    const { maxBytes = 16 << 20 } = options;
    // An org that alone fills the cache is still kept; reloading it for each request would cost more.
    this.cache = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ bytes }) => Math.min(bytes, maxBytes),
    });
  }

  /** A snapshot that holds at least every write up to `head`. */
  at(head: Head): Promise<Snapshot<Item>> {
    const cached = this.cache.get(head.orgId);
    return cached && !this.isOlder(cached, head) ? cached.ready : this.catchUp(head);
  }

  private async catchUp(head: Head): Promise<Snapshot<Item>> {
    const { orgId } = head;
    const cached = await getOrInsert(this.refreshing, orgId, () =>
      this.refresh(head).finally(() => this.refreshing.delete(orgId)),
    );
    // A refresh that was under way may have begun before this head was read.
    return this.isOlder(cached, head) ? this.catchUp(head) : cached.items;
  }

  private isOlder({ epoch, position }: Cached<Item>, head: Head): boolean {
    return epoch === head.epoch ? position < head.sections[this.kind.section] : epoch < head.epoch;
  }

  private async refresh({ orgId, epoch, sections }: Head): Promise<Cached<Item>> {
    const known = this.cache.get(orgId);
    const base =
      known && known.epoch >= epoch
        ? known
        : { items: new Map<string, Item>(), position: 0, epoch, bytes: OVERHEAD_BYTES };
    const changed = await this.catalog.changedSince(orgId, this.kind, base.position);
    const position = changed.reduce(
      (last, row) => Math.max(last, row.position),
      Math.max(base.position, sections[this.kind.section]),
    );

    let { items, bytes } = base;
    if (changed.length > 0) {
      const patched = new Map(items);
      for (const { id } of changed) {
        bytes -= sizeOf(patched.get(id));
        patched.delete(id);
      }
      const present = changed.filter((row): row is Catalogued<Entry> => row.entry !== null);
      const hydrated = await this.options.hydrate(
        orgId,
        present.map(({ entry }) => entry),
        present.map(({ id }) => id),
      );
      present.forEach(({ id }, index) => {
        patched.set(id, hydrated[index] as Item);
        bytes += sizeOf(hydrated[index]);
      });
      items = patched;
    }
    const refreshed = { items, ready: Promise.resolve(items), position, epoch: base.epoch, bytes };
    this.cache.set(orgId, refreshed);
    return refreshed;
  }
}
