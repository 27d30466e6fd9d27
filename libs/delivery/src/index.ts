export * from './delivery.module.js';
export type { LinkEvent } from './domain/link.js';
export * from './folders/folders.module.js';
