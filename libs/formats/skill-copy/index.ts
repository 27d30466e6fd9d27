// What tells which version a folder on disk is. Hooks load it, so it imports no package.
export * from './digest.js';
export * from './leftovers.js';
export * from './plugin-inventory.js';
