export * from './report.module.js';
