import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { BundleFile } from '#libs/formats/skill-format';
import type { StoredFile } from '#libs/shared/contracts';
import { chunks, sha256, splitBefore } from '#libs/shared/kernel';
import { Database, GroupCommit, OrgUnavailable } from '#libs/infra/platform';
import { Arrivals } from './arrivals.js';
import type { Tx } from './tables.js';

export interface Blob {
  digest: string;
  bytes: Uint8Array;
}

export function jsonBlob(value: unknown): Blob {
  const bytes = Buffer.from(JSON.stringify(value));
  return { digest: sha256(bytes), bytes };
}

/** For short text such as a name. Without the salt, its digest in the log would confirm a guess for ever. */
export function saltedBlob(value: object): Blob {
  return jsonBlob({ ...value, salt: randomBytes(16).toString('hex') });
}

/** The blob that an event's `reason` names. */
export interface Reason {
  text: string;
}

/** `encoding` is there for a file that was stored while encodings were guessed, unless it is plain UTF-8. */
export interface StoredBytes {
  bytes: Buffer;
  encoding?: string;
}

export type SizedBlob = Pick<StoredFile, 'sha256' | 'size'>;

const BYTES_PER_QUERY = 4 << 20;
export const SMALL_READ_BYTES = 128 << 10;
const GATHERED_BYTES = 1 << 20;
/** Stands in for a size that is not known. */
const USUAL_BYTES = 2 << 10;

export const bytesIn = (blobs: readonly SizedBlob[]): number =>
  blobs.reduce((sum, { size }) => sum + size, 0);

/** The items in order, as many at a time as one statement should read. */
export function inStatements<Item>(items: readonly Item[], bytesOf: (item: Item) => number): Item[][] {
  let bytes = 0;
  return splitBefore(items, (item) => {
    bytes += bytesOf(item);
    if (bytes <= BYTES_PER_QUERY) return false;
    bytes = bytesOf(item);
    return true;
  });
}

export const blobAltered = (orgId: string, digest: string): Error =>
  new Error(`The blob ${digest} of the org ${orgId} has been altered.`);

interface Read {
  digests: string[];
  bytes: number;
}

interface Row {
  digest: string;
  base64: string;
  encoding: string | null;
}

const READ_BLOBS = {
  name: 'read_blobs_with_encodings',
  text: 'SELECT * FROM read_blobs_with_encodings($1, $2)',
};
const DIGESTS_PER_QUERY = 1000;

/** Reads an org's blobs. They are written and erased by appends alone; an erased one is simply absent. */
@Injectable()
export class Blobs {
  /** While one of an org's small reads is under way, the next ones gather into one statement. */
  private readonly smallReads = new GroupCommit<Read, Map<string, Row>>({
    maxWaiting: Infinity,
    sizeOfBatch(queue) {
      let [count, bytes] = [0, 0];
      for (const read of queue) {
        bytes += read.bytes;
        if (bytes > GATHERED_BYTES) break;
        count++;
      }
      return count;
    },
    write: async (orgId, reads) => Array<Map<string, Row>>(reads.length).fill(await this.query(orgId, reads)),
  });

  constructor(
    private readonly database: Database,
    private readonly arrivals: Arrivals,
  ) {}

  /** The files of a list with their bytes, in its order. Undefined if one has been erased. */
  async filesOf(orgId: string, list: StoredFile[]): Promise<BundleFile[] | undefined> {
    const found = await this.readSized(orgId, list);
    const files = list.flatMap(({ path, executable, sha256: digest }) => {
      const stored = found.get(digest);
      return stored ? { path, executable, ...stored } : [];
    });
    return files.length === list.length ? files : undefined;
  }

  /** As `readFiles`, in statements of a few MiB at most, unless one blob is larger. */
  async readSized(orgId: string, blobs: readonly SizedBlob[]): Promise<Map<string, StoredBytes>> {
    const found = new Map<string, StoredBytes>();
    const distinct = new Map(blobs.map((blob) => [blob.sha256, blob]));
    for (const some of inStatements([...distinct.values()], ({ size }) => size))
      await this.read(orgId, { digests: some.map((blob) => blob.sha256), bytes: bytesIn(some) }, found);
    return found;
  }

  async readFiles(orgId: string, digests: Iterable<string>): Promise<Map<string, StoredBytes>> {
    const found = new Map<string, StoredBytes>();
    for (const some of chunks([...new Set(digests)], DIGESTS_PER_QUERY))
      await this.read(orgId, { digests: some, bytes: some.length * USUAL_BYTES }, found);
    return found;
  }

  private async read(orgId: string, read: Read, found: Map<string, StoredBytes>): Promise<void> {
    const rows = await (read.bytes <= SMALL_READ_BYTES
      ? this.smallReads.add(orgId, read)
      : this.query(orgId, [read]));
    for (const digest of read.digests) {
      const row = rows.get(digest);
      if (!row) continue;
      const bytes = Buffer.from(row.base64, 'base64');
      // An approval covers these bytes and no others, whoever can write to the database.
      if (sha256(bytes) !== digest) throw blobAltered(orgId, digest);
      found.set(digest, row.encoding ? { bytes, encoding: row.encoding } : { bytes });
    }
  }

  private async query(orgId: string, reads: Read[]): Promise<Map<string, Row>> {
    const digests = [...new Set(reads.flatMap((read) => read.digests))];
    const call = () => this.database.call<Row>(READ_BLOBS, [orgId, digests]);
    const isLarge = reads.some(({ bytes }) => bytes > SMALL_READ_BYTES);
    const rows = await (isLarge ? this.database.inBulk(orgId, call) : call());
    return new Map(rows.map((row) => [row.digest, row]));
  }

  /** The recorded encodings of those blobs that have one. */
  async encodingsOf(orgId: string, digests: string[]): Promise<Map<string, string>> {
    const recorded = sql<{ digest: string; encoding: string }>`
      SELECT digest, encoding FROM blobs
      WHERE org_id = ${orgId} AND digest = ANY (${digests}) AND encoding IS NOT NULL`;
    const { rows } = await this.database.inOrg(orgId, (tx) => recorded.execute(tx));
    return new Map(rows.map(({ digest, encoding }) => [digest, encoding]));
  }

  /** The digest of the blob of a holder that has only one. */
  async heldBy(orgId: string, holder: string): Promise<string | undefined> {
    const hold = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('blob_holds')
        .select('digest')
        .where((where) => where.and({ org_id: orgId, holder }))
        .executeTakeFirst(),
    );
    return hold?.digest;
  }

  /** For a sealed blob that does not open: it is no fault while a restore is still bringing the org's credentials. */
  async assertArrived(orgId: string): Promise<void> {
    if ((await this.arrivals.find(orgId)) !== undefined)
      throw new OrgUnavailable('unavailable', 'The org is being restored. Retry shortly.');
  }

  /** One value that was stored with `jsonBlob`. */
  async findJson<Value>(orgId: string, digest: string): Promise<Value | undefined> {
    return (await this.readJson<Value>(orgId, [digest])).get(digest);
  }

  /** The caller names the type that it stored with `jsonBlob`. */
  async readJson<Value>(orgId: string, digests: Iterable<string>): Promise<Map<string, Value>> {
    const found = await this.readFiles(orgId, digests);
    return new Map([...found].map(([digest, { bytes }]) => [digest, JSON.parse(bytes.toString()) as Value]));
  }
}
