// What is remembered of a commit: the ids of its objects, and the signatures of its listings. Both are only hashes.
import { DeltaBase } from './delta.js';
import type { Repository } from './marketplace.js';
import { TYPE_CODES, type ObjectType } from './pack-entries.js';

const FORMAT = 1;
const ID_BYTES = 20;
const HEADER_BYTES = 5;

/** A byte that says what follows, and a length. */
function headerOf(code: number, length: number): Buffer {
  const header = Buffer.alloc(HEADER_BYTES, code);
  header.writeUInt32BE(length, 1);
  return header;
}

/** The ids come in the order of the folders, so similar commits have long runs of the same bytes. */
export function indexOf({ frame, folders }: Pick<Repository, 'frame' | 'folders'>): Buffer {
  const ids: string[] = [];
  const listings: Buffer[] = [];
  for (const { objects } of [frame, ...folders]) {
    for (const { id, listing } of objects) {
      ids.push(id);
      if (!listing) continue;
      const { type, signature } = listing;
      listings.push(headerOf(TYPE_CODES[type], signature.length), Buffer.from(id, 'hex'), signature);
    }
  }
  return Buffer.concat([
    headerOf(FORMAT, ids.length * ID_BYTES),
    Buffer.from(ids.join(''), 'hex'),
    ...listings,
  ]);
}

/** What a client has, going by the indexes of its commits. */
export class ClientObjects {
  readonly ids = new Set<string>();
  private readonly listings: { typeCode: number; id: string; signature: Buffer }[] = [];

  constructor(indexes: readonly Buffer[]) {
    for (const index of indexes) if (index[0] === FORMAT) this.read(index);
  }

  /** Its listings of one type, but for those that are still in use. */
  basesOf(type: ObjectType, current: ReadonlySet<string>): DeltaBase[] {
    return this.listings
      .filter(({ typeCode, id }) => typeCode === TYPE_CODES[type] && !current.has(id))
      .map(({ id, signature }) => new DeltaBase(id, signature));
  }

  private read(index: Buffer): void {
    let at = HEADER_BYTES + index.readUInt32BE(1);
    const ids = index.toString('hex', HEADER_BYTES, at);
    for (let digit = 0; digit < ids.length; digit += 2 * ID_BYTES)
      this.ids.add(ids.slice(digit, digit + 2 * ID_BYTES));
    while (at < index.length) {
      const start = at + HEADER_BYTES + ID_BYTES;
      const signature = index.subarray(start, start + index.readUInt32BE(at + 1));
      const id = index.toString('hex', at + HEADER_BYTES, start);
      this.listings.push({ typeCode: index.readUInt8(at), id, signature });
      at = start + signature.length;
    }
  }
}
