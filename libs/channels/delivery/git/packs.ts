import { createHash, type Hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { SharedWork, timeSlices } from '#libs/infra/platform';
import { FolderTrees } from './folder-trees.js';
import { compressChunk, joined, type LargeBlob } from './pack-entries.js';
import type { Block, PackPart } from './pack-plan.js';

const PACKS_BYTES = 48 << 20;
const BLOCKS_BYTES = 64 << 20;
const LARGE_CHUNKS_BYTES = 128 << 20;
const BYTES_PER_ID = 16;
const BYTES_PER_PART = 300;

/** Every client is sent the same chunks. The first to reach one adds it to the checksum. */
interface Pack {
  parts: PackPart[];
  hash: Hash;
  chunksHashed: number;
  checksum?: Buffer;
}

const weightOf = (part: PackPart) =>
  BYTES_PER_PART + (Buffer.isBuffer(part) ? part.length : 'ids' in part ? part.ids.length * BYTES_PER_ID : 0);

const buffersOf = (maxBytes: number) => new SharedWork<Buffer>({ maxBytes, bytesOf: ({ length }) => length });

/** Streams packs from buffers that all clients and all views share, so a client costs no copy and no hashing. */
@Injectable()
export class Packs {
  private readonly packs = new SharedWork<Pack>({
    maxBytes: PACKS_BYTES,
    bytesOf: ({ parts }) => parts.reduce((sum, part) => sum + weightOf(part), 0),
  });
  private readonly blocks = buffersOf(BLOCKS_BYTES);
  private readonly largeChunks = buffersOf(LARGE_CHUNKS_BYTES);

  constructor(private readonly trees: FolderTrees) {}

  /** `plan` runs once for all who ask for the same `name`. A chunk is looked up only when the client is ready for it. */
  async open(orgId: string, name: string, plan: () => Promise<PackPart[]>): Promise<AsyncGenerator<Buffer>> {
    const make = async () => ({ parts: await plan(), hash: createHash('sha1'), chunksHashed: 0 });
    return this.stream(orgId, await this.packs.get(`${orgId}/${name}`, make));
  }

  private async *stream(orgId: string, pack: Pack): AsyncGenerator<Buffer> {
    const giveWay = timeSlices();
    let count = 0;
    for (const part of pack.parts) {
      for await (const chunk of this.chunksOf(orgId, part)) {
        if (count++ === pack.chunksHashed) {
          pack.hash.update(chunk);
          pack.chunksHashed = count;
          await giveWay();
        }
        yield chunk;
      }
    }
    yield (pack.checksum ??= pack.hash.digest());
  }

  private chunksOf(orgId: string, part: PackPart): AsyncIterable<Buffer> | (Buffer | Promise<Buffer>)[] {
    if (Buffer.isBuffer(part)) return [part];
    return 'ids' in part ? [this.blockOf(orgId, part)] : this.largeEntry(orgId, part);
  }

  private blockOf(orgId: string, { key, ids, folders }: Block): Promise<Buffer> {
    return this.blocks.get(`${orgId}/${key}`, async () => {
      const entries = await this.trees.entriesOf(orgId, folders);
      return joined(ids.map((id) => entries.get(id) as Buffer));
    });
  }

  /** The file is read only as far as the last chunk that is not kept compressed. */
  private async *largeEntry(orgId: string, { id, file, chunkCount, head, tail }: LargeBlob) {
    const source = (async function* () {
      yield* file.chunks();
    })();
    let read = 0;
    yield head;
    for (let at = 0; at < chunkCount; at++) {
      yield await this.largeChunks.get(`${orgId}/${id}/${at}`, async () => {
        for (; read < at; read++) await source.next();
        const next = await source.next();
        read++;
        if (next.done) throw new Error(`The file ${file.sha256} ended early.`);
        return compressChunk(next.value);
      });
    }
    yield tail;
  }
}
