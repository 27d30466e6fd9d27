export * from './exposure.js';
export * from './load-counts.js';
export * from './usage-expiry.js';
export * from './usage-recorder.js';
export * from './usage.module.js';
export * from './usage-erasure.js';
export * from './use-counts.js';
