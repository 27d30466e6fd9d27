export * from './exposure.js';
export * from './usage-expiry.js';
export * from './usage-recorder.js';
export * from './usage.module.js';
