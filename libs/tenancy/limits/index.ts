export * from './limits.module.js';
export * from './quotas/meters.js';
export * from './quotas/quotas.js';
export * from './rates/active-orgs.js';
export * from './rates/attempt-limiter.js';
export * from './rates/change-pacer.js';
export * from './rates/rate-limiter.js';
export * from './rates/shared-counts.js';
