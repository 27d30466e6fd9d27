export * from './demand.module.js';
export * from './jobs/lesson-worker.js';
