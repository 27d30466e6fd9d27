export type { SearchDocument } from './fields.js';
export { fitsOf } from './fit.js';
export { fuse, unitVector } from './fusion.js';
export { Ranker } from './ranker.js';
export { SearchIndex } from './search-index.js';
export { parseQuery } from './query.js';
export { termsOf, wordsOf } from './words.js';
export { similarPairs, type SimilarPair } from './overlaps.js';
