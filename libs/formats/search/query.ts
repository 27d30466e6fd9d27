import { createRequire } from 'node:module';
import { eng } from 'stopword';
import { humpsOf, isUnspaced, lower, pairsOf, termOf, wordsOf } from './words.js';

const MAX_QUERY_CHARS = 4000;
const MAX_QUERY_WORDS = 64;

/** About a hundred words such as "the" and "with". */
const FUNCTION_WORDS = new Set(eng);
/** About 1,300 words such as "hardly" and "keeps". Manuals seldom use them, so they would pass for rare. */
const EVERYDAY_WORDS = new Set(createRequire(import.meta.url)('stopwords-en') as string[]);

const EVERYDAY_WEIGHT = 0.2;
/** For a term that the query implies but does not hold. */
export const GUESS_WEIGHT = 0.5;

export interface Clause {
  term: string;
  /** What a match counts for in a document whose name has the term, and in any other. */
  inName: number;
  elsewhere: number;
  /** Whether other forms of the word count too. */
  withRelatives: boolean;
  /** The query holds the word, and does not only imply it. */
  isTyped: boolean;
}

const guess = (term: string): Clause => ({
  term,
  inName: GUESS_WEIGHT,
  elsewhere: GUESS_WEIGHT,
  withRelatives: false,
  isTyped: false,
});

function typed(word: string): Clause {
  // The list also has words such as "test" and "web", which are no small talk where they name a skill.
  const isEveryday = EVERYDAY_WORDS.has(lower(word));
  const [inName, elsewhere] = isEveryday ? [GUESS_WEIGHT, EVERYDAY_WEIGHT] : [1, 1];
  return { term: termOf(word), inName, elsewhere, withRelatives: !isEveryday, isTyped: true };
}

const isContent = (word: string) => !FUNCTION_WORDS.has(lower(word));
const isTopical = (word: string) => /^[a-z]{2,}$/i.test(word) && !EVERYDAY_WORDS.has(lower(word));

function runsOf(words: string[], length: number): string[][] {
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length));
}

/** "roll back" also asks for "rollback". */
const compoundsOf = (words: string[]): Clause[] =>
  runsOf(words, 2)
    .filter((pair) => pair.some(isContent))
    .map((pair) => guess(termOf(pair.join(''))));

/** "pull request" also asks for a name with "pr" in it. */
const initialsOf = (words: string[]): Clause[] =>
  [...runsOf(words, 2), ...runsOf(words, 3)]
    .filter((run) => run.every(isTopical))
    .map((run) => run.map((word) => word.charAt(0)).join(''))
    .filter(isContent)
    .map((initials) => ({ ...guess(termOf(initials)), elsewhere: 0 }));

function piecesOf(word: string): string[] {
  if (!isUnspaced(word)) return word.split('-');
  const pairs = pairsOf(word);
  return pairs.length > 0 ? pairs : [word];
}

/** One clause for each term, at the greatest weight that the query gives it. */
export function parseQuery(query: string): Clause[] {
  const all = wordsOf(query, MAX_QUERY_CHARS).flatMap(piecesOf);
  const content = all.filter(isContent);
  const words = [...new Set(content.length > 0 ? content : all)].slice(0, MAX_QUERY_WORDS);
  const opening = all.slice(0, MAX_QUERY_WORDS);
  const humps = words.flatMap(humpsOf).filter(isContent).slice(0, MAX_QUERY_WORDS);

  const clauses = new Map<string, Clause>();
  for (const clause of [...words.map(typed), ...humps.map(termOf).map(guess)]) {
    if (clause.elsewhere > (clauses.get(clause.term)?.elsewhere ?? 0)) clauses.set(clause.term, clause);
  }
  for (const clause of [...compoundsOf(opening), ...initialsOf(opening)]) {
    if (!clauses.has(clause.term)) clauses.set(clause.term, clause);
  }
  return [...clauses.values()];
}

/** What one word of a request asks for, whatever stands around it. */
export function clausesOfWord(word: string): Clause[] {
  const pieces = piecesOf(word).filter(isContent);
  return [...pieces.map(typed), ...pieces.flatMap(humpsOf).filter(isContent).map(termOf).map(guess)];
}
