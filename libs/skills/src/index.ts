export type { SkillEvent } from './domain/events.js';
export type { RecallEvent } from './domain/recall.js';
export { Contents } from './reading/contents.js';
export { manifestIn } from './reading/items.js';
export * from './reading/served-skills.js';
export type { Skill } from './reading/shelf.js';
export * from './skills.module.js';
