import type { Severity } from '#libs/shared/contracts';
import type { Command } from '../model/command.js';
import type { Page } from '../text/page.js';

export interface Objection {
  severity: Severity;
  /** The reason, then the fix. */
  message: string;
  /** It lapses where the command is only remarked on, since guides often name it as what not to do. */
  unlessCited?: boolean;
}

/** An objection to a place in a text. */
export interface Sighting extends Objection {
  at: number;
  /** All that the objection rests on. */
  match: string;
}

export interface Rule {
  id: string;
  /** One sentence that says what it finds. */
  description: string;
  /** Raise it with any change to the rule, so that stored audits are made again. */
  version: number;
  /** Its section of docs/reference/audit-rules.md, in Markdown. Each text goes on from its key. */
  manual: { blocks?: string; warns?: string; passes: string };
  /** The worst that the rule has to say about one command. `source` is how the file spells it. */
  judge?(command: Command, source?: string): Objection | undefined;
  /** Reads a file's text as an agent understands it, and the text that base64 or hex in it stands for. */
  read?(page: Page): Iterable<Sighting>;
  /** Reads a text file with its invisible characters in place. */
  readRaw?(page: Page): Iterable<Sighting>;
  /** Judges a file as a whole. */
  weigh?(path: string, bytes: Buffer, isText: boolean): Omit<Sighting, 'at'> | undefined;
}

export function block(message: string): Objection {
  return { severity: 'block', message };
}

export function warn(message: string): Objection {
  return { severity: 'warn', message };
}
