import { destructiveCommands } from './destructive-commands.js';
import { embeddedSecret } from './embedded-secret.js';
import { excessiveRights } from './excessive-rights.js';
import { exfiltration } from './exfiltration.js';
import { hiddenContent } from './hidden-content.js';
import { obfuscation } from './obfuscation.js';
import { pathTraversal } from './path-traversal.js';
import { persistence } from './persistence.js';
import { promptInjection } from './prompt-injection.js';
import { redirection } from './redirection.js';
import { remoteExec } from './remote-exec.js';
import type { Rule } from './rule.js';
import { symlinkEscape } from './symlink-escape.js';
import { unreadableContent } from './unreadable-content.js';

export const RULES: readonly Rule[] = [
  destructiveCommands,
  remoteExec,
  exfiltration,
  pathTraversal,
  symlinkEscape,
  promptInjection,
  hiddenContent,
  obfuscation,
  embeddedSecret,
  persistence,
  redirection,
  excessiveRights,
  unreadableContent,
];
