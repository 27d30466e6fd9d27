// What the threads of SkillThreads run. Each export is a task.
export { diffFiles } from './reading/diff.js';
export { inspect } from './auditing/inspection.js';
export { compareLines, hashLines } from './recall/line-tasks.js';
export { domainsNamedIn } from '#libs/formats/audit';
export { findLeftOut } from '#libs/formats/files';
