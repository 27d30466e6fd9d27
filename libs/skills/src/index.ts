export type { SkillEvent } from './domain/events.js';
export * from './skills.module.js';
