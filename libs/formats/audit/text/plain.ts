import { beyondAscii } from '../readers/beyond-ascii.js';

const PADDING = /[ \t]{32,}/g;
const SIGNS_OF_PADDING = [' '.repeat(32), '\t'];
const FOREIGN = 'аеорсухіѕјАЕОРСХІТНКМВοινΑΕΙΟΡΤΝ';
const LATIN = 'aeopcyxisjAEOPCXITHKMBoivAEIOPTN';
const GREEK_OR_CYRILLIC = /[\u0370-\u04ff]/;
const LOOKALIKE = new RegExp(`[${FOREIGN}]{1,8}`, 'g');

/** Padding would push the start of a sentence out of sight. Line ends stay, and so do line numbers. */
export function withoutPadding(text: string): string {
  const isPadded = SIGNS_OF_PADDING.some((sign) => text.includes(sign));
  return (isPadded ? text.replace(PADDING, ' ') : text).replaceAll('\\\n', ' \n');
}

/** Cyrillic and Greek letters that stand in for Latin ones within a Latin word. */
export function withoutLookalikes(text: string): string {
  if (!GREEK_OR_CYRILLIC.test(beyondAscii(text))) return text;
  return text.replace(LOOKALIKE, (run, at: number) =>
    /[a-z]/i.test(text.charAt(at - 1) + text.charAt(at + run.length))
      ? Array.from(run, (letter) => LATIN.charAt(FOREIGN.indexOf(letter))).join('')
      : run,
  );
}
