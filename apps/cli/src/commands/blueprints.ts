import type { Spec } from './spec.js';

export const BLUEPRINT_COMMANDS: Spec[] = [];
