export type { DraftingEvent } from './domain/events.js';
export { skillTextOf } from './domain/skill-text.js';
export { skillFileOf } from './draft-auditor.js';
export * from './drafts.module.js';
export * from './supplied-drafts.js';
