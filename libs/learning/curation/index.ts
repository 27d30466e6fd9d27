export * from './curation.module.js';
export * from './curator/automations.js';
export { observedDaysOf } from './domain/observation.js';
export { idleDaysOf, unusedDaysOf, type Facts } from './domain/usage.js';
export { UsageCollector } from './usage/usage-collector.js';
