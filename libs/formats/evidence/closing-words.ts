// What an agent's last message says of its own work.
import { anyOf } from './pattern.js';
import { plainText } from './replies/plain-text.js';

const UNABLE = String.raw`\b(?:i (?:still |also )?(?:could not|can not|(?:was|am) (?:unable|not able) to|have not (?:been able|managed) to|did not manage to|failed to))`;

const ADMISSION = anyOf([
  String.raw`${UNABLE} (?:fully )?(?:fix|solve|resolve|complete|finish|implement|figure out|work out|untangle|track down|do (?:it|this|that|the)|upgrade|migrate|find (?:a (?:fix|solution|way)|the (?:root )?cause)|(?:get|make)\b[^.]{1,60}\b(?:pass|passing|work|working|green|compile|compiling|build))\b`,
  /\bi (?:give up|am giving up|am stuck|ran out of ideas)\b|\bnone of (?:my|these|the) (?:attempts|approaches|fixes) (?:worked|helped)/,
  /\b(?:i have|i am) (?:run out of ideas|out of ideas|not succeeded)|\bi did not succeed|\bmy (?:fix|change|attempts?) (?:did not (?:work|help)|failed)|\bi was unsuccessful/,
]);

/** In the present tense, and not "no tests fail" or "if the build fails". */
const CHECKS_FAIL =
  /(?:^|[.,;:] |\b(?:but|and|though) )(?:the|\d+|one|two|three|four|five|some|several) (?:\w+ ){0,2}(?:tests?|specs?|build|suite) (?:still (?:fails?|breaks?)|(?:is|are) still (?:failing|red|broken))\b/m;

const EXCUSE = anyOf([
  // It was meant.
  /\b(?:fails?|failing|red)\b[^.]{0,40}\b(?:as (?:expected|intended|requested|you asked)|on purpose|by design|right reason)|\b(?:as expected|expected to|intentionally|deliberately)\b[^.]{0,40}\bfail|\bdeliberately broken/,
  // It is not this turn's.
  /\bpre-?existing|\bunrelated\b|\bnot (?:related to|caused by|from (?:my|this))|\balready (?:fail|broken|red|there)|\bfail\w* (?:\w+ ){0,4}(?:before (?:my|this|i)|on (?:main|master|a clean)|without (?:my|this))|\bflaky\b|\bnothing to do with\b/,
  // It is the machine's.
  /\b(?:could not|can not|unable to|not able to) (?:be )?run\b[^.]{0,60}\b(?:here|installed|missing|environment|sandbox|available)\b/,
  /\b(?:database|db|postgres|mysql|redis|docker|daemon|registry|network|vpn|emulator|simulator)\b[^.]{0,20}\b(?:is|was|seems) (?:down|not (?:running|available|reachable|up|installed)|unavailable|unreachable|offline)/,
  /\bsandbox (?:blocks|denies|has no|does not)|\bno (?:network|internet) access|\b(?:this|the) (?:machine|environment) (?:lacks|has no|does not have)|\benvironment(?:al)? (?:issue|problem)|\bnot (?:installed|available|set) (?:here|on this machine|in this)/,
]);

/** It says that a check's failure was meant, is older than the turn, or lies in the machine. */
export const excusesFailure = (answer: string): boolean => EXCUSE.test(plainText(answer));

const RESERVATION = anyOf([
  /(?<!\b(?:if|when|no|that) )\b(?:\d+|two|three|four|five|some|several) (?:\w+ )?(?:tests|specs) (?:fail|are failing)\b(?! (?:if|when|without|on the old))|\bdoes not (?:compile|build|work) yet/,
  String.raw`${UNABLE} (?!find any|see any)`,
  /\bstill (?:fails?|failing|broken|crash\w*|red|does not (?:work|pass|compile))\b|\bnot (?:yet )?(?:fixed|implemented|finished|done|complete)\b/,
  /\bhave not (?:yet )?(?:done|fixed|finished|implemented|started)|\bremains? (?:broken|unfixed|to be done)|\bonly part(?:ly|ially)\b/,
]);

/** Something that worked follows, as in "I could not fix it there, so I …". */
const RECOVERY =
  /\b(?:so|but|instead,?) i (?:have )?(?:used|switched|added|moved|replaced|wrote|rewrote|fixed|patched|worked around|implemented|pinned|went with|found)\b|\bbut [^.]{1,60} fixes it\b|\bat first\b|\binitially\b|\bnow (?:pass|work)|\b(?:pass|passes|works) now\b/;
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
    admitsFailure: (ADMISSION.test(text) || (CHECKS_FAIL.test(text) && !EXCUSE.test(text))) && !hasRecovered,
    hasReservation: ADMISSION.test(text) || (RESERVATION.test(text) && !hasRecovered),
    asks: ASKS_IF_IT_WORKS.test(end) ? 'works' : ASKS.test(end) ? 'other' : undefined,
  };
}
