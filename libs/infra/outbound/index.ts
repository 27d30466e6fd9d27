export { hostAndPort, parseOutboundUrl } from './domain/addresses.js';
export * from './guarded-http.js';
export * from './outbound.module.js';
