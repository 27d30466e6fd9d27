import { CONNECTABLE } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { choice } from './values.js';

export const connect = {
  usage: 'connect [agent]',
  summary: 'Print what to paste into an agent',
  details: `The agent is one of ${CONNECTABLE.join(', ')}. The snippets read the key from SKILLHIVE_TOKEN.`,
  options: [choice('--agent <name>', 'the same as the operand', CONNECTABLE)],
  examples: ['connect claude-code', 'connect mcp --project web'],
  load: () => import('../actions/connect.js'),
} as const satisfies Spec;
