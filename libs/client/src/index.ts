export * from './client.js';
export * from './errors.js';
export * from './org-client.js';
export * from './paging.js';
export * from './skills-client.js';
export { etagOf, type CallOptions, type ClientOptions, type WriteOptions } from './transport.js';
export { normalizeUrl } from './url.js';
