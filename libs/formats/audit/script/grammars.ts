import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { getOrInsert } from '#libs/shared/kernel';
import { TooIntricate } from '../model/machine.js';
import type { Grammar, Node, Tree } from './tree.js';

/** Node's types leave it out. */
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

// The runtime can only start asynchronously. After that, a grammar loads when it is first needed.
await Parser.init();

/** The parser reports after each hundred steps. Ordinary code takes about one step for each character. */
const REPORTS_PER_CHARACTER = 0.1;
const BASE_REPORTS = 200;
/** How often the parser may go over the whole text, and how much of it is handed over at a time. */
const MAX_READINGS = 100;
const CHUNK = 1024;
/** These are read from the source, so what lies inside them is not needed. */
const LEAF =
  /^(?:(?:property_|field_)?identifier|string_(?:content|start|end)|variable_name|regex|type|type_annotation|type_arguments|type_parameters)$/;

interface Loaded {
  parser: Parser;
  /** By id. Keywords and signs have none. */
  types: (string | undefined)[];
  isLeaf: boolean[];
  fields: (string | null)[];
}

const loaded = new Map<Grammar, Loaded>();

function load(grammar: Grammar): Loaded {
  const path = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
  );
  const language = Language.loadSync(new WebAssembly.Module(readFileSync(path)));
  const types = Array.from(language.types, (type, id) => (language.nodeTypeIsNamed(id) ? type : undefined));
  return {
    parser: new Parser().setLanguage(language),
    types,
    isLeaf: types.map((type) => LEAF.test(type ?? '')),
    fields: language.fields,
  };
}

/**
 * The syntax tree of any text, as plain objects whose positions count from `offset`.
 * Steps are counted, not timed, so that every machine agrees.
 */
export function parse(text: string, grammar: Grammar, offset = 0): Tree {
  const language = getOrInsert(loaded, grammar, () => load(grammar));
  let reports = BASE_REPORTS + REPORTS_PER_CHARACTER * text.length;
  // A grammar's scanner may look far ahead at every token, which no step counts.
  let reads = BASE_REPORTS + (MAX_READINGS * text.length) / CHUNK;
  const read = (index: number) => (--reads < 0 ? '' : text.slice(index, index + CHUNK));
  const tree = language.parser.parse(read, null, { progressCallback: () => --reports < 0 });
  if (!tree || reads < 0) {
    tree?.delete();
    // Otherwise the next parse would resume this one.
    language.parser.reset();
    throw new TooIntricate();
  }
  const cursor = tree.walk();
  const comments: Node[] = [];
  try {
    return { root: copy(cursor, language, comments, offset), comments, hasError: tree.rootNode.hasError };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

const ERROR_ID = 0xffff;

/** Walks without recursion, since a tree may be as deep as its text is long. */
function copy(cursor: TreeCursor, { types, isLeaf, fields }: Loaded, comments: Node[], offset: number): Node {
  const top: Node = { type: 'program', field: '', start: 0, end: cursor.endIndex + offset, children: [] };
  const parents: Node[] = [];
  const heredocs: Node[] = [];
  let opened = 0;
  for (let parent = top; ;) {
    const id = cursor.nodeTypeId;
    const type = id === ERROR_ID ? 'ERROR' : types[id];
    if (type !== undefined) {
      const field = fields[cursor.currentFieldId] ?? '';
      const node: Node = {
        type,
        field,
        start: cursor.startIndex + offset,
        end: cursor.endIndex + offset,
        children: [],
      };
      // Ruby's grammar puts the text of a heredoc after the statement that uses it.
      if (type === 'heredoc_beginning') heredocs.push(node);
      const owner = type === 'heredoc_body' && opened < heredocs.length ? heredocs[opened++] : parent;
      (type.endsWith('comment') ? comments : owner?.children)?.push(node);
      if (!isLeaf[id] && cursor.gotoFirstChild()) {
        parents.push(parent);
        parent = node;
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      if (!cursor.gotoParent()) return top;
      parent = parents.pop() ?? top;
    }
  }
}
