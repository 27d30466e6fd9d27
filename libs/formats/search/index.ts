export type { SearchDocument } from './fields.js';
export { fitsOf } from './fit.js';
export { findSkills } from './fusion.js';
export { isEnglish } from './language.js';
export {
  cosine,
  evenWeights,
  NO_VECTORS,
  similarityOf,
  unitVector,
  type Compared,
  type VectorOf,
} from './similarity.js';
export { PASSAGES_VERSION, passagesOf, passagesOfQuery } from './passages.js';
export { Ranker } from './ranker.js';
export { SearchIndex } from './search-index.js';
export { parseQuery } from './query.js';
export { isUnspaced, termsOf, wordsOf } from './words.js';
export { nearCopiesOf, similarPairs, type SimilarPair, type Summary } from './overlaps.js';
export { estimateTriggers, queriesAtRisk } from './trigger-estimate.js';
export {
  triggerScorerOf,
  type Fit,
  type Listed,
  type QueryFits,
  type TriggerScorer,
} from './trigger-scorer.js';
