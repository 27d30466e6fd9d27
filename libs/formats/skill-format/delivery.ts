import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'yaml';
import { isObject, oneLine, truncate } from '#libs/shared/kernel';
import { parseSkillText, type SkillDocument } from './manifest/document.js';
import { readManifest } from './manifest/manifest.js';
import { fieldId } from './manifest/values.js';
import { decodeKeepingLineEnds, withLineFeeds, type Encoded } from './text.js';

/** Clients skip a skill whose description is longer, counted in UTF-16 units. */
const MAX_DELIVERED_DESCRIPTION = 1024;

/** Clients read these keys in lower case alone. */
const CLIENT_KEYS = new Set([
  ...['name', 'description', 'when_to_use', 'argument-hint', 'arguments', 'allowed-tools', 'paths', 'hooks'],
  ...['disable-model-invocation', 'user-invocable', 'model', 'agent', 'effort', 'context', 'shell'],
  ...['license', 'compatibility', 'metadata'],
]);

/** Some clients' parsers refuse these, and others take some of them for line ends. */
const NEEDS_ESCAPE = /(?![\t\n\r])[\p{Cc}\u2028\u2029]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

type Field = [key: string, value: unknown];

/** The fields as clients know them. A flag restricts, so it must arrive as it was read here, however it is spelled. */
function clientFields(
  document: SkillDocument,
  { disableModelInvocation, userInvocable }: ReturnType<typeof readManifest>,
): Field[] {
  const flags = new Map<string, [string, boolean]>([
    ['disable_model_invocation', ['disable-model-invocation', disableModelInvocation]],
    ['user_invocable', ['user-invocable', userInvocable]],
  ]);
  // A client with a typed parser skips a skill whose `metadata` is no map.
  const fields = Object.entries(document.frontmatter).filter(
    ([key, value]) => fieldId(key) !== 'metadata' || value === null || isObject(value),
  );
  return fields.map(([key, value]) => {
    const flag = flags.get(fieldId(key));
    return flag ?? [CLIENT_KEYS.has(key.toLowerCase()) ? key.toLowerCase() : key, value];
  });
}

/** What stands in for a missing description. */
export function firstLineOf(body: string): string {
  const line = /[^\s#].*/.exec(body)?.[0] ?? '';
  return truncate(oneLine(line), 200);
}

/** The description that clients get: never empty, and never too long for them. */
export function deliveredDescription(name: string, description: string, body: string): string {
  const text = description || firstLineOf(body) || name;
  if (text.length <= MAX_DELIVERED_DESCRIPTION) return text;
  return `${text.slice(0, MAX_DELIVERED_DESCRIPTION - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Up to the end of the line that closes the frontmatter, whatever the line ends. */
function headOf(text: string, { bodyLine }: SkillDocument): string {
  const lineEnd = /\r\n?|\n/g;
  let end = 0;
  for (let line = 1; line < bodyLine; line++) end = lineEnd.test(text) ? lineEnd.lastIndex : text.length;
  return text.slice(0, end);
}

/** Judged by a strict parser, as the clients use one. */
function suitsClients(head: string, name: string, document: SkillDocument, known: Field[]): boolean {
  if (document.frontmatter.name !== name) return false;
  const source = /^---\r?\n(.*\n)---(\r?\n)?$/s.exec(head)?.[1];
  if (!document.strictYaml || source === undefined || source.search(NEEDS_ESCAPE) >= 0) return false;
  if (!isDeepStrictEqual(known, Object.entries(document.frontmatter))) return false;
  try {
    const fields = parse(source, { logLevel: 'error' }) as Record<string, unknown>;
    const { description } = fields;
    const fits =
      typeof description === 'string' &&
      !!description.trim() &&
      description.length <= MAX_DELIVERED_DESCRIPTION;
    return fits && fields.name === name;
  } catch {
    return false;
  }
}

function rewriteHead(name: string, description: string, known: Field[]): string {
  const others = known.filter(([key]) => key !== 'name' && key !== 'description');
  const fields = new Map([['name', name], ['description', description], ...others]);
  // Without block scalars, no line of a value can pass for the closing fence.
  const options = {
    compat: 'yaml-1.1',
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
  } as const;
  const plain = stringify(fields, options);
  if (plain.search(NEEDS_ESCAPE) < 0) return `---\n${plain}---\n`;
  const quoted = stringify(fields, { ...options, defaultStringType: 'QUOTE_DOUBLE' });
  return `---\n${quoted.replace(NEEDS_ESCAPE, escaped)}---\n`;
}

/** What takes the place of the first `length` characters of a SKILL.md. Without a `head`, nothing does. */
export interface HeadChange {
  length: number;
  head?: string;
}

const LETTER = String.raw`[!"$-9;-~À-ſ–—‘’“”]`;
/** Two or more words that YAML can take for nothing but text, and writes back as they are. */
const WORDS = `[A-Za-z]${LETTER}*(?: ${LETTER}+)+`;
const PLAIN_HEAD = new RegExp(
  `^---\n(?:name: ([a-z0-9-]+)\n)?(description: (${WORDS})\n(?:license: ${WORDS}\n)?---\n)`,
);
/** No version of YAML reads it as a number, a flag or null. */
const PLAIN_NAME = /^(?!e-?\d+$)[a-z][a-z0-9-]{5,}$/;
const PLAIN_HEAD_LENGTH = 2048;

/** For the commonest frontmatter, what parsing it gives. Parsing is most of the cost of a cold library. */
function plainHeadChange(name: string, text: string): HeadChange | undefined {
  const [head, given, rest, description] = PLAIN_HEAD.exec(text.slice(0, PLAIN_HEAD_LENGTH)) ?? [];
  if (!head || !description || description.length > MAX_DELIVERED_DESCRIPTION || !PLAIN_NAME.test(name))
    return undefined;
  if (given === name) return { length: 0 };
  return { length: head.length, head: Buffer.from(`---\nname: ${name}\n${rest}`).toString() };
}

/** The costly part of `deliveredSkillFile`, which is small enough to be kept. */
export function headChangeOf(name: string, file: Encoded): HeadChange {
  const text = decodeKeepingLineEnds(file);
  return plainHeadChange(name, text) ?? parsedHeadChange(name, text);
}

export function parsedHeadChange(name: string, text: string): HeadChange {
  const document = parseSkillText(withLineFeeds(text));
  const manifest = readManifest(document);
  const known = clientFields(document, manifest);
  const head = headOf(text, document);
  if (suitsClients(head, name, document, known)) return { length: 0 };
  const description = deliveredDescription(name, manifest.description, document.body);
  // A copy, as a string that was built from substrings would keep the whole text in memory.
  return { length: head.length, head: Buffer.from(rewriteHead(name, description, known)).toString() };
}

/**
 * SKILL.md as agents' clients require it: UTF-8 without a BOM, in strict YAML, with `name` equal to its
 * folder. A file that is so already comes back as it is. In any other, only the encoding and the
 * frontmatter change, the same way each time.
 */
export function deliveredSkillFile(
  name: string,
  file: Encoded,
  { length, head = '' } = headChangeOf(name, file),
): Uint8Array {
  return Buffer.from(head + decodeKeepingLineEnds(file).slice(length));
}
