// jsonc-parser's own `modify` reformats the lines around a change, so only its positions are used.
import {
  getNodeValue,
  parseTree,
  printParseErrorCode,
  stripComments,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { FormatError, lineEndOf, nested, type Format, type Path, type Settings } from './format.js';

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;
const endOf = ({ offset, length }: Node) => offset + length;

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new FormatError(`it is not valid JSON (${cause.toLowerCase()})`, lineAt(text, first.offset));
  }
  if (root?.type !== 'object') throw new FormatError('it must hold a JSON object', 1);
  return root;
}

/** Of two members with one name, agents read the last. */
function childOf({ type, children = [] }: Node, key: string | number): Node | undefined {
  if (type === 'array') return children[Number(key)];
  return children.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
}

function expect(text: string, node: Node, type: 'object' | 'array', path: Path): void {
  if (node.type === type) return;
  throw new FormatError(`"${path.join('.')}" must be an ${type}`, lineAt(text, node.offset));
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Where the first comma between two offsets is, outside comments. */
function commaBetween(text: string, start: number, end: number): number | undefined {
  const gap = text.slice(start, end);
  for (let at = gap.indexOf(','); at >= 0; at = gap.indexOf(',', at + 1))
    if (stripComments(gap.slice(0, at + 1)).includes(',')) return start + at;
  return undefined;
}

/** Adds a last child, laid out as its neighbours are. */
function insert(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const start = last ? endOf(last) : container.offset + 1;
  const gap = text.slice(start, close);
  const kept = gap.trimEnd();
  const hasTrailingComma = commaBetween(text, start, close) !== undefined;
  const [before, after] = hasTrailingComma ? ['', ','] : [last ? ',' : '', ''];
  const name = key === undefined ? '' : `${JSON.stringify(key)}: `;

  const eol = lineEndOf(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const scope = last ? container : container.parent;
  const isOneLine = !!scope && !text.slice(scope.offset, endOf(scope)).includes('\n');
  const indent = (last && indentAt(text, last.offset)) || outer + unit;
  const child = isOneLine
    ? `${last ? ' ' : ''}${name}${JSON.stringify(value)}`
    : `\n${name}${JSON.stringify(value, null, unit)}`.replaceAll('\n', eol + indent);
  const closing = last || isOneLine || gap.includes('\n') ? gap.slice(kept.length) : eol + outer;
  return text.slice(0, start) + before + kept + child + after + closing + text.slice(close);
}

function put(text: string, path: readonly string[], value: unknown, isItem: boolean): string {
  let node = treeOf(text);
  for (const [depth, key] of path.entries()) {
    expect(text, node, 'object', path.slice(0, depth));
    const child = childOf(node, key);
    if (!child) return insert(text, node, nested(path.slice(depth + 1), isItem ? [value] : value), key);
    node = child;
  }
  if (!isItem) throw new FormatError(`"${path.join('.')}" is there twice`, lineAt(text, node.offset));
  expect(text, node, 'array', path);
  return insert(text, node, value);
}

function remove(text: string, path: Path): string {
  const value = path.reduce<Node | undefined>((node, key) => node && childOf(node, key), treeOf(text));
  const node = value?.parent?.type === 'property' ? value.parent : value;
  const container = node?.parent;
  if (!node || !container?.children) return text;
  const index = container.children.indexOf(node);
  const [previous, next] = [container.children[index - 1], container.children[index + 1]];
  const close = endOf(container) - 1;
  const following = commaBetween(text, endOf(node), next?.offset ?? close);
  const comma = following ?? (previous && commaBetween(text, endOf(previous), node.offset));
  const without = (start: number, end: number) =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);

  const head = without(container.offset + 1, node.offset);
  const tail = without(endOf(node), close);
  // The line break stays if more follows on this line, which a comment above would otherwise swallow.
  const kept = /^[ \t]*\r?\n/.test(tail) ? head.trimEnd() : head.replace(/(?<![ \t])[ \t]+$/, '');
  const inner = kept + tail;
  return text.slice(0, container.offset + 1) + (inner.trim() && inner) + text.slice(close);
}

/** JSON, with the comments and trailing commas that editors allow. */
export const jsonFormat: Format = {
  parse: (text) => getNodeValue(treeOf(text)) as Settings,
  add: (text, path, value) => put(text, path, value, false),
  append: (text, path, value) => put(text, path, value, true),
  remove,
};
