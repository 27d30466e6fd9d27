/** A longer file would make the page slow. */
export const MOST_SHOWN_BYTES = 512 << 10;

/** Null for bytes that are not UTF-8 text. A byte order mark is kept. */
export function textOf(bytes: Uint8Array): string | null {
  if (bytes.includes(0)) return null;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}
