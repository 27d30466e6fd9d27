import { AGENT_FOLDERS, type FolderAgent } from '../sync/agents.js';
import type { Spec } from './spec.js';
import { choice, flag, integer, required, text } from './values.js';

export const sync = {
  usage: 'sync',
  summary: "Keep an agent's skills folder equal to what is served",
  details:
    'It adds, updates and removes only the folders that it wrote. A local edit is kept and ' +
    'reported, with exit code 1. On a machine that is set up, and with no folder named, it does what the start ' +
    'of a session does: it syncs every agent, clears recalled copies and reports what is left.',
  options: [
    text('--dir <folder>', 'the folder that holds the skills').conflicts(['agent', 'user']),
    choice(
      '--agent <name>',
      "that agent's folder in this project",
      Object.keys(AGENT_FOLDERS) as FolderAgent[],
    ),
    flag('--user', "with --agent: its folder in your home, not the project's"),
    flag('--check', 'change nothing, and exit 1 if anything differs').conflicts(['watch', 'force']),
    flag('--watch', 'keep syncing, also through outages'),
    integer('--interval <seconds>', 'with --watch: the pause between syncs (default: 30)'),
    flag('--force', "discard local edits, and take the server's version"),
    flag('--switch', 'let the folder follow another server, org or scope than before'),
  ],
  examples: [
    'sync',
    'sync --agent claude-code',
    'sync --agent codex --user --watch --interval 60',
    'sync --dir ./skills --project web --check',
  ],
  load: () => import('../actions/sync.js'),
} as const satisfies Spec;

export const SKILL_EXPORT = [
  {
    usage: 'export [keys...]',
    summary: 'Write served skills as plain folders',
    details: 'The files are as they were uploaded. Without keys, it writes the selection.',
    options: [
      required(text('--dir <folder>', 'where the folders go (required)')),
      flag('--force', 'replace folders that exist and differ'),
      flag('--all', 'also those outside the selection'),
    ],
    examples: ['skill export --dir ./skills', 'skill export deploy triage --dir ./skills'],
    load: () => import('../actions/skill-export.js'),
  },
] as const satisfies Spec[];
