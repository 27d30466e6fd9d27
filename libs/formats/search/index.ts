export type { SearchDocument } from './fields.js';
export { fitsOf } from './fit.js';
export { fuse, unitVector } from './fusion.js';
export { Ranker } from './ranker.js';
export { SearchIndex } from './search-index.js';
export { parseQuery } from './query.js';
export { termsOf, wordsOf } from './words.js';
export { nearCopiesOf, similarPairs, type SimilarPair, type Summary } from './overlaps.js';
export { wordScorerOf, type Fit, type Listed, type QueryFits, type TriggerScorer } from './trigger-scorer.js';
