import iconv from 'iconv-lite';
import { decode } from '#libs/formats/files';
import { quote, Refusal } from '#libs/shared/kernel';
import { wideMarkOf } from './binary.js';

export interface EncodedFile {
  /** Named in a refusal. */
  path?: string | undefined;
  bytes: Uint8Array;
  /** Only for a file that was stored while encodings were guessed: the guess, or `binary`. */
  encoding?: string | undefined;
}

/** Pass the whole file where there is one: bare bytes have no name and no recorded encoding. */
export type Encoded = EncodedFile | Uint8Array;

export const asFile = (source: Encoded): EncodedFile =>
  ArrayBuffer.isView(source) ? { bytes: source } : source;

/** A file's text with its own line ends and no BOM; undefined if it is no text. */
export function textOf(source: Encoded): string | undefined {
  const { bytes, encoding } = asFile(source);
  if (encoding === 'binary') return undefined;
  return (encoding ? decodeAsRecorded(bytes, encoding) : decode(bytes))?.replace(/^\uFEFF+/, '');
}

export const isText = (source: Encoded): boolean => textOf(source) !== undefined;

/** Refuses a file that is no text. */
export function decodeKeepingLineEnds(source: Encoded): string {
  const text = textOf(source);
  if (text === undefined) throw notUtf8(asFile(source));
  return text;
}

/** A file's text with LF line ends and no BOM. Refuses a file that is no text. */
export function decodeText(source: Encoded): string {
  return withLineFeeds(decodeKeepingLineEnds(source));
}

export const withLineFeeds = (text: string): string =>
  text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;

export function notUtf8({ path, bytes }: EncodedFile): Refusal {
  const cause = bytes.includes(0) ? ': it holds NUL bytes, as UTF-16 does' : '';
  const message = `${path === undefined ? 'The input' : quote(path)} is not UTF-8 text${cause}. Save it as UTF-8.`;
  return new Refusal('skill_file_unreadable', message, path === undefined ? {} : { path });
}

/** Such a file has been served with its stray bytes replaced and its NULs dropped, and stays so. */
function decodeAsRecorded(bytes: Uint8Array, encoding: string): string {
  const content = Buffer.from(bytes.subarray(wideMarkOf(bytes)?.length));
  return iconv.decode(content, encoding, { stripBOM: false }).toWellFormed().replaceAll('\0', '');
}
