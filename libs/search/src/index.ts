export type { SearchDocument } from './fields.js';
export type { Hit, RankOptions } from './best.js';
export { fuse, unitVector } from './fusion.js';
export { Ranker } from './ranker.js';
export { SearchIndex } from './search-index.js';
