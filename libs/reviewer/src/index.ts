export * from './llm-reviewer.js';
export * from './reviewer.module.js';
