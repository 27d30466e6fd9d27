/** UTF-32LE's mark begins with UTF-16LE's, so it comes first. */
const MARKS = [
  ['utf-8', [0xef, 0xbb, 0xbf]],
  ['utf-32le', [0xff, 0xfe, 0, 0]],
  ['utf-32be', [0, 0, 0xfe, 0xff]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
] as const;
const STRICT = { fatal: true, ignoreBOM: true };
const UTF8 = new TextDecoder('utf-8', STRICT);

/** The byte order mark that these bytes start with. */
export function markOf(bytes: Uint8Array): { encoding: string; length: number } | undefined {
  const found = MARKS.find(([, mark]) => mark.every((byte, at) => bytes[at] === byte));
  return found && { encoding: found[0], length: found[1].length };
}

/**
 * The text in a byte order mark's encoding, else in the declared one, else in UTF-8. Nothing is guessed or
 * replaced: bytes that are not valid in that encoding, or that hold a NUL, give undefined. The mark is kept.
 */
export function decode(bytes: Uint8Array, declared = 'utf-8'): string | undefined {
  const encoding = markOf(bytes)?.encoding ?? declared;
  try {
    // Valid UTF-8 is well formed, and its bytes are quicker to search than its text.
    if (encoding === 'utf-8') return bytes.includes(0) ? undefined : UTF8.decode(bytes);
    const text = encoding.startsWith('utf-32') ? fromUtf32(bytes, encoding) : fromOther(bytes, encoding);
    return text.includes('\0') || !text.isWellFormed() ? undefined : text;
  } catch {
    return undefined;
  }
}

function fromOther(bytes: Uint8Array, encoding: string): string {
  const decoder = new TextDecoder(encoding, STRICT);
  // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which loses curly quotes and the euro sign.
  return decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' });
}

/** The one Unicode encoding that TextDecoder lacks. */
function fromUtf32({ buffer, byteOffset, length }: Uint8Array, encoding: string): string {
  const view = new DataView(buffer, byteOffset, length);
  let text = '';
  for (let at = 0; at < length; at += 4)
    text += String.fromCodePoint(view.getUint32(at, encoding === 'utf-32le'));
  return text;
}
