import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sha256 } from '#libs/shared/kernel';
import { Database, SharedWork } from '#libs/infra/platform';
import { blobAltered, type SizedBlob } from './blobs.js';

export const CHUNK_BYTES = 1 << 20;
const CHUNKS_BYTES = 48 << 20;
const CHUNK_DIGESTS_BYTES = 4 << 20;

const READ_CHUNK = { name: 'read_blob_chunk', text: 'SELECT * FROM read_blob_chunk($1, $2, $3, $4)' };

export class BlobErased extends Error {}

/** Reads large blobs in chunks, which all readers share. No connection is held between two chunks. */
@Injectable()
export class BlobChunks {
  private readonly chunks = new SharedWork<Buffer>({
    maxBytes: CHUNKS_BYTES,
    bytesOf: ({ length }) => length,
  });
  private readonly digests = new SharedWork<string[]>({
    maxBytes: CHUNK_DIGESTS_BYTES,
    bytesOf: ({ length }) => 100 * length,
  });

  constructor(private readonly database: Database) {}

  /**
   * The next chunk is read when it is asked for. None is given before the whole blob has matched its digest, and
   * one that has to be read again must match what it was then.
   */
  async *read(orgId: string, blob: SizedBlob): AsyncGenerator<Buffer> {
    const id = `${orgId}/${blob.sha256}`;
    const digests = await this.digests.get(id, () => this.verify(orgId, blob));
    for (const [at, digest] of digests.entries()) {
      yield await this.chunks.get(`${orgId}/${digest}`, async () => {
        const chunk = await this.fetch(orgId, blob, at);
        if (sha256(chunk) !== digest) throw blobAltered(orgId, blob.sha256);
        return chunk;
      });
    }
  }

  /** The digest of each chunk. Chunks are kept by their own digests, so those of an altered blob are never found. */
  private async verify(orgId: string, blob: SizedBlob): Promise<string[]> {
    const whole = createHash('sha256');
    const digests: string[] = [];
    for (let at = 0; at * CHUNK_BYTES < blob.size; at++) {
      const chunk = await this.fetch(orgId, blob, at);
      const digest = sha256(chunk);
      whole.update(chunk);
      digests.push(digest);
      this.chunks.made.set(`${orgId}/${digest}`, chunk);
    }
    if (whole.digest('hex') !== blob.sha256) throw blobAltered(orgId, blob.sha256);
    return digests;
  }

  private async fetch(orgId: string, blob: SizedBlob, at: number): Promise<Buffer> {
    const [row] = await this.database.inBulk(orgId, () =>
      this.database.call<{ base64: string }>(READ_CHUNK, [orgId, blob.sha256, at * CHUNK_BYTES, CHUNK_BYTES]),
    );
    if (!row) throw new BlobErased();
    return Buffer.from(row.base64, 'base64');
  }
}
