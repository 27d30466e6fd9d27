export * from './access.js';
export * from './audit.js';
export * from './common.js';
export * from './errors.js';
export * from './settings.js';
export * from './skills.js';
export type * from './answers.js';
export type * from './history.js';
export type * from './tools.js';
