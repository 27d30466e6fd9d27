import type { Spec } from './spec.js';

export const TUI_COMMANDS: Spec[] = [];
