import type { Spec } from './spec.js';

export const demand = {
  usage: 'demand',
  summary: 'Show what several people searched for, and no skill covers',
  details: 'It names nobody, and shows only words that several people wrote.',
  examples: ['demand', 'demand --project storefront --json'],
  load: () => import('../actions/demand.js'),
} as const satisfies Spec;
