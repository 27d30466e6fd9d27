import { InvalidArgumentError } from 'commander';
import { DEVICE_AGENTS, type DeviceAgent } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { flag, parsed, yes } from './values.js';

function addAgent(name: string, earlier: DeviceAgent[] = []): DeviceAgent[] {
  const agent = DEVICE_AGENTS.find((known) => known === name);
  if (!agent) throw new InvalidArgumentError(`Allowed choices are ${DEVICE_AGENTS.join(', ')}.`);
  return [...new Set([...earlier, agent])];
}

export const setup = {
  usage: 'setup [url]',
  summary: "Connect this machine's agents, as you",
  details:
    'It signs you in through the browser, or with SKILLHIVE_TOKEN, and gives Claude Code, Codex and Cursor ' +
    'your skills, the MCP server and hooks. It says first what it will change and what will be reported. ' +
    "Without a URL, it repairs this machine's set-up.",
  options: [
    parsed(
      '--agent <name>',
      `one of ${DEVICE_AGENTS.join(', ')}; may be repeated (default: those that are installed)`,
      addAgent,
    ),
    flag('--shared', 'let the whole org read your prompts, answers and the commands that worked'),
    flag('--switch', 'replace a set-up or a synced folder of another server, org or person'),
    flag('--undo', 'take it all back; with --agent, for that agent').conflicts(['shared', 'switch']),
    flag('--dry-run', 'print the plan, and change nothing'),
    yes(),
  ],
  examples: [
    'setup https://skills.example.com',
    'setup https://skills.example.com --agent codex --dry-run',
    'setup --undo',
  ],
  load: () => import('../actions/setup.js'),
} as const satisfies Spec;

/** The one-file client's, which has no server to examine. */
export const laptopDoctor = {
  usage: 'doctor',
  summary: "Check each link between this machine's agents and the server",
  details: 'It says how to mend each fault, changes nothing, and exits 1 if a check fails.',
  examples: ['doctor', 'doctor --json'],
  load: () => import('../actions/laptop-doctor.js'),
} as const satisfies Spec;
