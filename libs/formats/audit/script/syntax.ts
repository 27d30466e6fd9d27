import type { ScriptLanguage } from '../model/command.js';
import type { Machine } from '../model/machine.js';
import { hasMeaning } from './calls.js';
import { DIALECTS } from './dialects.js';
import { parse } from './grammars.js';
import { childIn, ROLES, type Node, type Tree } from './tree.js';

const PHP_TAG = '<?php ';
const CALL = /(?<![\w$.])(?:[\w$]{1,64} ?= ?(?:await )?)?([a-z_$][\w$.]{0,127}) ?\(/gi;
const CHAINED = /\.\w{1,64}\(?/y;
const MAX_CALL = 1000;
const MAX_LOOSE_PARTS = 2000;

/** The tree of a script, or of the fragment of one that starts at `offset`. */
export function treeOf(source: string, language: ScriptLanguage, offset = 0): Tree {
  const { grammar, respellings = [] } = DIALECTS[language];
  // To the grammar, what only a run would reveal is a name.
  let text = source.replace(/[\uE000-\uF8FF]/g, '_');
  for (const [pattern, replacement] of respellings) {
    text = text.replace(pattern, (whole, ...groups: unknown[]) =>
      replacement.replace(/\$(\d)/g, (_, n) => String(groups[Number(n) - 1])).padEnd(whole.length),
    );
  }
  return grammar === 'php' && !/^(?:#!.*\n)?\s*</.test(text)
    ? parse(PHP_TAG + text, grammar, offset - PHP_TAG.length)
    : parse(text, grammar, offset);
}

/**
 * A parser gets past a syntax error by dropping what does not fit, and may drop a call with it.
 * Each call that matters and is not in the tree is parsed on its own. The last comes first.
 */
export function lostCalls(source: string, tree: Tree, language: ScriptLanguage, machine: Machine): Node[] {
  if (!tree.hasError) return [];
  const isRead = positionsRead(source, tree);
  const lost: Node[] = [];
  let end = 0;
  for (const { 0: whole, 1: name = '', index } of source.matchAll(CALL)) {
    const bracket = index + whole.length - 1;
    if (index < end || isRead[bracket] || !hasMeaning(name.split('.').slice(-2).join('.'))) continue;
    end = endOfCall(source, bracket);
    machine.spend(4 * (end - index));
    lost.push({ ...treeOf(source.slice(index, end), language, index).root, start: index });
  }
  return lost.reverse();
}

/** Whether the parser gave up on a long stretch, as on brackets that never close, and left its parts side by side. */
export function isAbandoned(source: string, { root, hasError }: Tree, language: ScriptLanguage): boolean {
  // A borrowed grammar is expected to stumble.
  if (!hasError || DIALECTS[language].respellings) return false;
  const open = source.replace(/[^([{]+/g, '').length - source.replace(/[^)\]}]+/g, '').length;
  const isHeap = ({ type, children }: Node) => type === 'ERROR' && children.length > MAX_LOOSE_PARTS;
  return open > MAX_LOOSE_PARTS || root.children.some((top) => isHeap(top) || top.children.some(isHeap));
}

/** Marks strings, comments, and the brackets that open a call's arguments or a function's parameters. */
function positionsRead(source: string, { root, comments }: Tree): Uint8Array {
  const isRead = new Uint8Array(source.length);
  for (const { start, end } of comments) isRead.fill(1, start, end);
  const pending = [root];
  for (const node of pending) {
    const role = ROLES.get(node.type);
    if (role === 'string') {
      isRead.fill(1, node.start, node.end);
      continue;
    }
    const list =
      role === 'call' || role === 'function' ? childIn(node, 'arguments', 'parameters') : undefined;
    // With an error in the callee, the call may have gone to another name.
    if (list && !node.children.some(({ type }) => type === 'ERROR')) isRead[list.start] = 1;
    for (const child of node.children) pending.push(child);
  }
  return isRead;
}

/** Where the brackets of a call close, and those of the calls chained to it. */
function endOfCall(source: string, bracket: number): number {
  const limit = Math.min(source.length, bracket + MAX_CALL);
  let depth = 0;
  for (let at = bracket; at < limit; at++) {
    if (source[at] === '(') depth += 1;
    if (source[at] !== ')' || --depth > 0) continue;
    CHAINED.lastIndex = at + 1;
    const link = CHAINED.exec(source)?.[0] ?? '';
    if (!link.endsWith('(')) return at + 1 + link.length;
  }
  return limit;
}
