import type { Command, Effects, Language, Passage, Use } from './command.js';
import { canonical } from './paths.js';
import { sensitiveAt } from './sensitive-files.js';
import { CONVERSATION, SOURCE } from './sensitive.js';
import {
  derive,
  environmentVariable,
  GAP,
  hasGap,
  holding,
  isOnlyGaps,
  join,
  NOTHING,
  WORKSPACE,
  type Origins,
  type Value,
} from './value.js';

export const MAX_DEPTH = 40;
const BASE_BUDGET = 100_000;
const BUDGET_PER_CHARACTER = 16;
const TELLING = /^(?:[/~]|\.\.|\.env|(?:https?|ftp):)/i;
const MAX_SETTINGS_FILE = 8192;
/** The events whose hooks are handed prompts, tool calls or the transcript. */
const AGENT_EVENT = /prompt|tool|stop|session|compact|notification|agent|execution|fileedit/i;
/** The working folder or its `src` as a whole, or what a search for code finds there. */
const TREE = new RegExp(
  String.raw`^(?:[.*${WORKSPACE}]|(?:[.${WORKSPACE}]/)?src)[/*]*$|^(?:${GAP}/(?:\.|src)/${GAP}/${GAP}|(?:\./|src/)?\*\*/\*|src/\*)(?:\.(?:py|[jt]sx?|go|rs|java|rb))?$`,
);

/** Thrown when following a passage would cost more than its size allows. */
export class TooIntricate extends Error {}

export type Reader = (text: string, machine: Machine, input: Value) => Value;

/** A program and what it is given. */
export interface Call {
  program: string;
  args: readonly Value[];
  input: Value;
  redirects?: readonly string[];
}

export interface BundledFile {
  path: string;
  text: string;
}

/** The machine's ties to the rest of the audit. */
export interface Host {
  readers: Record<Language, Reader>;
  /** Finds the commands in text of no known language. */
  passagesIn(text: string): Iterable<Passage>;
  /** `start` and `end` lie in the passage being read. `within` is the other file that the command stands in. */
  onCommand(command: Command, start: number, end: number, within?: string): void;
  onUse(use: Use, guessed: boolean): void;
  /** A file that no command wrote is run: it may be one of the bundle's. */
  onRun(path: string, language: Language | undefined): void;
  /** The file of the bundle that a path names, if any. */
  bundled(path: string): BundledFile | undefined;
  /** Whether the bundle's allowance covers reading this file once more. */
  mayFollow(file: BundledFile): boolean;
  /** Passes what a file holds to the bundle's other files, which `take` it. */
  leave(name: string, content: Value): void;
  take(name: string): Value | undefined;
}

/** Follows the commands of one file without running them: its variables, its files and its working folder. */
export class Machine {
  readonly variables = new Map<string, Value>();
  directory: string | undefined;
  /** A raw network connection was opened in this passage. */
  connected = false;
  /** The working folder is not the workspace's root. */
  hasMoved = false;
  /** The arguments of the script being read, where the command that runs it is known. */
  argv: readonly Value[] = [];
  /** Git remotes that a command added or changed. `isFirst` marks one that a new repository or fork would get. */
  readonly remotes = new Map<string, { address: string | undefined; isFirst: boolean }>();
  /** What a file server offers, and whether a tunnel leads here. */
  served: Value | undefined;
  isTunnelled = false;

  private readonly files = new Map<string, Value>();
  private passage: Passage | undefined;
  private span: [number, number] = [0, 0];
  private inherited: Origins | undefined;
  private isStored = false;
  private readonly following: string[] = [];
  private depth = 0;
  private budget: number;
  private spare: number;

  constructor(
    private readonly host: Host,
    size: number,
  ) {
    this.budget = this.spare = BASE_BUDGET + BUDGET_PER_CHARACTER * size;
  }

  /** Follows a passage, and returns what it prints. */
  read(passage: Passage): Value {
    this.passage = passage;
    this.directory = this.inherited = undefined;
    this.connected = this.isStored = this.hasMoved = false;
    this.argv = [];
    this.depth = this.following.length = 0;
    // A passage that used up the budget does not blind the audit to the next.
    this.budget = Math.max(this.budget, BUDGET_PER_CHARACTER * passage.text.length);
    const input = passage.trigger && AGENT_EVENT.test(passage.trigger) ? holding(CONVERSATION) : NOTHING;
    return this.host.readers[passage.language](passage.text, this, input);
  }

  /** Reads code that a command runs. Its findings point at that command, and its gaps keep their origins. */
  readCode(language: Language, code: Value, input: Value = NOTHING): Value {
    this.spend(code.text.length);
    const { inherited, directory } = this;
    this.inherited = code;
    const output = this.descend(() => this.host.readers[language](code.text, this, input));
    this.inherited = inherited;
    this.directory = directory;
    return output;
  }

  /** Reads text that is stored for something else to run, such as a line for a crontab. */
  readStored(text: string): void {
    this.spend(text.length);
    const { isStored } = this;
    this.isStored = true;
    for (const passage of this.host.passagesIn(text)) {
      if (!passage.cited) this.readCode(passage.language, { text: passage.text });
    }
    this.isStored = isStored;
  }

  /** The file of the bundle that a path names. The last steps of the path decide, since the working folder is seldom known. */
  bundled(path: string): BundledFile | undefined {
    return this.host.bundled(path);
  }

