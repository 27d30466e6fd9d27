import { CONNECTABLE } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { choice, flag } from './values.js';

export const connect = {
  usage: 'connect [agent]',
  summary: 'Print the ways to connect an agent, or what to push to every machine',
  details: `The agent is one of ${CONNECTABLE.join(', ')}. Nothing that it prints holds a secret.`,
  options: [
    choice('--agent <name>', 'the same as the operand', CONNECTABLE),
    flag('--managed', 'print the settings that an administrator pushes to every machine'),
    flag('--lockdown', "with --managed: shut out the hooks, skills and marketplaces that are not the org's"),
    flag('--windows', 'with --managed: write paths and commands for Windows'),
  ],
  examples: ['connect claude-code', 'connect mcp --project web', 'connect codex --managed --lockdown'],
  load: () => import('../actions/connect.js'),
} as const satisfies Spec;
