import { parseQuery } from './query.js';
import { rarityOf, type Ranker } from './ranker.js';

const MAX_PLACES = 5;
const SHARE_OF_BEST = 0.6;
/** In words that only one document has. */
const LEAST_SCORE = 0.17;
const LEAST_WEIGHT = 2;

/**
 * The places of the documents that a query is about. A search always has a best hit, so a fit also needs a score
 * that chance seldom gives. Chance gives more to a long query, and in a small library, where every word looks rare.
 */
export function fitsOf(ranker: Ranker, query: string): number[] {
  const hits = ranker.rank(query, { limit: MAX_PLACES });
  const [best] = hits;
  if (!best) return [];
  const weight = parseQuery(query).reduce(
    (sum, { isTyped, elsewhere }) => sum + (isTyped ? elsewhere : 0),
    0,
  );
  const chance = Math.sqrt(Math.max(weight, LEAST_WEIGHT)) * (1 + 1 / Math.sqrt(ranker.size));
  const least = Math.max(LEAST_SCORE * chance * rarityOf(1, ranker.size), SHARE_OF_BEST * best.score);
  return hits.filter(({ score }) => score >= least).map(({ at }) => at);
}
