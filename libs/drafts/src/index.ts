export type { DraftingEvent } from './domain/events.js';
export * from './drafts.module.js';
export * from './supplied-drafts.js';
