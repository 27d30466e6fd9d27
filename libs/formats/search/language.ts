import { dan, deu, eng, fin, fra, ind, ita, nld, pol, porBr, ron, spa, swe, tur, vie } from 'stopword';
import { isUnspaced, lower, wordsOf } from './words.js';

const MAX_CHARS = 1000;
const LATIN = /\p{sc=Latin}/u;
const LETTER = /\p{L}/u;

let functionWords: Set<string>[] | undefined;

/** English first. */
const functionWordsByLanguage = () =>
  (functionWords ??= [eng, dan, deu, fin, fra, ind, ita, nld, pol, porBr, ron, spa, swe, tur, vie].map(
    (words) => new Set(words.flatMap((word) => wordsOf(word, MAX_CHARS)).map(lower)),
  ));

/** The server's own model reads only English. Keywords and names of products pass for it. */
export function isEnglish(text: string): boolean {
  const words = [...new Set(wordsOf(text, MAX_CHARS).map(lower))].filter((word) => LETTER.test(word));
  let [latin, other] = [0, 0];
  for (const word of words) {
    if (LATIN.test(word)) latin++;
    else other += isUnspaced(word) ? word.length / 2 : 1;
  }
  if (other * 2 > latin) return false;
  const [english = 0, ...foreign] = functionWordsByLanguage().map(
    (known) => words.filter((word) => word.length > 1 && known.has(word)).length,
  );
  return Math.max(...foreign) < english + 2;
}
