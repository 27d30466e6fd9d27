import { whoami } from '../commands/access.js';
import { gitCredential, mcp } from '../commands/bridges.js';
import { sync } from '../commands/folders.js';
import { hook } from '../commands/hook.js';
import { rate } from '../commands/rate.js';
import { runs } from '../commands/runs.js';
import { laptopDoctor, setup } from '../commands/setup.js';
import type { Spec } from '../commands/spec.js';

/** What a developer's machine needs. The rest is for those who install the package. */
export const LAPTOP_GROUPS = {
  'For you': [setup, laptopDoctor, sync, rate, runs, whoami],
  'For your agents': [hook, mcp, gitCredential],
} satisfies Record<string, Spec[]>;

export const LAPTOP_HELP = {
  examples: ['setup https://skills.example.com', 'doctor', 'sync'],
  footer: `
This is the one-file client. To write, review and manage skills, use the console
or the whole CLI.`,
};
