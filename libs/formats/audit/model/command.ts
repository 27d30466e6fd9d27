import type { Value } from './value.js';

/** The languages that are read from a syntax tree. Kotlin is read as Groovy. */
export type ScriptLanguage =
  | 'python'
  | 'javascript'
  | 'typescript'
  | 'ruby'
  | 'go'
  | 'php'
  | 'rust'
  | 'java'
  | 'csharp'
  | 'perl'
  | 'lua'
  | 'r'
  | 'swift'
  | 'groovy';
export type Language = 'shell' | 'powershell' | ScriptLanguage;

/** A stretch of a file that may hold commands. */
export interface Passage {
  language: Language;
  text: string;
  /** The line of the file on which it starts. */
  line: number;
  /** It runs when the skill loads or an event fires, with nobody deciding. */
  unasked?: boolean;
  /** The event on which it runs unasked. */
  trigger?: string;
  /** It is a remark about a command: a code comment, or an example of what not to run. */
  cited?: boolean;
  /** Nothing says that it is code, so its first word may be no program. */
  guessed?: boolean;
  /** It repeats one line of a script, and is read only if no command was found on that line. */
  spare?: boolean;
  /** It stands for a request that the client makes itself, so it starts no program. */
  isRequest?: boolean;
  /** The words to show in a finding, where `text` is their translation. */
  shown?: string;
}

/** A name that code uses: a program that it starts, a function that it defines, a variable that it reads or sets. */
export interface Use {
  kind: 'program' | 'function' | 'read' | 'set';
  name: string;
  args?: readonly Value[];
}

/**
 * How data leaves: in a `request` or on a connection, as a `copy` over SSH, into a bucket or another `store`, by `mail`,
 * in the `lookup` of a name, to the `public`, or through a `tool` that is not known but is given an address.
 */
export type Route = 'request' | 'copy' | 'store' | 'mail' | 'lookup' | 'public' | 'tool';

/** What a program does with data, beyond what its arguments say. */
export interface Effects {
  /** Code that it executes. */
  runs?: Value;
  /** Data that it hands to the network. */
  sends?: Value;
  /** How `sends` leaves. A `request` unless stated. */
  route?: Route;
  /** Where `sends` goes, if not to all of `contacts`. */
  to?: readonly string[];
  /** The addresses that it connects to. */
  contacts?: readonly string[];
  /** The file that it writes to. */
  writes?: string;
  /** What it writes there. */
  content?: Value;
  /** It joins a shell to a network connection. */
  servesShell?: boolean;
}

/**
 * One act, in the terms of a Unix command whatever the language: `shutil.rmtree(x)` and
 * `Remove-Item -Recurse x` are both `rm -r x`. Quotes, variables and wrappers such as `sudo` are resolved.
 */
export interface Command extends Effects {
  /** In lower case, without its folder or `.exe`. */
  program: string;
  args: readonly string[];
  /** What it reads from its standard input. */
  input: Value;
  /** The files of its redirections. */
  redirects: readonly string[];
  /** The working folder, where an earlier `cd` made it known. */
  directory: string | undefined;
  /** One of its arguments names a file that was downloaded. */
  namesDownload: boolean;
  unasked: boolean;
  guessed: boolean;
}

/** For what several rules ask about each command in turn. */
export function oncePerCommand<Result>(read: (command: Command) => Result): (command: Command) => Result {
  let last: { command: Command; result: Result } | undefined;
  return (command) => {
    if (last?.command !== command) last = { command, result: read(command) };
    return last.result;
  };
}
