export * from './delivery.module.js';
export { SkillCache } from './caches.js';
