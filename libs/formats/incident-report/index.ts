// The incident report as people read it. The CLI and the console both save it from here.
export * from './files.js';
export * from './outline.js';
