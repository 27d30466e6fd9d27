export * from './holdings.module.js';
