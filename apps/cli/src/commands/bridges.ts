import { DEVICE_AGENTS } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { choice } from './values.js';

export const mcp = {
  usage: 'mcp',
  summary: "Be an agent's MCP server on standard input and output, as this device",
  details: '"setup" has the agents start it, so that their settings hold no secret.',
  options: [choice('--agent <name>', 'the agent that started it', DEVICE_AGENTS)],
  examples: ['mcp --agent claude-code'],
  load: () => import('../actions/mcp.js'),
} as const satisfies Spec;

export const gitCredential = {
  usage: 'git-credential <operation>',
  summary: "Be git's credential helper for the marketplace, as this device",
  details: "It answers only for the device's own server, and stores nothing.",
  examples: ['git-credential get'],
  load: () => import('../actions/git-credential.js'),
} as const satisfies Spec;
