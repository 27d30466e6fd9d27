import type { ScriptLanguage } from '../model/command.js';
import type { Call, Machine } from '../model/machine.js';
import { isOnlyGaps, NOTHING, type Value } from '../model/value.js';
import { emulate } from '../programs/invoke.js';
import type { Term } from './term.js';

/** A call in a script. */
export interface Site {
  /** The last two dotted names of the function. */
  name: string;
  receiver: Term;
  args: Term[];
  /** The start of the arguments as written, for flags and constants. */
  source: string;
  language: ScriptLanguage;
  machine: Machine;
}

/** Undefined leaves the call to the next entry that matches its name. */
export type Meaning = (site: Site) => Term | undefined;
export type Meanings = [name: RegExp, Meaning][];

/** Matches a call by its last name or its last two. Each word is a pattern, whose dots are plain. */
export function called(words: string): RegExp {
  const names = words.trim().replaceAll('.', '\\.').split(/\s+/);
  return new RegExp(`(?:^|\\.)(?:${names.join('|')})$`);
}

export const command = ({ machine }: Site, ...words: (string | Value)[]): Value => emulate(machine, words);

export function asCall(program: string): Call {
  return { program, args: [], input: NOTHING };
}

/** The arguments, with each table of options replaced by its entries. */
export function optionsOf(args: readonly Term[]): Term[] {
  return args.flatMap((arg) =>
    arg.key === undefined && arg.items && isOnlyGaps(arg.text) ? arg.items : [arg],
  );
}
