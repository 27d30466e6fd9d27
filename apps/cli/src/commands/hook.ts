import type { Spec } from './spec.js';
import { flag } from './values.js';

export const hook = {
  usage: 'hook',
  summary: "Report an agent's runs, and keep its skills current",
  details:
    '"skillhive setup" has agents run these. Each reads one event on standard input, puts it in a spool on this ' +
    'machine and exits with 0. Another process sends the runs.',
  examples: ['hook flush'],
  load: () => import('../actions/hook.js'),
  commands: [
    {
      usage: 'claude-code',
      summary: "Take one of Claude Code's events",
      examples: ['hook claude-code < event.json'],
    },
    { usage: 'codex', summary: "Take one of Codex's events", examples: ['hook codex < event.json'] },
    { usage: 'cursor', summary: "Take one of Cursor's events", examples: ['hook cursor < event.json'] },
    {
      usage: 'flush',
      summary: 'Deliver the waiting runs now, and sync the skills',
      details:
        'It waits for a sender that is at work. The exit code is 1 if a run still waits, or the sync failed.',
      options: [flag('--background', 'as hooks start it: print nothing, and keep the pause after a failure')],
      examples: ['hook flush', 'hook flush --json'],
    },
  ],
} as const satisfies Spec;
