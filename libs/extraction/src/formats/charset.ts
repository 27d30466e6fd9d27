import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

const HEAD_LENGTH = 4096;
const BYTE_ORDER_MARK = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;
const DECLARATION = /<(?:meta\b[^>]*?charset|\?xml\b[^>]*?encoding)\s*=\s*["']?([\w:.-]+)/i;

export const declaredIn = (html: string): string | undefined =>
  DECLARATION.exec(html.slice(0, HEAD_LENGTH))?.[1];

function decoderFor(label: string) {
  try {
    return new TextDecoder(label);
  } catch {
    return undefined;
  }
}

/** The text in a declared legacy charset. Unicode shows in the bytes, and outlives a stale declaration. */
export function decodeDeclared(bytes: Buffer, label: string | undefined): string | undefined {
  const decoder = label === undefined ? undefined : decoderFor(label);
  if (!decoder || decoder.encoding.startsWith('utf-')) return undefined;
  if (BYTE_ORDER_MARK.test(bytes.toString('latin1', 0, 3))) return undefined;
  if (isUtf8(bytes) && decoder.encoding !== 'iso-2022-jp') return undefined;
  // Node 20 reads Windows-1252 as Latin-1, which loses curly quotes and the euro sign.
  return decoder.encoding === 'windows-1252' ? iconv.decode(bytes, 'windows-1252') : decoder.decode(bytes);
}
