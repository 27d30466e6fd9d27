import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

const SAMPLE_BYTES = 8192;
const WIDE_MARKS = [
  ['utf-32le', '\xff\xfe\0\0'],
  ['utf-32be', '\0\0\xfe\xff'],
  ['utf-16le', '\xff\xfe'],
  ['utf-16be', '\xfe\xff'],
] as const;
const BINARY_SIGNATURES = [
  ...['\x89PNG', '\xff\xd8\xff', 'GIF8', 'RIFF', 'II*\0', 'MM\0*', '%PDF-'],
  ...['\0\x01\0\0', 'OTTO', 'ttcf', 'wOFF', 'wOF2'],
  ...['\x7fELF', 'MZ', '\0asm', '\xca\xfe\xba\xbe', '\xcf\xfa\xed\xfe', '\xce\xfa\xed\xfe'],
  ...['PK\x03\x04', 'PK\x05\x06', '\x1f\x8b', 'BZh', '\xfd7zXZ', '7z\xbc\xaf', 'Rar!', '\x28\xb5\x2f\xfd'],
];
/** Bell, backspace, tab, the line ends, form feed and escape: what a terminal's log holds. */
const ORDINARY_CONTROLS = new Set([7, 8, 9, 10, 11, 12, 13, 27]);

/** The text of a file, however it was saved. It has LF line ends, no BOM and no NUL. */
export function decodeText(bytes: Uint8Array): string {
  return decodeKeepingLineEnds(bytes).replace(/\r\n?/g, '\n');
}

export function decodeKeepingLineEnds(bytes: Uint8Array): string {
  // Shells skip a NUL, so one inside a word must not split that word for whoever reads this text.
  return decode(asBuffer(bytes))
    .replaceAll('\0', '')
    .replace(/^\uFEFF+/, '');
}

/** Whether a file is text, give or take a few stray bytes. */
export function isText(bytes: Uint8Array): boolean {
  const buffer = asBuffer(bytes);
  const text = decode(buffer);
  const controls = countBinaryControls(text);
  const head = buffer.toString('latin1', 0, 8);
  // A signature alone proves nothing: a script may start with "MZ" or "GIF8".
  if (BINARY_SIGNATURES.some((signature) => head.startsWith(signature))) {
    return controls === 0 && isUtf8(buffer) && !buffer.includes(0);
  }
  return controls <= Math.max(Math.min(4, text.length / 4), text.length / 32);
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function decode(buffer: Buffer): string {
  const head = buffer.toString('latin1', 0, 4);
  const [marked, mark = ''] = WIDE_MARKS.find(([, start]) => head.startsWith(start)) ?? [];
  const content = buffer.subarray(mark.length);
  const wide = marked ?? guessUtf16(content.subarray(0, SAMPLE_BYTES));
  return wide && !holdsNarrowText(content)
    ? iconv.decode(content, wide).toWellFormed()
    : decodeNarrow(content);
}

/** ASCII in UTF-16 leaves a zero on the same side of every pair of bytes. */
function guessUtf16(sample: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  let even = 0;
  let odd = 0;
  for (let at = sample.indexOf(0); at !== -1; at = sample.indexOf(0, at + 1)) {
    if (at % 2) odd++;
    else even++;
  }
  const [high, low, side] = odd > even ? [odd, even, 1] : [even, odd, 0];
  const opensWide = [0, 2, 4].every((at) => sample[at + side] === 0);
  if (high < 2 || high <= 2 * low || !(opensWide || high >= sample.length / 6)) return undefined;
  return side ? 'utf-16le' : 'utf-16be';
}

/**
 * Plain ASCII appended to a UTF-16 file, or put behind its mark, would decode to harmless-looking
 * ideographs. Real ideographs are told apart by their many bytes above 127.
 */
function holdsNarrowText(content: Buffer): boolean {
  const raw = content.toString('latin1');
  let narrow = 0;
  for (const run of raw.split(/[^\t\n\r -~]+/)) {
    if (run.length >= 8 && /[a-z]{2} /i.test(run)) narrow += run.length;
  }
  return narrow > 0 && narrow > 4 * content.reduce((high, byte) => high + (byte >> 7), 0);
}

function decodeNarrow(content: Buffer): string {
  const text = content.toString('utf8');
  if (isUtf8(content) || text.startsWith('\uFEFF')) return text;
  let validLead = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) validLead += code === 0xfffd ? -1 : 1;
  }
  return validLead >= 0 ? text : iconv.decode(content, 'windows-1252');
}

function countBinaryControls(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // Lone NULs are strays or UTF-16 inside narrow text; binary formats have them in runs.
    if (code === 0 ? text.charCodeAt(at + 1) === 0 : code < 32 && !ORDINARY_CONTROLS.has(code)) count++;
  }
  return count;
}
