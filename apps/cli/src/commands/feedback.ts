import type { Spec } from './spec.js';

export const ROUTING_COMMANDS: Spec[] = [];
