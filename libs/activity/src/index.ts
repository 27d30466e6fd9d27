export * from './activity.module.js';
export { summarise, type KnownEvent } from './summaries.js';
