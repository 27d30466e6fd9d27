import { isObject, parseJson, sha256 } from '#libs/shared/kernel';
import { contains, FormatError, listAt, valueAt, type Format, type Path, type Settings } from './format.js';
import { jsonFormat } from './json-format.js';
import { readSettingsText, unusable } from './settings-disk.js';
import { tomlFormat } from './toml-format.js';

const BOM = '\uFEFF';

/** A member at a path, or an item of the list at that path. */
export interface Entry {
  path: string[];
  value: unknown;
  isItem?: boolean;
}

interface Splice {
  start: number;
  end: number;
  text: string;
}

/** What it takes to undo the changes to one file. It holds no copy of the file, which may hold secrets. */
export interface FileRecord {
  path: string;
  existed: boolean;
  /** The digest of what was written. While the file still has it, `reverse` restores it to the byte. */
  written: string;
  reverse: Splice[];
  /** For a file that has been edited since. */
  added: Entry[];
  displaced: Entry[];
  /** The objects and lists that were made to hold what was added, innermost first. */
  containers: string[][];
}

/** The splice that turns one text into the other. */
function spliceFrom(from: string, to: string): Splice {
  const shorter = Math.min(from.length, to.length);
  let [start, tail] = [0, 0];
  while (start < shorter && from[start] === to[start]) start++;
  while (tail < shorter - start && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { start, end: from.length - tail, text: to.slice(start, to.length - tail) };
}

const isEmpty = (value: unknown) => typeof value === 'object' && !!value && Object.keys(value).length === 0;

/** An agent's settings file, changed in memory. It notes how each change is undone. */
export class SettingsFile {
  /** What is on disk. */
  readonly original: string | undefined;
  text: string | undefined;
  private readonly format: Format;
  private readonly blank: string;
  private parsed?: Settings;
  private changes!: Omit<FileRecord, 'path' | 'written'>;

  /** @param required what a new file must hold */
  constructor(
    readonly path: string,
    required: Settings = {},
  ) {
    const isToml = path.endsWith('.toml');
    this.format = isToml ? tomlFormat : jsonFormat;
    this.blank = isToml ? '' : `${JSON.stringify(required, null, 2)}\n`;
    this.text = this.original = readSettingsText(path);
    this.startRecording();
  }

  get settings(): Settings {
    return (this.parsed ??= this.naming(() => this.format.parse(this.body)));
  }

  get isChanged(): boolean {
    return this.text !== this.original;
  }

  /** Whether it does without comments and trailing commas. */
  get isPlainJson(): boolean {
    return parseJson(this.body) !== undefined;
  }

  get hasBom(): boolean {
    return !!this.text?.startsWith(BOM);
  }

  /** Undefined if nothing has changed since `startRecording`. */
  get record(): FileRecord | undefined {
    if (this.changes.reverse.length === 0) return undefined;
    return { path: this.path, written: sha256(this.text ?? ''), ...this.changes };
  }

  /** The present text becomes the one that an undo returns to. */
  startRecording(): void {
    this.changes = {
      existed: this.text !== undefined,
      reverse: [],
      added: [],
      displaced: [],
      containers: [],
    };
  }

  has({ path, value, isItem }: Entry): boolean {
    const candidates = isItem ? listAt(this.settings, path) : [valueAt(this.settings, path)];
    return candidates.some((candidate) => contains(candidate, value));
  }

  /** What the user has already stays theirs, and so outlives an undo. */
  ensure(entry: Entry): void {
    if (this.has(entry)) return;
    const { path, isItem } = entry;
    const present = valueAt(this.settings, path);
    if (!isItem && present !== undefined) this.displace(path, { path, value: present });
    const parents = path.map((_, depth) => path.slice(0, depth + 1)).slice(0, isItem ? undefined : -1);
    const missing = parents.filter((parent) => valueAt(this.settings, parent) === undefined);
    this.changes.containers.unshift(...missing.reverse());
    this.changes.added.push(entry);
    this.put(entry);
  }

  /** Removes what an undo puts back, as the given entry. */
  displace(path: Path, entry: Entry): void {
    this.changes.displaced.unshift(entry);
    this.remove(path);
  }

  put({ path, value, isItem }: Entry): void {
    this.edit((body) => this.format[isItem ? 'append' : 'add'](body, path, value));
  }

  remove(path: Path): void {
    if (valueAt(this.settings, path) !== undefined) this.edit((body) => this.format.remove(body, path));
  }

  /** `removeOwn` removes the entries that are known by their content, however they were edited. */
  takeBack(record: FileRecord | undefined, removeOwn: () => void): void {
    if (this.text === undefined) return;
    if (record?.written === sha256(this.text)) {
      const undo = (text: string, splice: Splice) =>
        text.slice(0, splice.start) + splice.text + text.slice(splice.end);
      this.replace(record.existed ? record.reverse.reduce(undo, this.text) : undefined);
      return;
    }
    removeOwn();
    if (record) this.takeBackEntries(record);
  }

  private takeBackEntries({ added, displaced, containers, existed }: FileRecord): void {
    for (const { path, value, isItem } of added.filter((entry) => this.has(entry))) {
      const index = listAt(this.settings, path).findLastIndex((item) => contains(item, value));
      this.remove(isItem ? [...path, index] : path);
    }
    for (const entry of displaced) {
      const isFree = entry.isItem ? !this.has(entry) : valueAt(this.settings, entry.path) === undefined;
      if (isFree) this.put(entry);
    }
    for (const path of containers) if (isEmpty(valueAt(this.settings, path))) this.remove(path);
    const bare = (text: string) => text.replace(/\s/g, '');
    if (!existed && bare(this.body) === bare(this.blank)) this.replace(undefined);
  }

  /** An empty file counts as a new one. */
  private get body(): string {
    const body = this.text?.replace(/^\uFEFF/, '') ?? '';
    return body.trim() ? body : this.blank;
  }

  private edit(change: (body: string) => string): void {
    const before = this.text ?? '';
    const after = (this.hasBom ? BOM : '') + this.naming(() => change(this.body));
    this.changes.reverse.unshift(spliceFrom(after, before));
    this.replace(after);
  }

  private replace(text: string | undefined): void {
    this.text = text;
    this.parsed = undefined;
  }

  private naming<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      throw unusable(error.line ? `${this.path}, line ${error.line},` : this.path, error.message);
    }
  }
}

/** One spelling for settings that differ only in the order of their members and items. */
export function unordered(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(unordered).sort().join()}]`;
  if (!isObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const members = Object.entries(value).map(([key, member]) => `${unordered(key)}:${unordered(member)}`);
  return `{${members.sort().join()}}`;
}
