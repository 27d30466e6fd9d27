import type { Spec } from './spec.js';

export const CURATION: Spec[] = [];
