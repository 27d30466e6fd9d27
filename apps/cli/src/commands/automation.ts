import type { Spec } from './spec.js';

export const AUTOMATION_COMMANDS: Spec[] = [];
