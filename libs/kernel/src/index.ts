export type * from './decider.js';
export * from './digest.js';
export * from './refusal.js';
export * from './text.js';
