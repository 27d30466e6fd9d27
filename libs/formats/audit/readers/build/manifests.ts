import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { parse, TomlError } from 'smol-toml';
import type { Passage } from '../../model/command.js';
import { lineCounter } from '../lines.js';
import { commandPassages } from '../prose.js';
import { quoted } from './templates.js';

/** npm and Composer run these as they install, and an editor as it opens a dev container. */
const UNASKED =
  /^(?:(?:pre|post)?(?:install|prepare)|prepublish|(?:pre|post)-(?:install|update|autoload)-\w+|\w+Command)$/;
const MAX_SOUGHT = 64;

const stringsIn = (node: Node | undefined): Node[] =>
  (node?.type === 'array' ? (node.children ?? []) : node ? [node] : []).filter(
    ({ type }) => type === 'string',
  );

const entriesOf = (node: Node | undefined) =>
  (node?.type === 'object' ? (node.children ?? []) : []).map(({ children = [] }) => ({
    name: String(children[0]?.value),
    value: children[1],
  }));

/** The scripts of `package.json`, `composer.json` and `deno.json`, and the commands of a dev container. */
export function* packagePassages(text: string, line: number): Generator<Passage> {
  const root = parseTree(text);
  if (!root) return;
  const linesBefore = lineCounter(text);
  const scripts = ['scripts', 'tasks'].flatMap((key) => entriesOf(findNodeAtLocation(root, [key])));
  const hooks = entriesOf(root).filter(({ name }) => name.endsWith('Command'));
  for (const { name, value } of [...scripts, ...hooks]) {
    const strings = stringsIn(value);
    const isWords = name.endsWith('Command') && value?.type === 'array';
    const commands = strings.map((each) => (isWords ? quoted(String(each.value)) : String(each.value)));
    yield* commandPassages({
      text: commands.join(isWords ? ' ' : '; '),
      line: line + linesBefore(value?.offset ?? 0),
      unasked: UNASKED.test(name),
    });
  }
}

/** The tasks that Poe, PDM, Hatch, Pixi and mise keep in `pyproject.toml` or a file of their own. */
export function* taskPassages(text: string, line: number): Generator<Passage> {
  const pending: [node: unknown, isTask: boolean][] = [];
  try {
    pending.push([parse(text), false]);
  } catch (error) {
    // No tool runs what it cannot parse, and the lines are still read one by one.
    if (!(error instanceof TomlError)) throw error;
  }
  const linesBefore = lineCounter(text);
  let sought = 0;
  for (const [node, isTask] of pending) {
    if (typeof node === 'string' && isTask) {
      const start = node.trimStart().slice(0, 24).split(/["\n]/, 1)[0] ?? '';
      const position = sought++ < MAX_SOUGHT ? text.indexOf(start) : 0;
      yield* commandPassages({ text: node.trimStart(), line: line + linesBefore(Math.max(position, 0)) });
    } else if (typeof node === 'object' && node !== null) {
      for (const [key, value] of Object.entries(node)) {
        // A project's own `scripts` name functions.
        if (!/^(?:project|poetry|help|description)$/.test(key))
          pending.push([value, isTask || /^(?:scripts|tasks)$/.test(key)]);
      }
    }
  }
}

/** A notebook's cells share their variables, so they are one script, with each cell on the line where it stands. */
export function* notebookPassages(text: string, line: number): Generator<Passage> {
  const root = parseTree(text);
  const linesBefore = lineCounter(text);
  const script: string[] = [];
  for (const cell of (root && findNodeAtLocation(root, ['cells'])?.children) ?? []) {
    if (findNodeAtLocation(cell, ['cell_type'])?.value !== 'code') continue;
    const parts = stringsIn(findNodeAtLocation(cell, ['source']));
    const code = parts.map(({ value }) => String(value)).join('');
    const first = linesBefore(parts[0]?.offset ?? 0);
    if (/^%%(?:script +)?(?:ba)?sh\b/.test(code)) {
      yield* commandPassages({ text: code.replace(/.*/, ''), line: line + first });
      continue;
    }
    while (script.length < first) script.push('');
    for (const each of code.split('\n')) script.push(withoutMagic(each));
  }
  yield { language: 'python', text: script.join('\n'), line };
}

/** `!command` runs in a shell, with the notebook's `{variables}` filled in. */
function withoutMagic(line: string): string {
  const [, before, command] = /^(\s*(?:\w+ *= *)?)(?:!|%(?=pip|conda))(.+)/.exec(line) ?? [];
  if (command === undefined) return line.replace(/^\s*%.*/, '');
  const template = command.replace(/(?<!\$)\{\w+\}|[{}]/g, (part) => (part.length > 1 ? part : part + part));
  return `${before}os.system(f${JSON.stringify(template)})`;
}
