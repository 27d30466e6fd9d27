import { timeSlices } from '#libs/infra/platform';
import type { StreamedFile } from '#libs/library/skills';
import { signatureOf } from './delta.js';
import { hashOf, largeBlobOf, wholeEntry, type LargeBlob, type ObjectType } from './pack-entries.js';

/** Nothing here varies, so the same tree is the same commit on every node. */
const SIGNATURE = 'Skillhive <hive@skillhive.invalid> 946684800 +0000';
/** A delta would save too little of a shorter list. */
const MIN_LISTING_BYTES = 2048;

/** `order` and `bytes` hold a byte in each character. Such strings sort and join faster than buffers. */
export interface TreeEntry {
  name: string;
  order: string;
  bytes: string;
}

function treeEntry(mode: '100644' | '100755' | '40000', name: string, id: string): TreeEntry {
  const spelt = Buffer.from(name).toString('latin1');
  const bytes = `${mode} ${spelt}\0${Buffer.from(id, 'hex').toString('latin1')}`;
  // git orders by bytes, and as if each folder's name ended in a slash.
  return { name, order: mode === '40000' ? `${spelt}/` : spelt, bytes };
}

export const folderEntry = (name: string, id: string): TreeEntry => treeEntry('40000', name, id);

/** A long tree or a list that Skillhive writes. One change rewrites it, so a fetch gets it as a delta. */
export class Listing {
  private signed?: Buffer;
  private packed?: Promise<Buffer>;

  constructor(
    readonly type: ObjectType,
    readonly content: Buffer,
  ) {}

  get signature(): Buffer {
    return (this.signed ??= signatureOf(this.content));
  }

  /** Most views are only ever fetched, so it is compressed for the first clone. */
  entry(): Promise<Buffer> {
    return (this.packed ??= wholeEntry(this.type, this.content));
  }
}

/** It holds no file's bytes. Unless it is a listing or large, its entry of `size` bytes is in `entries`. */
export interface GitObject {
  id: string;
  size: number;
  listing?: Listing;
  large?: LargeBlob;
}

export interface WrittenObjects {
  objects: readonly GitObject[];
  entries: ReadonlyMap<string, Buffer>;
}

/** Collects git objects in the form that a pack holds them. */
export class ObjectWriter {
  private readonly objects = new Map<string, GitObject>();
  private readonly entries = new Map<string, Buffer>();
  private readonly giveWay = timeSlices();

  /** Nothing of a skill's own folder is a listing, so no version of a skill is ever a delta's base. */
  constructor(private readonly options: { hasListings: boolean }) {}

  get written(): WrittenObjects {
    return { objects: [...this.objects.values()], entries: this.entries };
  }

  /** A file that Skillhive writes. */
  async text(name: string, text: string): Promise<TreeEntry> {
    return treeEntry('100644', name, await this.add('blob', Buffer.from(text), true));
  }

  async file(name: string, file: StreamedFile): Promise<TreeEntry> {
    const id = file.bytes ? await this.add('blob', file.bytes, false) : await this.addLarge(file);
    return treeEntry(file.executable ? '100755' : '100644', name, id);
  }

  tree(entries: TreeEntry[]): Promise<string> {
    const sorted = entries.toSorted((left, right) => (left.order < right.order ? -1 : 1));
    return this.add('tree', Buffer.from(sorted.map(({ bytes }) => bytes).join(''), 'latin1'), true);
  }

  async folder(name: string, entries: TreeEntry[]): Promise<TreeEntry> {
    return folderEntry(name, await this.tree(entries));
  }

  parentlessCommit(tree: string, message: string): Promise<string> {
    const text = `tree ${tree}\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\n${message}\n`;
    return this.add('commit', Buffer.from(text), false);
  }

  private async add(type: ObjectType, content: Uint8Array, isList: boolean): Promise<string> {
    const id = hashOf(type, content.length).update(content).digest('hex');
    if (this.objects.has(id)) return id;
    if (isList && this.options.hasListings && content.length >= MIN_LISTING_BYTES) {
      const listing = new Listing(type, Buffer.from(content.buffer, content.byteOffset, content.length));
      this.objects.set(id, { id, size: content.length, listing });
    } else {
      const entry = await wholeEntry(type, content);
      this.entries.set(id, entry);
      this.objects.set(id, { id, size: entry.length });
    }
    await this.giveWay();
    return id;
  }

  private async addLarge(file: StreamedFile): Promise<string> {
    const large = await largeBlobOf(file);
    this.objects.set(large.id, { id: large.id, size: file.size, large });
    return large.id;
  }
}
