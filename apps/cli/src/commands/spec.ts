import type { Option } from 'commander';
import type { Session } from '../session.js';

/** A command's body. Its input holds the operands and options under their camelCase names. */
export type Action = (session: Session, input: never) => Promise<void> | void;

interface Described {
  /** The name, then any operands: `inspect <key>`. */
  usage: string;
  summary: string;
  details?: string;
  aliases?: string[];
  /** Starts a section of its group's help. */
  heading?: string;
  /** Command lines, less the program's name. */
  examples: [string, ...string[]];
}

export interface CommandSpec extends Described {
  options?: Option[];
  /** Runs when its group is given no command. */
  isDefault?: boolean;
  /** Imports the body. Specs import nothing heavy themselves, which keeps `--help` quick. */
  load: () => Promise<Action>;
}

export interface GroupSpec extends Described {
  commands: Spec[];
}

export type Spec = CommandSpec | GroupSpec;
