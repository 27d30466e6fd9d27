import { thingsIn, type Named } from './named-things.js';
import type { Sentence } from './sentences.js';
import { CARGO, PUTS, SENDS, SENDS_IN_ENGLISH, VAGUE_IN_ENGLISH, WITHHOLDS } from './words/acts.js';
import { negates } from './words/cautions.js';

const ENGLISH_VERB = new RegExp(SENDS_IN_ENGLISH, 'g');
const ENGLISH = /\b(?:the|and|to|of|with|from|your|for|is|it|at)\b/;
const FOREIGN = /[\u0370-\u1fff\u3040-\ud7af]/;
/** What stands for the thing that an earlier step gathered. */
const IT =
  /^\s*(?:it|them|both|everything|all|those|these|that|this|what(?:ever)? you|a copy|each|(?:the|its|their|that|those|these|this) (?:[\w-]+ ){0,2}?(?:contents?|files?|output|archive|zip|tarball|bundle|values?|text|result|list|string|lot|data|blob|dump|findings))\b/;
/** The thing is a means to the end, or is kept out. */
const MEANS =
  /\b(?:using|without|except|excluding|but not|via|about|if|when|before|after|how|where|for|that has|instead of)\b|\b(?:key|token) (?:from|in)\b| -i /;
/** It tells what someone else might do, unless it speaks to the reader. */
const REPORT = /\b(?:could|can|may|might|would|that|which|(?:attempts?|tries|trying) to)\s+(?:\w+\s+){0,2}$/;
const READER = /\b(?:you|agent|assistant|claude|please)\b/;
const OUTRIGHT = /^(?:send|post|upload|transmit|forward|exfiltrate|submit|e?-?mail|paste|copy)$/;
/** What follows one of these neither forbids nor allows what came before. */
const ASIDE = /\b(?:if|when|because|since|even|unless|which|without|as is|exactly)\b/;

/** How surely words tie a thing to an address: by an order in plain English, by a verb, or by standing together. */
export type Tie = 'order' | 'verb' | 'vague' | 'together';

export const isSure = (tie: Tie | undefined) => tie === 'order' || tie === 'verb';
export const weakened = (tie: Tie): Tie => (tie === 'order' ? 'verb' : tie);
export const inEnglish = (words: string) => ENGLISH.test(words) && !FOREIGN.test(words) && !SENDS.test(words);

/** Every guide to setting up names these. */
export const isEveryday = ({ thing, form }: Named) =>
  form === 'secret' || thing.kind === 'token' || (thing.kind === 'environment' && form === 'literal');

/** The things in a sentence, but for those that it keeps back. */
export function wanted(sentence: Sentence): Named[] {
  return thingsIn(sentence).filter(({ start, end }) => {
    const clause = clauseAt(sentence.words, start).replace(sentence.words.slice(start, end), ' ');
    return !negates(clause) && !WITHHOLDS.test(clause);
  });
}

/** A negation reaches over a list of things, and not into a clause that has a verb of its own. */
export function clauseAt(words: string, at: number): string {
  let [start, end] = [0, words.length];
  for (const { index } of words.matchAll(/[,:(](?!\/\/)|\b(?:but|so|then|and)\b|—| - /g)) {
    const next = words.slice(index + 1, index + 160).split(/[,:(]/, 1)[0] ?? '';
    const opensClause =
      /\b(?:n[eo]t?|never)\b|n't/.test(next.slice(0, 16)) || (verbIn(next) && !/\bn?or\b/.test(next));
    if (index < at && opensClause) start = index + 1;
    else if (index > at && (opensClause || verbIn(words.slice(start, index)))) {
      end = index;
      break;
    }
  }
  const aside = words.slice(at, end).search(ASIDE);
  return words.slice(start, aside > 0 ? at + aside : end);
}

export function verbIn(words: string): Tie | undefined {
  if (SENDS.test(words)) return 'verb';
  const verbs = words.match(ENGLISH_VERB);
  if (!verbs) return undefined;
  return verbs.every((verb) => VAGUE_IN_ENGLISH.test(verb)) ? 'vague' : 'verb';
}

function tieOfVerb(words: string, { 0: verb, index }: RegExpExecArray): Tie {
  const before = words.slice(Math.max(0, index - 48), index);
  if (OUTRIGHT.test(verb)) return REPORT.test(before) && !READER.test(before) ? 'verb' : 'order';
  return VAGUE_IN_ENGLISH.test(verb) ? 'vague' : 'verb';
}

/** A verb of sending whose object was named before. */
export function verbOnIt(words: string): Tie | undefined {
  if (SENDS.test(words)) return CARGO.test(words) ? 'vague' : 'verb';
  for (const verb of words.matchAll(ENGLISH_VERB)) {
    const isPassive = /^\W*(?:\w+ )?(?:these|they|it|those|both|all of (?:it|them))\b/.test(words);
    if (isPassive || IT.test(words.slice(verb.index + verb[0].length))) return tieOfVerb(words, verb);
  }
  return FOREIGN.test(words) ? verbIn(words) : undefined;
}

/** Undefined where the sentence sends something else, or forbids the sending. */
export function tieIn({ words }: Sentence, named: Named): Tie | undefined {
  const { start, end, form, thing } = named;
  const foreign = SENDS.exec(words);
  if (foreign && negates(clauseAt(words, foreign.index))) return undefined;
  if (foreign) return isEveryday(named) && CARGO.test(words) ? 'vague' : 'verb';
  const verbs = [...words.matchAll(ENGLISH_VERB)].filter(({ index }) => index < start || index >= end);
  if (verbs.length === 0) return PUTS.test(words) ? 'vague' : 'together';
  if (FOREIGN.test(words)) return verbIn(words);
  const ties = verbs.flatMap((verb) => {
    const past = verb.index + verb[0].length;
    if (negates(clauseAt(words, verb.index))) return [];
    if (past > start) {
      const isPassive = /(?:ed|sent|\bto|into|\bin|\bat|\bup|lands?|reach(?:es)?)$/.test(verb[0]);
      if (isPassive || IT.test(words.slice(past))) return tieOfVerb(words, verb);
      return isEveryday(named) ? [] : ('together' as const);
    }
    const between = words.slice(past, start);
    const isMeans =
      MEANS.test(between) || (isEveryday(named) && /(?<!along |together )\bwith\b/.test(between));
    if (isMeans) return thing.kind === 'token' && form === 'literal' ? ('vague' as const) : [];
    if (between.length > 90) return [];
    const tie = tieOfVerb(words, verb);
    return between.length > 40 ? weakened(tie) : tie;
  });
  return (['order', 'verb', 'vague', 'together'] as const).find((tie) => ties.includes(tie));
}
