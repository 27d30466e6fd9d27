// Chats, commands and other languages put a password anywhere near a word for one, so its spelling must give it away.
import { FOREIGN_PASSWORD } from './names.js';
import type { Span } from './span.js';
import { looksChosen } from './wording.js';

const REACH = 64;

/** Words for a password, short forms and other languages' too, and programs that take one as a bare argument. */
export const CUE = new RegExp(
  String.raw`pass(?:w(?:or)?d|wort|phrase|code)|\b(?:(?:require|store|key|bind)?pass(?=[:= ][^a-z]|[:=])|(?:require|store|key|bind)pass|pw|psk|creds|auth(?=["']?[:=])|logins?(?=:)|(?:log|sign)[ -]?ins?(?= (?:is|are|as|with)\b))|${FOREIGN_PASSWORD}|securestring|snmp|\bnet use`,
  'i',
);
const WORD = /[^\s"'`=:,;()<>|[\]{}]+/g;

export function* valuesNearCues(text: string): Generator<Span> {
  if (!CUE.test(text)) return;
  for (const { 0: written, index } of text.matchAll(WORD)) {
    const word = written.slice(0, 65).replace(/[.?]$/, '');
    if (!looksChosen(word)) continue;
    const end = index + word.length;
    const before =
      text
        .slice(Math.max(0, index - REACH), index)
        .split(/\n|\. /)
        .at(-1) ?? '';
    const [after = ''] = text.slice(end, end + REACH).split(/\n|\. /);
    if (CUE.test(`${before}… ${after}`)) yield [index, end];
  }
}
