import type { Spec } from './spec.js';

export const RUN_COMMANDS: Spec[] = [];
