export { isOccupied, resolve, revisionOf } from './domain/entry.js';
export { heldOf, type SkillHistory } from './domain/history.js';
export { noSuchSkill } from './domain/refusals.js';
export { demandSkillKey } from './intake/installer.js';
