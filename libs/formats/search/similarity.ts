// The one place where words and meaning are weighed against each other. Without vectors, words decide alone.

const MAX_DIMENSIONS = 8192;

/** The unit vector of a text, on the scale of the server's own model. */
export type VectorOf = (text: string) => Float32Array | undefined;
export const NO_VECTORS: VectorOf = () => undefined;

/** Descriptions of one field reach this cosine with no purpose in common. */
const SAME_FIELD = 0.55;
/** What a word that only one skill has counts for, against a cosine. */
const WORD_WEIGHT = 0.3;
/** What all the words of a request count for towards a fit, against a cosine. */
const COVERAGE_WEIGHT = 0.4;

/** The vector at length 1, or nothing if it has no direction. */
export function unitVector(numbers: readonly number[]): Float32Array | undefined {
  const length = Math.sqrt(numbers.reduce((sum, number) => sum + number * number, 0));
  if (numbers.length > MAX_DIMENSIONS || length === 0 || !Number.isFinite(length)) return undefined;
  return new Float32Array(numbers.map((number) => number / length));
}

/** Of two unit vectors. */
export function cosine(left: Float32Array, right: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < left.length; at++) sum += (left[at] as number) * (right[at] as number);
  return sum;
}

/** A text as it is compared. */
export interface Compared {
  /** By term, at length 1. */
  weights: ReadonlyMap<string, number>;
  vector?: Float32Array;
}

/** For terms that are all as telling as each other. */
export const evenWeights = (terms: readonly string[]): Map<string, number> =>
  new Map(terms.map((term) => [term, 1 / Math.sqrt(terms.length)]));

/** At most 0 for texts with no purpose in common. */
export const similarityByMeaning = (left?: Float32Array, right?: Float32Array): number =>
  left && right ? (cosine(left, right) - SAME_FIELD) / (1 - SAME_FIELD) : 0;

/** How alike two texts are, from 0 to 1: by their words, or by their meaning if that is closer. */
export function similarityOf(left: Compared, right: Compared): number {
  let byWords = 0;
  for (const [term, weight] of left.weights) byWords += weight * (right.weights.get(term) ?? 0);
  return Math.min(Math.max(byWords, similarityByMeaning(left.vector, right.vector)), 1);
}

/**
 * How well a skill answers a request. `words` is its score in words that only one skill has, and `closeness` a
 * cosine. A skill with no vector has its words counted twice, so that it is not buried while it waits for one.
 */
export function relevanceOf(words: number, closeness: number | undefined): number {
  const byWords = WORD_WEIGHT * words;
  return byWords + (closeness === undefined ? byWords : Math.max(closeness, 0));
}

/** How much of a request a skill answers. `coverage` is the share of the request's words that the skill has. */
export const fitOf = (coverage: number, closeness: number): number =>
  Math.max(closeness, 0) + COVERAGE_WEIGHT * coverage;
