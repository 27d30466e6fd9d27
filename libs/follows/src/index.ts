export type { FollowEvent } from './domain/follow.js';
export * from './follows.module.js';
