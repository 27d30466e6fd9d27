export * from './delivery.module.js';
export { SharedWork, SkillCache } from './caches.js';
