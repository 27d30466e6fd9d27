import type { Spec } from './spec.js';

export const FOLLOW_COMMANDS: Spec[] = [];
