export * from './holdouts.module.js';
