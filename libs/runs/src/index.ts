export * from './domain/document.js';
export * from './domain/family.js';
export * from './erasure-steps.js';
export * from './intake/run-intake.js';
export * from './memory/index.js';
export * from './outcomes/index.js';
export * from './run-log.js';
export * from './runs.module.js';
