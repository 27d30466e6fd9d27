export * from './drafts.module.js';
