import type { Option } from 'commander';

/** Imports the module that exports the actions. Specs import nothing heavy themselves, which keeps `--help` quick. */
export type Loader = () => Promise<object>;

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
  /** A command without one uses its group's. */
  load?: Loader;
}

interface CommandSpec extends Described {
  options?: Option[];
  /** What follows `--` is given as `command`, and not as more of its last operand, which must be a list. */
  takesCommand?: true;
  /** Runs when its group is given no command. */
  isDefault?: boolean;
}

export interface GroupSpec extends Described {
  commands: Spec[];
}

export type Spec = CommandSpec | GroupSpec;
