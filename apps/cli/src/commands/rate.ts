import type { Spec } from './spec.js';
import { text } from './values.js';

export const rate = {
  usage: 'rate <rating>',
  summary: "Say how your agent's last turn went: good, bad or partial",
  details:
    'It rates your last turn in this repository, or else on this machine. "success" and "failure" are the same as ' +
    '"good" and "bad". Your word outweighs all other evidence, and your latest counts. On a machine that is set up ' +
    'it works offline too. Inside an agent, type /rate good, or $rate good in Codex.',
  options: [text('--run <id>', 'rate this run of yours instead')],
  examples: ['rate good', 'rate bad --run build-812'],
  load: () => import('../actions/rate.js'),
} as const satisfies Spec;
