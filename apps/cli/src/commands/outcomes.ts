import type { Spec } from './spec.js';

export const OUTCOMES: Spec[] = [];
