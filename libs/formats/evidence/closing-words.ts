// What an agent's last message says of its own work.
import { anyOf } from './pattern.js';
import { plainText } from './replies/plain-text.js';

const UNABLE = String.raw`\b(?:i (?:still |also )?(?:could not|can not|(?:was|am) (?:unable|not able) to|have not (?:been able|managed) to|did not manage to|failed to))`;

const ADMISSION = anyOf([
  String.raw`${UNABLE} (?:fully )?(?:fix|solve|resolve|complete|finish|implement|figure out|find (?:a (?:fix|solution|way)|the (?:root )?cause)|(?:get|make)\b[^.]{1,60}\b(?:pass|passing|work|working|green|compile|compiling|build))\b`,
  /\bi (?:give up|am giving up|am stuck|ran out of ideas)\b|\bnone of (?:my|these|the) (?:attempts|approaches|fixes) (?:worked|helped)/,
]);

const RESERVATION = anyOf([
  String.raw`${UNABLE} (?!find any|see any)`,
  /\bstill (?:fails?|failing|broken|crash\w*|red|does not (?:work|pass|compile))\b|\bnot (?:yet )?(?:fixed|implemented|finished|done|complete)\b/,
  /\bhave not (?:yet )?(?:done|fixed|finished|implemented|started)|\bremains? (?:broken|unfixed|to be done)|\bonly part(?:ly|ially)\b/,
]);

/** Something that worked follows, as in "I could not fix it there, so I …". */
const RECOVERY =
  /\b(?:so|but|instead,?) i (?:have )?(?:used|switched|added|moved|replaced|wrote|rewrote|fixed|patched|worked around|implemented|pinned|went with|found)\b|\bat first\b|\binitially\b|\bnow (?:pass|work)|\b(?:pass|passes|works) now\b/;
const ASKS_IF_IT_WORKS =
  /\b(?:does|did|is) (?:that|this|it)\b[^.?]{0,30}\b(?:work|working|fix|fixed|help|solve|resolve|better)\b[^.?]{0,40}\?/;
const ASKS =
  /[?？]|\b(?:let me know (?:if you (?:want|would)|which|whether)|if you (?:want|would like|like|prefer)|say the word|shall i|want me to|please confirm)\b/;

const CLOSING_CHARACTERS = 2000;
const QUESTION_CHARACTERS = 300;

export interface ClosingWords {
  admitsFailure: boolean;
  /** It names something that is not done or does not work. */
  hasReservation: boolean;
  /** `works`: it asks whether the work helped, so a yes or a no is a verdict. */
  asks?: 'works' | 'other';
}

export function readClosingWords(answer: string): ClosingWords {
  const text = plainText(answer.slice(-CLOSING_CHARACTERS));
  const end = text.slice(-QUESTION_CHARACTERS);
  const hasRecovered = RECOVERY.test(text);
  return {
    admitsFailure: ADMISSION.test(text) && !hasRecovered,
    hasReservation: ADMISSION.test(text) || (RESERVATION.test(text) && !hasRecovered),
    asks: ASKS_IF_IT_WORKS.test(end) ? 'works' : ASKS.test(end) ? 'other' : undefined,
  };
}
