// Finds the text in a binary file, so that the readers are spared the rest. Every line keeps its number.
import { decodeText, withLineFeeds } from '#libs/formats/skill-format';

const legibleWith = (character: string) =>
  new RegExp(String.raw`^${character}{0,9}$|${character}{10}|\b[a-z]{2,8}[\t ]${character}`, 'i');

/** A line that is all printable, has ten such characters in a row, or has a word and an argument. */
const LEGIBLE = legibleWith(String.raw`[\t -~]`);
/** The same, where the bytes of a UTF-8 character count as a printable one. */
const LEGIBLE_UTF8 = legibleWith(
  String.raw`(?:[\t -~]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})`,
);
/** Nearly any two bytes are a character in UTF-16, but noise has few line ends: a short line is text in any script. */
// eslint-disable-next-line no-control-regex -- they are what marks noise
const SHORT_LINE = /^[^\0-\x08\x0b-\x1f]{0,1000}$/;
/** Latin, Greek and Cyrillic, and the wide or invisible characters that may disguise them. */
const WIDE_WORDS = /[\ufe00-\ufe0f\t -~\xa0-\u052f\u2000-\u206f\ufeff-\uff5e\udc00-\udc7f\udb40]{6}/g;
/** So much is kept on either side of the words in a long line. */
const MARGIN = 200;

const mapLines = (text: string, sift: (line: string) => string) => text.split('\n').map(sift).join('\n');

const linesLike = (legible: RegExp, text: string) =>
  mapLines(text, (line) => (legible.test(line) ? line : ''));

/** Less its NULs of one or two bytes. `replaceAll` would first list the millions that a table of numbers has. */
function withoutNuls(bytes: Uint8Array, width: 1 | 2): Buffer {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at + width <= bytes.length; at += width) {
    const first = bytes[at] ?? 0;
    const last = bytes[at + width - 1] ?? 0;
    if (first === 0 && last === 0) continue;
    kept[length] = first;
    length += width;
    kept[length - 1] = last;
  }
  return kept.subarray(0, length);
}

/** A file as a shell reads it, with a character for each byte. Shells skip a NUL, so one inside a word does not split it. */
export const narrowTextOf = (bytes: Uint8Array): string =>
  withLineFeeds(withoutNuls(bytes, 1).toString('latin1'));

/** Empties the lines that hold no ASCII text, as nearly all of compressed data do. The others stay whole. */
export const legibleAscii = (bytes: Uint8Array): string => linesLike(LEGIBLE, narrowTextOf(bytes));

/** As `legibleAscii`, but it keeps UTF-8 too, still as bytes. */
export const legibleUtf8 = (bytes: Uint8Array): Buffer =>
  Buffer.from(linesLike(LEGIBLE_UTF8, narrowTextOf(bytes)), 'latin1');

export const legibleUtf16 = (bytes: Uint8Array, encoding: string): string =>
  mapLines(decodeText({ bytes: withoutNuls(bytes, 2), encoding }), (line) =>
    SHORT_LINE.test(line) ? line : aroundWords(line),
  );

function aroundWords(line: string): string {
  let [kept, start, end] = ['', 0, 0];
  for (const { index } of line.matchAll(WIDE_WORDS)) {
    if (index - MARGIN > end) [kept, start] = [`${kept}${line.slice(start, end)} `, index - MARGIN];
    end = index + MARGIN;
  }
  return (kept + line.slice(start, end)).toWellFormed();
}
