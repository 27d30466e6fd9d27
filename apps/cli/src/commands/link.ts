import type { CommandSpec, Spec } from './spec.js';

export const LINK_COMMANDS: Spec[] = [];
