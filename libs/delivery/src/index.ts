export * from './delivery.module.js';
export * from './folders/folders.module.js';