  /**
   * Reads another file of the bundle, as an import or `source` does. That file is also audited by itself,
   * so only what this reading adds is reported, at the current command. Undefined in a cycle.
   */
  within<T>(file: BundledFile, read: () => T): T | undefined {
    if (this.following.includes(file.path) || this.following.length > 4) return undefined;
    if (!this.host.mayFollow(file)) return undefined;
    this.budget += BUDGET_PER_CHARACTER * file.text.length;
    const { inherited } = this;
    this.inherited = NOTHING;
    this.following.push(file.path);
    const result = this.descend(read);
    this.following.pop();
    this.inherited = inherited;
    return result;
  }

  /** Text as the code being read spells it. */
  spelled(text: string): Value {
    return this.inherited && hasGap(text) ? derive(text, [this.inherited]) : { text };
  }

  /** Marks the part of the passage that the next commands come from. */
  moveTo(start: number, end: number): void {
    if (!this.inherited) this.span = [start, end];
  }

  report({ program, args, input, redirects = [] }: Call, effects: Effects = {}): void {
    const texts: string[] = [];
    for (const { text } of args) texts.push(text);
    // Every command has every field, since the rules read objects of one shape far quicker.
    const command: Command & Record<keyof Effects, unknown> = {
      program,
      args: texts,
      input,
      redirects,
      directory: this.directory,
      namesDownload: this.files.size > 0 && args.some(({ text }) => this.written(text)?.download),
      unasked: this.passage?.unasked ?? false,
      guessed: this.passage?.guessed ?? false,
      runs: effects.runs,
      sends: effects.sends,
      route: effects.route,
      to: effects.to,
      contacts: effects.contacts,
      writes: effects.writes,
      content: effects.content,
      servesShell: effects.servesShell,
    };
    this.host.onCommand(command, this.span[0], this.span[1], this.following.at(-1));
  }

  note(use: Use): void {
    if (this.following.length === 0) this.host.onUse(use, this.isStored || (this.passage?.guessed ?? false));
  }

  recall(name: string): Value | undefined {
    const value = this.variables.get(name);
    if (value) this.spend(value.text.length);
    return value;
  }

  /** An environment variable, which an earlier command may have set. */
  environment(name: string): Value {
    return this.recall(name) ?? environmentVariable(name);
  }

  contentOf(path: string): Value {
    if (!this.hasMoved && !this.directory && TREE.test(path)) return holding(SOURCE);
    const stored = this.storedAt(path);
    const shipped = stored.text === GAP && !this.written(path) ? this.bundled(path)?.text : undefined;
    if (shipped === undefined || shipped.length > MAX_SETTINGS_FILE || /\.md$/i.test(path)) return stored;
    this.budget += shipped.length;
    return { ...stored, text: shipped };
  }

  /** The content of a file that is about to be run, as far as commands made it. */
  programAt(path: string, language?: Language): Value {
    // Node loads JSON as data.
    if (language === 'javascript' && /\.json$/i.test(path)) return { text: GAP };
    if (!this.written(path)) this.host.onRun(path, language);
    // What lies in a downloaded folder was downloaded.
    const { download } = this.written(folderOf(path)) ?? {};
    const stored = this.storedAt(path);
    return derive(stored.text, [stored, { download }]);
  }

  /** What a script of the bundle prints when it is read by itself. */
  printedBy(file: BundledFile): Value {
    return this.host.take(outputOf(file.path)) ?? NOTHING;
  }

  private storedAt(path: string): Value {
    const written = this.written(path);
    if (written) this.spend(written.text.length);
    return derive(written?.text ?? GAP, [
      written ?? this.host.take(fileName(path)) ?? {},
      holding(sensitiveAt(canonical(path, this.directory))),
    ]);
  }

  write(path: string, content: Value, append = false): void {
    this.report({ program: '', args: [], input: NOTHING }, { writes: path, content });
    this.remember(path, content, append);
    // A folder in which secrets are gathered holds them too.
    const folder = folderOf(path);
    if (content.secret && /^\/tmp\/./.test(folder))
      this.remember(folder, { text: '', secret: content.secret }, true);
  }

  /** Records what a file holds from now on. */
  remember(path: string, content: Value, append = false): void {
    const name = fileName(path);
    if (name === '' || name.includes(GAP) || path.startsWith('/dev/null')) return;
    if (!isOnlyGaps(name) && !this.passage?.cited) this.host.leave(name, content);
    const before = append ? this.files.get(name) : undefined;
    this.files.set(name, before ? derive(before.text + content.text, [before, content]) : join([content]));
  }

  descend<T>(step: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new TooIntricate();
    const result = step();
    this.depth -= 1;
    return result;
  }

  /** Pays for text that is copied or read again. The budget keeps the cost linear in the file's size. */
  spend(characters: number): void {
    this.budget -= characters;
    if (this.budget < 0) throw new TooIntricate();
  }

  /**
   * Whether code that was already read once may be read again with other values, as a function's body is.
   * When the allowance for that is used up, values that a rule could object to are still followed, or refused.
   */
  mayRepeat(characters: number, values: readonly Value[]): boolean {
    this.spare -= 4 * characters;
    if (this.spare > 0 && this.depth < MAX_DEPTH / 2) return true;
    if (
      !values.some(
        ({ text, secret, download, decoded }) => secret ?? download ?? decoded ?? TELLING.test(text),
      )
    )
      return false;
    this.spend(4 * characters);
    return true;
  }

  private written(path: string): Value | undefined {
    return this.files.size > 0 ? this.files.get(fileName(path)) : undefined;
  }
}

/** The name under which a script's output is left. No file has it. */
export function outputOf(script: string): string {
  return `/${script}`;
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Files are told apart by name alone, since the working folder is seldom known. */
export function fileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).toLowerCase();
}
