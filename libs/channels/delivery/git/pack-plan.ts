import { hash } from 'node:crypto';
import { timeSlices } from '#libs/infra/platform';
import { getOrInsert } from '#libs/shared/kernel';
import type { ClientObjects } from './commit-index.js';
import type { DeltaBase } from './delta.js';
import type { Folder } from './folder-trees.js';
import type { Repository } from './marketplace.js';
import type { GitObject, Listing } from './objects.js';
import { deltaEntry, joined, type LargeBlob, type ObjectType } from './pack-entries.js';

const MEAN_BLOCK_BYTES = 256 << 10;
const MAX_BLOCK_BYTES = 2 << 20;
/** Each changed listing is compared with this many at most, so the work cannot grow with their square. */
const MAX_BASES = 32;

/** Entries that are sent as one buffer. Packs that have the same run of objects share it. */
export interface Block {
  key: string;
  ids: string[];
  folders: Folder[];
}

/** A pack, less its checksum. */
export type PackPart = Buffer | Block | LargeBlob;

/** An object's own id decides, so views that differ in a few skills still cut their blocks at the same places. */
const endsBlock = ({ id, size }: GitObject) => parseInt(id.slice(0, 6), 16) % MEAN_BLOCK_BYTES < size;

function packHeader(count: number): Buffer {
  const header = Buffer.alloc(12, 'PACK');
  header.writeUInt32BE(2, 4);
  header.writeUInt32BE(count, 8);
  return header;
}

async function listingEntry(listing: Listing, bases: DeltaBase[]): Promise<Buffer> {
  let best: { base?: DeltaBase; shared: number } = { shared: 0 };
  for (const base of bases) {
    const shared = base.sharedWith(listing.signature);
    if (shared > best.shared) best = { base, shared };
  }
  const { base } = best;
  return base ? deltaEntry(base.id, base.deltaTo(listing.content, listing.signature)) : listing.entry();
}

/** The objects that the client lacks. One that several folders hold is sent once, as a strict client requires. */
export async function planPack(
  { frame, folders }: Repository,
  client: ClientObjects,
  isThin: boolean,
): Promise<PackPart[]> {
  const sent = new Set<string>();
  const listings: Listing[] = [];
  const parts: PackPart[] = [];
  /** Whether the object is left for the caller to send. */
  const take = ({ id, listing, large }: GitObject): boolean => {
    if (client.ids.has(id) || sent.has(id)) return false;
    sent.add(id);
    if (listing) listings.push(listing);
    if (large) parts.push(large);
    return !listing && !large;
  };

  const first = frame.objects.filter(take).map(({ id }) => frame.entries.get(id) as Buffer);
  let block = { ids: [] as string[], folders: [] as Folder[], bytes: 0 };
  const endBlock = () => {
    if (block.ids.length > 0) parts.push({ ...block, key: hash('sha256', block.ids.join('')) });
    block = { ids: [], folders: [], bytes: 0 };
  };
  for (const { folder, tree, objects } of folders) {
    if (client.ids.has(tree)) continue;
    for (const object of objects) {
      if (!take(object)) continue;
      block.ids.push(object.id);
      block.bytes += object.size;
      if (block.folders.at(-1) !== folder) block.folders.push(folder);
      if (endsBlock(object) || block.bytes >= MAX_BLOCK_BYTES) endBlock();
    }
  }
  endBlock();

  const current = new Set<string>();
  for (const { objects } of [frame, ...folders])
    for (const { id, listing } of objects) if (listing) current.add(id);
  const giveWay = timeSlices();
  const bases = new Map<ObjectType, DeltaBase[]>();
  for (const listing of listings) {
    const { type } = listing;
    const candidates = isThin ? getOrInsert(bases, type, () => client.basesOf(type, current)) : [];
    parts.push(await listingEntry(listing, candidates.slice(0, MAX_BASES)));
    await giveWay();
  }
  return [joined([packHeader(sent.size), ...first]), ...parts];
}
