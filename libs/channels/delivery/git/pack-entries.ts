// How a pack holds one object.
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, deflate, deflateRaw, deflateSync } from 'node:zlib';
import type { StreamedFile } from '#libs/library/skills';

export const TYPE_CODES = { commit: 1, tree: 2, blob: 3, delta: 7 };
export type ObjectType = 'commit' | 'tree' | 'blob';

/** Below this, a trip to the thread pool costs more than the compression. */
const MAX_INLINE_BYTES = 16 << 10;
const ZLIB_HEADER = Buffer.of(0x78, 0x9c);
const LAST_BLOCK = Buffer.of(0x03, 0x00);
const ADLER_MODULUS = 65_521;
/** The sums stay small integers for this many bytes. */
const ADLER_RUN = 2048;

export const hashOf = (type: ObjectType, size: number) => createHash('sha1').update(`${type} ${size}\0`);

/** The type and the size's low 4 bits, then 7 bits a byte. A set top bit announces one more byte. */
function entryHeader(typeCode: number, size: number): Buffer {
  const bytes = [(typeCode << 4) | (size & 0x0f)];
  for (let rest = size >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f);
  return Buffer.from(bytes.map((byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte)));
}

/** Unlike `Buffer.concat`, it takes no slice of the shared pool, all of which a cached slice would keep alive. */
export function joined(parts: readonly Uint8Array[]): Buffer {
  const whole = Buffer.allocUnsafeSlow(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

const compress = async (content: Uint8Array) =>
  content.length <= MAX_INLINE_BYTES
    ? deflateSync(content, { chunkSize: content.length + constants.Z_MIN_CHUNK })
    : promisify(deflate)(content, { chunkSize: 256 << 10 });

export const wholeEntry = async (type: ObjectType, content: Uint8Array): Promise<Buffer> =>
  joined([entryHeader(TYPE_CODES[type], content.length), await compress(content)]);

export const deltaEntry = async (baseId: string, delta: Buffer): Promise<Buffer> =>
  joined([entryHeader(TYPE_CODES.delta, delta.length), Buffer.from(baseId, 'hex'), await compress(delta)]);

function adler32(bytes: Uint8Array, before: number): number {
  let [low, high] = [before & 0xffff, before >>> 16];
  for (let at = 0; at < bytes.length;) {
    for (const end = Math.min(at + ADLER_RUN, bytes.length); at < end; at++) {
      low += bytes[at] as number;
      high += low;
    }
    low %= ADLER_MODULUS;
    high %= ADLER_MODULUS;
  }
  return high * 0x1_0000 + low;
}

/** A file that is never whole in memory. Its entry is `head`, each chunk compressed by itself, and `tail`. */
export interface LargeBlob {
  id: string;
  file: StreamedFile;
  chunkCount: number;
  head: Buffer;
  tail: Buffer;
}

export async function largeBlobOf(file: StreamedFile): Promise<LargeBlob> {
  const hash = hashOf('blob', file.size);
  let [adler, chunkCount] = [1, 0];
  for await (const chunk of file.chunks()) {
    hash.update(chunk);
    adler = adler32(chunk, adler);
    chunkCount++;
  }
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(adler);
  const head = joined([entryHeader(TYPE_CODES.blob, file.size), ZLIB_HEADER]);
  return { id: hash.digest('hex'), file, chunkCount, head, tail: joined([LAST_BLOCK, checksum]) };
}

/** It ends on a byte's border and leaves the stream open, so another can follow it. */
export const compressChunk = (chunk: Uint8Array): Promise<Buffer> =>
  promisify(deflateRaw)(chunk, { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 256 << 10 }).then((bytes) =>
    joined([bytes]),
  );
