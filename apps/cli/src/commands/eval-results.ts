import type { Spec } from './spec.js';
import { integer } from './values.js';

export const evalResults = {
  usage: 'eval-results <key>',
  summary: "List the recorded results of a skill's evals, newest first",
  options: [
    integer('--version <version>', "only those for this version's files"),
    integer('--id <id>', 'show this one in full').conflicts(['version']),
  ],
  examples: ['skill eval-results deploy', 'skill eval-results deploy --id 4 --json'],
  load: () => import('../actions/skill-eval-results.js'),
} as const satisfies Spec;
