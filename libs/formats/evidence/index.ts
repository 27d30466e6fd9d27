export { filesPatchedBy } from './checks/edits.js';
export { excerptOf, type CommandStep, type Evidence, type Step } from './evidence.js';
export { outweighs, verdictOn, type Verdict } from './verdict.js';
export { homeOf } from './steps/places.js';
export { stepsOf } from './steps/procedure.js';
export { goesOn } from './steps/task.js';
