import { destructiveCommands } from './destructive-commands.js';
import { exfiltration } from './exfiltration.js';
import { pathTraversal } from './path-traversal.js';
import { remoteExec } from './remote-exec.js';
import type { Rule } from './rule.js';
import { symlinkEscape } from './symlink-escape.js';

export const RULES: readonly Rule[] = [
  destructiveCommands,
  remoteExec,
  exfiltration,
  pathTraversal,
  symlinkEscape,
];
