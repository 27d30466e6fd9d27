import { createHash } from 'node:crypto';

const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  createHash('sha256').update(Buffer.of(byte)).digest().readInt32BE(),
);

/**
 * Content-defined chunking with a gear hash. The last 32 bytes decide on a cut, so an edit changes only the chunks
 * around it. They average `2 ** bits` bytes and a half, and none has over eight times `2 ** bits`.
 */
export function contentChunks(bytes: Buffer, bits: number): Buffer[] {
  const chunks: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = nextCut(bytes, start + (1 << (bits - 1)), Math.min(start + (8 << bits), bytes.length), bits);
    chunks.push(bytes.subarray(start, end));
    start = end;
  }
  return chunks;
}

function nextCut(bytes: Buffer, earliest: number, latest: number, bits: number): number {
  const shift = 32 - bits;
  for (let at = earliest, hash = -1; at < latest; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if (hash >>> shift === 0) return at + 1;
  }
  return latest;
}
