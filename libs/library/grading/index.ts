export * from './grading.module.js';
