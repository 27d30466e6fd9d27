import type { CommandSpec, Spec } from './spec.js';

export const FOLDER_COMMANDS: Spec[] = [];
export const SKILL_EXPORT: CommandSpec[] = [];
