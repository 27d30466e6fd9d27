import type { Spec } from './spec.js';

export const DRAFTS: Spec[] = [];
