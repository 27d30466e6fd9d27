import { stem } from 'porter2';

const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => String.raw`\p{sc=${script}}`)
  .join('')
  .concat('ー');
const SPACED_RUN = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]{1,64}`;
const LIKE_C_SHARP = String.raw`[A-Za-z](?:\+\+|#)(?![A-Za-z0-9])`;

const WORD = new RegExp(`${LIKE_C_SHARP}|${SPACED_RUN}(?:-${SPACED_RUN}){0,15}|[${UNSPACED}]+`, 'gv');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'v');
const CASE_CHANGE = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const CLITIC = /['’](?:s|t|d|m|re|ll|ve)\b/gi;

/** Normalising sorts each run of marks, in quadratic time. No script stacks this many. */
const PILE_OF_MARKS = /[\p{M}\uff9e\uff9f]{16,}/gu;
const ACCENT_OR_INVISIBLE = /[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu;

const OUTSIDE_ASCII = /[\u0080-\uffff]/;

/** Letters that Unicode does not take apart, as people type them without the key. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

function withoutAccents(text: string): string {
  if (!OUTSIDE_ASCII.test(text)) return text;
  return text.replace(PILE_OF_MARKS, '').normalize('NFKD').replace(ACCENT_OR_INVISIBLE, '').normalize('NFC');
}

/** The words in the first `maxChars` of a text, with their case and hyphens. All else only parts words. */
export function wordsOf(text: string, maxChars: number): string[] {
  // One character can stand for many, so the text is cut again.
  const plain = withoutAccents(text.slice(0, maxChars)).slice(0, maxChars);
  return plain.replace(CLITIC, '').match(WORD) ?? [];
}

export const lower = (word: string): string =>
  word.toLowerCase().replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter);

/** The form in which the index knows a word. */
export const termOf = (word: string): string => stem(lower(word));

/** Whether it is a run of a script that puts no spaces between words, or none before their endings. */
export const isUnspaced = (word: string): boolean => STARTS_UNSPACED.test(word);

/** Overlapping pairs of characters, which stand in for the words of an unspaced run. */
export function pairsOf(run: string): string[] {
  const characters = Array.from(run);
  return characters.slice(1).map((second, index) => `${characters[index] ?? ''}${second}`);
}

/** The parts of a camelCase word; none if it has only one. */
export function humpsOf(word: string): string[] {
  const humps = word.split(CASE_CHANGE);
  return humps.length > 1 ? humps : [];
}

/** Every term that should find this word of a document. */
export function termsOf(word: string): string[] {
  if (/^[A-Z]?[a-z]+$/.test(word)) return [stem(word.toLowerCase())];
  if (isUnspaced(word)) return [...Array.from(word), ...pairsOf(word)];
  const pieces = word.split('-');
  const forms = pieces.flatMap((piece) => {
    const numbered = /^(\p{L}{2,})(\d+)$/u.exec(piece)?.slice(1) ?? [];
    return [piece, ...humpsOf(piece), ...numbered];
  });
  if (pieces.length === 2) forms.push(pieces.join(''));
  return forms.map(termOf);
}
