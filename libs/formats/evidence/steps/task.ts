import { readClosingWords } from '../closing-words.js';
import type { Evidence } from '../evidence.js';
import { topicsOf } from '../replies/message.js';
import { plainText } from '../replies/plain-text.js';
import { verdictOn } from '../verdict.js';

const MAX_PAUSE_MS = 2 * 3_600_000;
const MAX_ANSWER_WORDS = 25;
const GOES_ON =
  /^\W*(?:no|nope|not|yes|yeah|yep|y|sure|wait|stop|hold on|actually|sorry|oops|hmm+|ah|oh|but|instead|rather|use|try|retry|again|still|do not|do it|go ahead|go on|continue|proceed|keep going|you (?:need|forgot|missed|have to|should|can)|we (?:use|do not|need)|it|that|ok(?:ay)?\W*(?:$|go|do|try|use))\b/;
const CHANGES_SUBJECT =
  /\b(?:never ?mind|forget (?:it|that|about)|unrelated|(?:different|another|other|separate|new) (?:thing|task|question|topic)|something else|moving on|leave (?:it|that))\b/;

/** Whether the person's next prompt went on with a turn's task: it corrected it, answered it, or said to go on. */
export function goesOn(turn: Evidence): boolean {
  const { next, prompt = '', answer } = turn;
  const said = plainText(next?.prompt.slice(0, 2000) ?? '');
  if (!next || next.afterMs > MAX_PAUSE_MS || CHANGES_SUBJECT.test(said) || /^[/$]\w/.test(said))
    return false;
  const { outcome, basis } = verdictOn(turn);
  if (outcome === 'success') return false;
  if (basis === 'reply' || GOES_ON.test(said)) return true;

  const known = new Set([...topicsOf(prompt), ...topicsOf(answer)]);
  const topics = [...topicsOf(said)];
  const shared = topics.filter((topic) => known.has(topic)).length;
  const isAnswer = !!readClosingWords(answer).asks && said.split(' ').length <= MAX_ANSWER_WORDS;
  return (outcome !== 'unknown' || isAnswer || !!turn.isFaulted) && 4 * shared >= topics.length;
}
