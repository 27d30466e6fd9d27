export { asData } from './as-data.js';

export interface Piece {
  text: string;
  /** Set on characters that a reader would not see: what to show in their place. */
  label?: string;
}

/** An emoji's own joiners and selectors hide nothing, so it is matched first and kept. */
const EMOJI = String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?(?:\u200D\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)*|[#*\d]\uFE0F\u20E3`;
const UNSEEN = String.raw`(?:(?![\t\n]|\r\n|\r$)[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+`;
const EMOJI_OR_UNSEEN = new RegExp(`${EMOJI}|(${UNSEEN})`, 'gu');

const TAG_OFFSET = 0xe0000;
const TAGS = /^[\u{e0020}-\u{e007e}]+$/u;
const TAG_RUN_OR_REST = /[\u{e0020}-\u{e007e}]+|[^\u{e0020}-\u{e007e}]+/gu;
const MOST_NAMED = 4;

function labelOf(run: string): string {
  const points = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  // Tag characters mirror ASCII, and a model reads them as such.
  if (TAGS.test(run)) {
    return `hidden text: ${points.map((point) => String.fromCharCode(point - TAG_OFFSET)).join('')}`;
  }
  const names = points
    .slice(0, MOST_NAMED)
    .map((point) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`);
  return names.join(' ') + (points.length > MOST_NAMED ? ` and ${points.length - MOST_NAMED} more` : '');
}

/** Splits text around its invisible and direction-changing characters. The pieces join to the text again. */
export function revealHidden(text: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 1: unseen, index } of text.matchAll(EMOJI_OR_UNSEEN)) {
    if (!unseen) continue;
    if (index > end) pieces.push({ text: text.slice(end, index) });
    for (const [run] of unseen.matchAll(TAG_RUN_OR_REST)) pieces.push({ text: run, label: labelOf(run) });
    end = index + unseen.length;
  }
  if (end < text.length) pieces.push({ text: text.slice(end) });
  return pieces;
}

/** For where only a string can stand, such as an option of a select. */
export const nameHidden = (text: string): string =>
  revealHidden(text)
    .map((piece) => (piece.label ? `[${piece.label}]` : piece.text))
    .join('');
