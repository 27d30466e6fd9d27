import { isUtf8 } from 'node:buffer';
import { markOf } from '#libs/formats/files';

const SIGNATURES = [
  ...['\x89PNG', '\xff\xd8\xff', 'GIF8', 'RIFF', 'II*\0', 'MM\0*', '%PDF-'],
  ...['\0\x01\0\0', 'OTTO', 'ttcf', 'wOFF', 'wOF2'],
  ...['\x7fELF', 'MZ', '\0asm', '\xca\xfe\xba\xbe', '\xcf\xfa\xed\xfe', '\xce\xfa\xed\xfe'],
  ...['PK\x03\x04', 'PK\x05\x06', '\x1f\x8b', 'BZh', '\xfd7zXZ', '7z\xbc\xaf', 'Rar!', '\x28\xb5\x2f\xfd'],
];
/** Bell, backspace, tab, the line ends, form feed and escape: what a terminal's log holds. */
const ORDINARY_CONTROLS = new Set([7, 8, 9, 10, 11, 12, 13, 27]);
const CONTROL = /[^\t\n\r -\uffff]/;

const latin1 = ({ buffer, byteOffset, length }: Uint8Array) =>
  Buffer.from(buffer, byteOffset, length).toString('latin1');

export const isPlainUtf8 = (bytes: Uint8Array): boolean => isUtf8(bytes) && !bytes.includes(0);

/** Tells data from text, also from text that cannot be decoded. `text` is the decoded file, if there is one. */
export function isBinary(bytes: Uint8Array, text?: string): boolean {
  const head = latin1(bytes.subarray(0, 8));
  // A signature alone proves nothing: a script may start with "MZ" or "GIF8".
  const isSigned = SIGNATURES.some((signature) => head.startsWith(signature));
  if (isSigned && !isPlainUtf8(bytes)) return true;
  const characters = text ?? latin1(bytes);
  const allowed = isSigned ? 0 : Math.max(Math.min(4, characters.length / 4), characters.length / 32);
  return hasMoreControls(characters, allowed);
}

function hasMoreControls(text: string, allowed: number): boolean {
  let count = 0;
  for (let at = text.search(CONTROL); at >= 0 && at < text.length && count <= allowed; at++) {
    const code = text.charCodeAt(at);
    // Lone NULs are strays or UTF-16; binary formats have them in runs.
    if (code === 0 ? text.charCodeAt(at + 1) === 0 : code < 32 && !ORDINARY_CONTROLS.has(code)) count++;
  }
  return count > allowed;
}

/** The byte order mark of UTF-16 or UTF-32. */
export function wideMarkOf(bytes: Uint8Array): ReturnType<typeof markOf> {
  const mark = markOf(bytes);
  return mark?.encoding === 'utf-8' ? undefined : mark;
}

/**
 * Plain ASCII appended to a UTF-16 file, or put behind its mark, decodes to harmless-looking ideographs, and a
 * shell still runs it. Real ideographs are told apart by their many bytes above 127.
 */
export function holdsNarrowText(bytes: Uint8Array): boolean {
  const content = bytes.subarray(wideMarkOf(bytes)?.length);
  let narrow = 0;
  for (const run of latin1(content).split(/[^\t\n\r -~]+/)) {
    if (run.length >= 8 && /[a-z]{2} /i.test(run)) narrow += run.length;
  }
  return narrow > 0 && narrow > 4 * content.reduce((high, byte) => high + (byte >> 7), 0);
}
