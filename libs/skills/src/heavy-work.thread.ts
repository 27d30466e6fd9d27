// What the threads of HeavyWork run. Each export is a task.
export { diffFiles } from './domain/diff.js';
export { inspect } from './intake/inspection.js';
