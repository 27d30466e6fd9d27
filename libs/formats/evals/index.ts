export { isEvalFile, QUERY_SOURCES } from './inputs.js';
export { SUITE_LIMITS } from './limits.js';
export * from './status.js';
export { isEmptySuite, readPromptsOf, readQueriesOf, readSuite, type SuiteFile } from './suite.js';
export * from './summary.js';
export * from './weakening.js';
export * from './junit.js';
export * from './markdown.js';
export * from './wording.js';
