import type { Spec } from './spec.js';

export const WEBHOOK_COMMANDS: Spec[] = [];
