import { getOrInsert } from '#libs/shared/kernel';
import { bestOf, type Hit } from './best.js';
import { IGNORED, type Summary } from './overlaps.js';
import { clausesOfWord, type Clause } from './query.js';
import { rarityOf } from './ranker.js';
import { cosine, fitOf, NO_VECTORS, relevanceOf, type VectorOf } from './similarity.js';
import { termsOf, wordsOf } from './words.js';

/** All that an agent knows of a skill when it chooses one. */
export interface Listed extends Summary {
  name?: string;
}

export interface Fit {
  /** Higher is better. Only the scores for one query can be compared. */
  score: number;
  /** How much of the query the description covers, whatever else it says and whatever the skill is called. */
  coverage: number;
  /** Whether an agent that had no other skill would load it. */
  loads: boolean;
  /** The same, if meaning is left out. */
  byWords: { score: number; loads: boolean };
}

/** Skills are named by their places in the scorer's list. */
export interface QueryFits {
  /** Cheap, whatever the size of the library. */
  of(at: number): Fit;
  /** The library's skills that fit best, best first. */
  best(options: { limit: number; onlyLoading?: boolean }): Hit[];
}

/** How well a request fits each skill of a list. */
export type TriggerScorer = (query: string) => QueryFits;

const MAX_CHARS = 2000;
const MAX_WORDS_REMEMBERED = 100_000;
/** Among a few skills every word is common, so they are weighed as if among more. */
const LEAST_LIBRARY = 100;
/** A word of the name counts again, shared among the name's words. */
const NAME_WEIGHT = 1;
/** A match here counts in full, where search's BM25 gives a single mention a part. */
const WORD_SHARE = 0.5;
/** A long description matches more by chance. */
const LENGTH_PENALTY = 0.25;
const USUAL_TERMS = 30;
/** The matched words that a load takes, by the root of the query's words, as chance gives more to a long query. */
const LEAST_EVIDENCE = 0.7;
/** This much is enough however long the query is: people pad a request with paths and background. */
const AMPLE_EVIDENCE = 3;
/** What a load takes where the words are not enough. */
const LEAST_FIT = 0.39;

/** A skill that has a term. */
interface Holder {
  at: number;
  /** What the term counts for as a word of the name, or 0. */
  inName: number;
  isDescribed: boolean;
  length: number;
}

const weightOf = (clause: Clause, { inName }: Holder) => (inName ? inName * clause.inName : clause.elsewhere);

function remembering<Value>(compute: (word: string) => Value): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    if (known.size >= MAX_WORDS_REMEMBERED) known.clear();
    return getOrInsert(known, word, () => compute(word));
  };
}

/**
 * Weighs words and meaning as search does, but over what an agent is shown. Each shared word counts once, so
 * repeating it gains nothing.
 * Whether a skill loads at all does not depend on the others, so it is the same in a library of any size.
 * Only the first `library` skills count towards rarity, so those after them are all measured by one rule.
 */
export function* triggerScorerOf(
  skills: readonly Listed[],
  library: number,
  vectorOf: VectorOf = NO_VECTORS,
): Generator<void, TriggerScorer> {
  const termsOfWord = remembering((word) => termsOf(word).filter((term) => !IGNORED.has(term)));
  const clausesOf = remembering((word) => clausesOfWord(word).filter(({ term }) => !IGNORED.has(term)));
  const termsIn = (text: string) => new Set(wordsOf(text, MAX_CHARS).flatMap(termsOfWord));
  const terms: Map<string, Holder>[] = [];
  const vectors: (Float32Array | undefined)[] = [];
  const holders = new Map<string, Holder[]>();
  for (const [at, { key, name = '', description }] of skills.entries()) {
    const [described, named] = [termsIn(description), termsIn(`${key} ${name}`.replaceAll('-', ' '))];
    const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * described.size) / USUAL_TERMS;
    const own = new Map<string, Holder>();
    for (const term of new Set([...described, ...named])) {
      const inName = named.has(term) ? 1 + NAME_WEIGHT / named.size : 0;
      const holder = { at, inName, isDescribed: described.has(term), length };
      own.set(term, holder);
      if (at < library) getOrInsert(holders, term, () => []).push(holder);
    }
    terms.push(own);
    vectors.push(vectorOf(description));
    yield;
  }
  const rarity = (term: string) =>
    rarityOf(holders.get(term)?.length ?? 1, Math.max(library + 1, LEAST_LIBRARY));
  const rarest = rarityOf(1, Math.max(library + 1, LEAST_LIBRARY));
  const [scores, evidences] = [new Float64Array(library), new Float64Array(library)];

  return (query) => {
    const clauses = new Map<string, Clause>();
    for (const word of wordsOf(query, MAX_CHARS))
      for (const clause of clausesOf(word))
        if (clause.elsewhere > (clauses.get(clause.term)?.elsewhere ?? 0)) clauses.set(clause.term, clause);
    let asked = 0;
    for (const { elsewhere } of clauses.values()) asked += elsewhere;
    const least = Math.min(LEAST_EVIDENCE * Math.sqrt(Math.max(asked, 1)), AMPLE_EVIDENCE);
    const meant = vectorOf(query);
    const judge = (at: number, words: number, evidence: number) => {
      const own = vectors[at];
      const closeness = meant && own && cosine(meant, own);
      return {
        score: relevanceOf((WORD_SHARE * words) / rarest, closeness),
        loads:
          evidence >= least ||
          (closeness !== undefined && fitOf(evidence / Math.max(asked, 1), closeness) >= LEAST_FIT),
      };
    };

    return {
      of(at) {
        let [evidence, score, coverage] = [0, 0, 0];
        for (const clause of clauses.values()) {
          const holder = terms[at]?.get(clause.term);
          if (!holder) continue;
          const [weight, rare] = [weightOf(clause, holder), rarity(clause.term)];
          evidence += weight;
          score += (weight * rare) / holder.length;
          if (holder.isDescribed) coverage += clause.elsewhere * rare;
        }
        return { ...judge(at, score, evidence), coverage, byWords: { score, loads: evidence >= least } };
      },
      best({ limit, onlyLoading }) {
        scores.fill(0);
        evidences.fill(0);
        for (const clause of clauses.values()) {
          const rare = rarity(clause.term);
          for (const holder of holders.get(clause.term) ?? []) {
            const weight = weightOf(clause, holder);
            evidences[holder.at] = (evidences[holder.at] ?? 0) + weight;
            scores[holder.at] = (scores[holder.at] ?? 0) + (weight * rare) / holder.length;
          }
        }
        for (let at = 0; at < library; at++) {
          if (!meant && !scores[at]) continue;
          const { score, loads } = judge(at, scores[at] ?? 0, evidences[at] ?? 0);
          scores[at] = loads || !onlyLoading ? score : 0;
        }
        return bestOf(scores, { limit });
      },
    };
  };
}
