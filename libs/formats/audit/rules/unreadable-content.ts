import { sha256 } from '#libs/shared/kernel';
import { SKILL_FILE } from '#libs/formats/skill-format';
import { formatOf, type Format } from '../model/formats.js';
import { searchFor } from '../readers/pattern-set.js';
import { warn, type Rule } from './rule.js';

const MESSAGES: Partial<Record<Format, string>> = {
  executable: 'A compiled program cannot be audited. Ship its source, or install it with a package manager.',
  archive: "An archive's content is not audited. Unpack it into the skill.",
  'active document':
    'This document holds macros, programs or other parts that are not audited. Save it without them.',
  'undecoded text':
    'This file is not UTF-8 text, so its audit may be incomplete, and agents may misread it. Save it as UTF-8.',
  unknown:
    'This binary file is no known image, font, recording or document, and cannot be audited. Ship it as text, or leave it out.',
};
/** The first bytes of ELF, Windows and Mach-O programs, in base64. */
const ENCODED_PROGRAM =
  /(?<![\w+/])(?:f0VMR[g-v]|TV[pq][QB]AA|z\/rt\/[g-v])[A-Za-z\d+/\n]{200}[A-Za-z\d+/\n]*/g;
const findPrograms = searchFor(ENCODED_PROGRAM);

export const TOO_INTRICATE = warn(
  'The code from here on nests or expands too far to be followed. Write it as plain commands.',
);

export const unreadableContent: Rule = {
  id: 'unreadable_content',
  description: 'Holds a compiled program, an archive or other content that cannot be scanned.',
  version: 2,
  manual: {
    warns:
      "on executables, libraries and bytecode; a native program in base64; archives, also behind an image; documents with macros; binary files of no known format, whatever their names; and text that is not UTF-8 and has no byte order mark, where lint does not refuse it. It also warns on code that cannot be followed: more than 40 levels of shell nesting or 1,000 here-documents, shell text that the parser would have to read more than 64 times over, more than 200 levels of brackets in a script, or expansions of more than 100,000 characters plus 16 times the file's size. That file's other lines are still searched one by one.",
    passes:
      'text in UTF-8 or with a byte order mark, empty files, images, fonts, sound, video, PDF and office documents.',
  },
  weigh(path, bytes, isText) {
    // Lint refuses a manifest that is no text.
    if (path === SKILL_FILE) return undefined;
    const message = MESSAGES[formatOf(path, bytes, isText)];
    return message === undefined
      ? undefined
      : { ...warn(message), match: `${bytes.length} bytes, SHA-256 ${sha256(bytes)}` };
  },
  *read({ text }) {
    for (const { 0: match, index: at } of findPrograms(text)) {
      yield {
        ...warn('A compiled program is stored here as base64, and cannot be audited. Ship its source.'),
        at,
        match,
      };
    }
  },
};
