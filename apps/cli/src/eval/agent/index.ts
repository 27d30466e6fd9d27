export { runCases } from './cases.js';
export { type Harness, withHarness } from './harness.js';
export { runTriggers } from './triggers.js';
export * from './types.js';
