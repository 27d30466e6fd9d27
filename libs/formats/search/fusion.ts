import { bestOf, type Hit, type RankOptions } from './best.js';
import { isEnglish } from './language.js';
import type { Ranker } from './ranker.js';
import { cosine, fitOf, relevanceOf } from './similarity.js';

/** Only so many skills have all their passages compared. The rest are judged by their summaries. */
const SHORTLIST = 100;
/** Every skill is near a query to some degree, so only the nearest match without a shared word. */
const NEAREST = { count: 20, leastCloseness: 0.2 };
/** The cosines of a query with a library's summaries, by the server's own model. */
const USUAL_COSINE = { mean: 0.1, deviation: 0.09 };
/** Having all of a request's words counts for this much beside their score, which one rare word can dominate. */
const COVERAGE_BONUS = 0.1;
/** A long request has a small share of its words in any skill, so their score counts towards a fit too. */
const WORDS_IN_FIT = 0.05;
/** The best fit that chance gives grows with the library. The right skill's does not, so the bar stops rising. */
const LEAST_FIT = { most: 0.435, perLog: 0.033, sizes: { least: 5, most: 400 } };
/** From here on a boost puts its skill first. Less is enough where it displaces no skill that fits. */
const DECISIVE_BOOST = { covered: 0.5, uncovered: 0.4 };

export interface QueryMeaning {
  /** A vector for each of `passagesOfQuery`. */
  query: readonly Float32Array[];
  /** For each skill of the ranker, a vector for each of `passagesOf`, once it has them. */
  vectors: readonly (readonly Float32Array[] | undefined)[];
  /** They are from the server's own model, whose scale is known. */
  isLocal: boolean;
}

export interface FindOptions extends RankOptions {
  meaning?: QueryMeaning;
  /** From 0 to 1 by place: how surely this is the skill that was meant. */
  boosts?: ReadonlyMap<number, number>;
}

export interface Finding {
  /** Best first. If nothing fits, they are only the nearest. */
  hits: Hit[];
  nothingFits: boolean;
  /** A boost has decided the first hit. */
  isKnown: boolean;
}

/** Moves another model's cosines to the scale that the weights were chosen on. */
function rescalerOf(cosines: number[]): (value: number) => number {
  const mean = cosines.reduce((sum, value) => sum + value, 0) / cosines.length;
  const deviation = Math.sqrt(cosines.reduce((sum, value) => sum + (value - mean) ** 2, 0) / cosines.length);
  return (value) => USUAL_COSINE.mean + (USUAL_COSINE.deviation * (value - mean)) / Math.max(deviation, 0.01);
}

const closest = (some: readonly Float32Array[], other: Float32Array) =>
  Math.max(...some.map((vector) => cosine(vector, other)));

function leastFitIn(librarySize: number): number {
  const { most, perLog, sizes } = LEAST_FIT;
  return most + perLog * Math.log(Math.min(Math.max(librarySize, sizes.least) / sizes.most, 1));
}

/** Adds meaning to the scores by words. Nothing here depends on the size of the page. */
function fuse(
  ranker: Ranker,
  text: string,
  { query, vectors, isLocal }: QueryMeaning,
  accept: RankOptions['accept'],
): { scores: Float64Array; isCovered: boolean } {
  const [whole, sentences] = [query[0] as Float32Array, query.slice(1)];
  const { scores: words, coverages } = ranker.score(text);
  const summaries = vectors.map((own) => own?.[0] && cosine(whole, own[0]));
  const scaled = isLocal
    ? (value: number) => value
    : rescalerOf(summaries.filter((one) => one !== undefined));
  const { rarest, size } = ranker;
  const relevanceAt = (at: number, closeness: number | undefined) =>
    relevanceOf((words[at] ?? 0) / rarest, closeness === undefined ? undefined : scaled(closeness)) +
    COVERAGE_BONUS * (coverages[at] ?? 0);
  const scores = words.map((_, at) => relevanceAt(at, summaries[at]));

  // Another model's cosines have no known meaning, and a skill without vectors may be the one that fits.
  let isCovered = !isLocal || summaries.includes(undefined);
  const closenesses = new Float64Array(words.length);
  const chances = scores.map((score) => score + Number.EPSILON);
  for (const { at } of bestOf(chances, { limit: SHORTLIST, accept })) {
    const [own, summary] = [vectors[at], summaries[at]];
    if (!own?.[0] || summary === undefined) continue;
    const passage = closest(own, whole);
    const anyPassage = Math.max(passage, ...sentences.map((sentence) => closest(own, sentence)));
    const closeness = (closest(query, own[0]) + anyPassage) / 2;
    scores[at] = relevanceAt(at, closeness);
    closenesses[at] = closeness >= NEAREST.leastCloseness ? closeness : 0;
    // One sentence of a long request can be near a skill by chance, so here the whole counts.
    const fit =
      fitOf(coverages[at] ?? 0, (summary + passage) / 2) + (WORDS_IN_FIT * (words[at] ?? 0)) / rarest;
    isCovered ||= coverages[at] === 1 || fit >= leastFitIn(size);
  }

  const nearest = new Set(bestOf(closenesses, { limit: NEAREST.count }).map(({ at }) => at));
  return { scores: scores.map((score, at) => (words[at] || nearest.has(at) ? score : 0)), isCovered };
}

/** A weak boost takes a skill part of the way to the best, and a decisive one beyond it. */
function boost(scores: Float64Array, { boosts, accept }: FindOptions, decisive: number): void {
  if (!boosts?.size) return;
  const best = bestOf(scores, { limit: 1, accept })[0]?.score ?? 1;
  for (const [at, strength] of boosts) {
    const own = scores[at] ?? 0;
    scores[at] = strength < decisive ? own + ((best - own) * strength) / decisive : best * (1 + strength);
  }
}

/** Ranks by words and meaning, or by words alone if there is no meaning that can be trusted. */
export function findSkills(ranker: Ranker, query: string, options: FindOptions): Finding {
  const { meaning, accept, boosts = [] } = options;
  const { scores, isCovered } =
    meaning?.query[0] && (!meaning.isLocal || isEnglish(query))
      ? fuse(ranker, query, meaning, accept)
      : { scores: ranker.score(query).scores, isCovered: true };
  const decisive = DECISIVE_BOOST[isCovered ? 'covered' : 'uncovered'];
  boost(scores, options, decisive);
  const hits = bestOf(scores, options);
  const isKnown = [...boosts].some(([at, strength]) => strength >= decisive && accept?.(at) !== false);
  return { hits, nothingFits: hits.length === 0 || !(isCovered || isKnown), isKnown };
}
