export { ClientFile } from './client-file.js';
export * from './client-release.module.js';
