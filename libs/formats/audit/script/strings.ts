import { withEscapes } from '../model/decoding.js';
import { join, NOTHING, type Value } from '../model/value.js';
import { runCode } from '../programs/interpreters.js';
import { unescape } from '../programs/text.js';
import type { Scope } from './scopes.js';
import type { Script } from './script.js';
import { variableOfEnvironment, type Term } from './term.js';
import type { Node } from './tree.js';

const CONTENT = /(?:content|fragment|escape_sequence|^nowdoc_string|^ERROR)$/;
const DELIMITER = /_(?:start|end|quote)$|^string_literal_encoding$/;
const RAW = /^(?:[bf]?r[bf#]*["']|\$?@\$?")/i;

/** The text of a string, with the values of its placeholders. */
export function stringOf(script: Script, node: Node, scope: Scope): Term {
  const { source, machine } = script;
  if (node.type === 'simple_symbol') return { text: script.textOf(node).slice(1) };
  const opening = source.slice(node.start, node.start + 4);
  const isRaw = node.type === 'raw_string_literal' || (node.type !== 'bare_string' && RAW.test(opening));
  const pieces: Value[] = [];
  let spelling = node.type === 'verbatim_string_literal' ? source.slice(node.start + 2, node.end - 1) : '';
  const flush = () => {
    const pattern = opening.startsWith("'") ? undefined : script.dialect.placeholder;
    let from = 0;
    const add = (text: string) =>
      pieces.push(isRaw ? machine.spelled(text) : withEscapes(text, machine.spelled(unescape(text))));
    for (const { 0: whole, index, groups = {} } of pattern ? spelling.matchAll(pattern) : []) {
      add(spelling.slice(from, index));
      const { variable, name = '' } = groups;
      pieces.push(variable ? variableOfEnvironment(variable, machine) : script.variable(name, scope));
      from = index + whole.length;
    }
    add(spelling.slice(from));
    spelling = '';
  };
  for (const child of node.children) {
    if (CONTENT.test(child.type)) {
      spelling += script.textOf(child);
    } else if (!DELIMITER.test(child.type)) {
      flush();
      pieces.push(script.evaluate(child, scope));
    }
  }
  flush();
  return pieces.length === 1 && pieces[0] ? pieces[0] : join(pieces);
}

/** Backticks run their text in a shell. */
export function commandOutput(script: Script, node: Node, scope: Scope): Term {
  const code = stringOf(script, node, scope);
  script.pointAt(node);
  return runCode({ program: 'sh', args: [], input: NOTHING }, script.machine, 'shell', code);
}
