import type { Severity } from '#libs/contracts';
import type { Command } from '../model/command.js';

export interface Objection {
  severity: Severity;
  /** The reason, then the mend. */
  message: string;
}

export interface Rule {
  id: string;
  /** One sentence that says what it finds. */
  description: string;
  /** Raise it with any change to the rule, so that stored audits are made again. */
  version: number;
  /** The worst that the rule has to say about one command. */
  judge(command: Command): Objection | undefined;
}

export function block(message: string): Objection {
  return { severity: 'block', message };
}

export function warn(message: string): Objection {
  return { severity: 'warn', message };
}
