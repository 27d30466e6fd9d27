import type { Spec } from './spec.js';

export const RUNNER_COMMANDS: Spec[] = [];
