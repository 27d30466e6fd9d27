export * from './runners.module.js';
