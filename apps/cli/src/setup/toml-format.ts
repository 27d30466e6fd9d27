// smol-toml keeps no comments or positions. So the text is cut into statements, by what parses alone, and only
// whole statements are added or dropped. Each result is parsed again.
import { parse, stringify, TomlError } from 'smol-toml';
import { isObject } from '#libs/shared/kernel';
import { FormatError, lineEndOf, nested, valueAt, type Format, type Path, type Settings } from './format.js';

interface Statement {
  text: string;
  /** The longest path below which all of it lies. Blank lines and comments have none. */
  path?: string[];
}

function parseToml(text: string): Settings {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a secret.
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new FormatError(`it is not valid TOML (${cause})`, error.line);
  }
}

function tryParse(text: string): Settings | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

function onlyPathOf(value: unknown): string[] {
  const [member, other] = isObject(value) ? Object.entries(value) : [];
  return member && !other ? [member[0], ...onlyPathOf(member[1])] : [];
}

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let pending = '';
  for (const line of text.split(/(?<=\n)/)) {
    const canEnd = !pending || /[\]}]|"""|'''/.test(line);
    pending += line;
    const value = canEnd && tryParse(pending);
    if (!value) continue;
    const own = onlyPathOf(value);
    const isHeader = pending.trimStart().startsWith('[');
    if (isHeader) table = own;
    statements.push({
      text: pending,
      path: own.length === 0 ? undefined : isHeader ? own : [...table, ...own],
    });
    pending = '';
  }
  return statements;
}

const notATable = (path: Path) =>
  new FormatError(`"${path.slice(0, -1).join('.')}" must be written as a [table], and not in braces`);

function add(text: string, path: readonly string[], value: unknown): string {
  const eol = lineEndOf(text);
  const table = `${stringify(nested(path, value)).trim()}\n`.replaceAll('\n', eol);
  const result = text + (text && (text.endsWith('\n') ? eol : eol + eol)) + table;
  if (valueAt(tryParse(result), path) === undefined) throw notATable(path);
  return result;
}

function remove(text: string, path: Path): string {
  const kept: string[] = [];
  for (const statement of statementsOf(text)) {
    if (!path.every((key, depth) => statement.path?.[depth] === key)) kept.push(statement.text);
    else if (statement.text.trimStart().startsWith('[') && kept.at(-1)?.trim() === '') kept.pop();
  }
  const result = kept.join('');
  const settings = tryParse(result);
  if (!settings || valueAt(settings, path) !== undefined) throw notATable(path);
  return result;
}

/** It adds and removes tables, which is all that Codex's settings need. */
export const tomlFormat: Format = {
  parse: parseToml,
  add,
  append: (_text, path) => {
    throw new FormatError(`"${path.join('.')}" is a list, which cannot be added to`);
  },
  remove,
};
