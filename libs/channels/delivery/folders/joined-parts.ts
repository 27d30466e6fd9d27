import type { Part } from './encodings.js';

/** Smaller parts are copied together, as each write is a system call. Larger ones go out as they lie in the cache. */
const COPIED_BYTES = 64 << 10;

/** The bytes of these parts, read as fast as they are taken. */
export async function* joined(lists: AsyncIterable<Part[]> | Iterable<Part[]>): AsyncGenerator<Buffer> {
  let small: Buffer[] = [];
  let size = 0;
  function add(bytes: Buffer): Buffer[] {
    const isSmall = bytes.length < COPIED_BYTES;
    if (isSmall) {
      small.push(bytes);
      if ((size += bytes.length) < COPIED_BYTES) return [];
    }
    const ready = [Buffer.concat(small), ...(isSmall ? [] : [bytes])];
    [small, size] = [[], 0];
    return ready;
  }
  for await (const parts of lists) {
    for (const part of parts) {
      if (typeof part !== 'function') for (const ready of add(part)) yield ready;
      else for await (const bytes of part()) yield* add(bytes);
    }
  }
  yield Buffer.concat(small);
}
