export * from './compare-arms.js';
export * from './log-beta.js';
export * from './samples.js';
