export * from './served-queries.js';
export * from './triggers.module.js';
