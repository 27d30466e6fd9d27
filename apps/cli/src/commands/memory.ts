import type { Spec } from './spec.js';

export const MEMORY_COMMANDS: Spec[] = [];
