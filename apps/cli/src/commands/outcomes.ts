import type { Spec } from './spec.js';
import { text, version } from './values.js';

const actions = () => import('../actions/skill-outcomes.js');

export const OUTCOMES = [
  {
    heading: 'Outcomes',
    usage: 'outcomes <key>',
    summary: "Show each version's loads, runs and success rate",
    details: 'A run counts for the versions that it names. Runs of unknown outcome stay outside the rate.',
    examples: ['skill outcomes deploy', 'skill outcomes deploy --project billing'],
    load: actions,
  },
  {
    usage: 'dismiss <key> [version]',
    summary: 'Keep a version that was flagged as a regression, in its runs or its evals',
    details: 'It leaves the review queue, and its files are not flagged for that again.',
    options: [version(), text('--reason <reason>', 'why, for the record')],
    examples: ['skill dismiss deploy 4 --reason "The staging cluster was down"'],
    load: actions,
  },
] as const satisfies Spec[];
