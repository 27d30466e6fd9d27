export * from './triggers.module.js';
