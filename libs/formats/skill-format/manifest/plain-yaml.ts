import { fieldId, FLAG_FIELDS, PROSE_FIELDS, scalarValue } from './values.js';

const FIELD = /^([a-z][\w-]{0,63}):(?: (.+))?$/i;
const ITEM = /^- (.+)$/;
const VERSION = /^\d+\.\d+\.\d+$/;
/** Control characters, invisible ones and unusual spaces, which call for advice. */
const UNUSUAL = /[^\n -~](?<=[\p{C}\p{Z}])/u;
const QUOTED = /^(?:"[^"\\]*"|'[^']*')$/;
/** Only a letter is sure to open no other construct, and no number. */
const WORDS = /^[a-z](?!.*(?:: | #|[: ]$))/i;
const KEYWORD = /^(?:null|true|false|yes|no|on|off)$/i;

/**
 * Reads the usual frontmatter, whose fields are texts on one line or plain lists or maps of them, many times
 * faster than the parser. Undefined for anything else.
 */
export function readPlainYaml(source: string): Record<string, unknown> | undefined {
  if (UNUSUAL.test(source)) return undefined;
  const fields = source.replace(/\n$/, '').split(/\n(?! )/);
  return mapOf(
    fields.map((written) => {
      const [first = '', ...below] = written.split('\n');
      const [, key, value] = FIELD.exec(first) ?? [];
      if (key === undefined) return [];
      const field = fieldId(key);
      if (below.length === 0) return [key, scalarOf(field, value)];
      const isCollection = value === undefined && !PROSE_FIELDS.has(field) && !FLAG_FIELDS.has(field);
      return [key, isCollection ? collectionOf(field, below) : undefined];
    }),
  );
}

function collectionOf(field: string, indented: string[]): unknown {
  const indent = /^ +/.exec(indented[0] ?? '')?.[0] ?? '';
  const lines = indented.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : ''));
  const items = lines.map((line) => scalarOf(field, ITEM.exec(line)?.[1]));
  if (!items.includes(undefined)) return items;
  return mapOf(
    lines.map((line) => {
      const [, key, value] = FIELD.exec(line) ?? [];
      return [key, scalarOf(field, value)];
    }),
  );
}

/** Undefined if an entry was not read, or a key is repeated. */
function mapOf(entries: [key?: string | undefined, value?: unknown][]): Record<string, unknown> | undefined {
  const map = new Map<string, unknown>();
  for (const [key, value] of entries) {
    if (key === undefined || value === undefined || map.has(key)) return undefined;
    map.set(key, value);
  }
  return Object.fromEntries(map);
}

function scalarOf(field: string, written = ''): unknown {
  if (QUOTED.test(written)) return written.slice(1, -1);
  if (written === 'true' || written === 'false') return scalarValue(field, written === 'true', written);
  return (WORDS.test(written) && !KEYWORD.test(written)) || VERSION.test(written) ? written : undefined;
}
