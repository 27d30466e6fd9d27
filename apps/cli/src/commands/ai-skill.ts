import type { CommandSpec, Spec } from './spec.js';

export const HIVE_COMMANDS: Spec[] = [];
