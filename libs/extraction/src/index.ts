export type * from './extracted.js';
