export * from './follows.module.js';
