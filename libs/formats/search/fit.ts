import { parseQuery } from './query.js';
import { rarityOf, type Ranker } from './ranker.js';

const MAX_PLACES = 5;
const SHARE_OF_BEST = 0.6;
/** In words that only one document has. */
const LEAST_SCORE = 0.17;
const LEAST_WEIGHT = 2;

/**
 * The places of the documents that a query is about. A search always has a best hit, so a fit also needs a word of
 * its name in the query, or a score that chance seldom gives. Chance gives more to a long query, and in a small
 * library, where every word looks rare.
 */
export function fitsOf(ranker: Ranker, query: string): number[] {
  const hits = ranker.rank(query, { limit: MAX_PLACES });
  const [best] = hits;
  if (!best) return [];
  const words = parseQuery(query).filter(({ isTyped }) => isTyped);
  const named = new Set(
    words.flatMap(({ term, elsewhere }) => (elsewhere === 1 ? ranker.namedBy(term) : [])),
  );
  const weight = words.reduce((sum, { elsewhere }) => sum + elsewhere, 0);
  const chance = Math.sqrt(Math.max(weight, LEAST_WEIGHT)) * (1 + 1 / Math.sqrt(ranker.size));
  const least = LEAST_SCORE * chance * rarityOf(1, ranker.size);
  return hits
    .filter(({ at, score }) => score >= SHARE_OF_BEST * best.score && (score >= least || named.has(at)))
    .map(({ at }) => at);
}
