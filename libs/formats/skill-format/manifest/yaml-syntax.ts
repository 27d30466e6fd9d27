import { Composer, type CST, Lexer, type ParsedNode, Parser, visit } from 'yaml';
import { MAX_DEPTH, tooDeep } from './values.js';

export interface YamlSyntax {
  root: ParsedNode | null;
  error?: { offset: number; message: string };
  /** No error, and no `!word` that was dropped as a tag. */
  clean: boolean;
}

/** Parses without building values. An alias is an error unless its name is among `anchors`. */
export function parseSyntax(source: string, anchors: ReadonlySet<string>): YamlSyntax {
  // The library's check for duplicate keys is quadratic; building the values finds them instead.
  const composer = new Composer({ uniqueKeys: false, resolveKnownTags: false, schema: 'core' });
  const [document, second] = withoutStackTraces(() => {
    const documents = composer.compose(tokensOf(source), true, source.length);
    return [documents.next().value ?? undefined, documents.next().value ?? undefined];
  });
  let error = document?.errors.map(({ pos, message }) => ({ offset: pos[0], message }))[0];
  if (second) error ??= { offset: second.range[0], message: 'A second document starts here' };
  // Every alias starts with a star.
  visit(document && source.includes('*') ? document : null, {
    Alias(_, { source: name, range }) {
      if (!anchors.has(name)) error ??= { offset: range?.[0] ?? 0, message: 'An alias names no anchor' };
    },
  });
  const droppedTag = document?.warnings.some(({ code }) => code === 'TAG_RESOLVE_FAILED');
  return { root: document?.contents ?? null, error, clean: !error && !droppedTag };
}

export function anchorsIn(source: string): Set<string> {
  return new Set(source.match(/(?<=[\s[{,]&)[^\s[\]{},]+/g));
}

/** The library makes an Error for every fault; with thousands of faults their stacks take seconds. */
function withoutStackTraces<T>(work: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Stops at the depth limit, before the composer's recursion can reach it. */
function* tokensOf(source: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    yield* parser.next(lexeme);
    // The document and the scalar being read are on the stack too.
    if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep();
  }
  yield* parser.end();
}
