import { parseJson, quote } from '#libs/shared/kernel';
import { splitOutsideBrackets } from './split.js';
import { fieldId, FLAG_FIELDS, isDispensable, isKnownField, PROSE_FIELDS } from './values.js';
import { blockScalarTracker, indentOf } from './yaml-lines.js';
import { anchorsIn, parseSyntax } from './yaml-syntax.js';

/** Strict YAML with the same line numbers, and what was changed on which line, counted from 0. */
export interface Fixed {
  source: string;
  notes: { line: number; note: string }[];
}

/** Indentation and list dashes, then a key if there is one, then the value. */
const ENTRY = /^( *(?:- +)*)(?:([\p{L}\p{N}_.-]+|"[^"]*"|'[^']*')[ \t]*:(?:[ \t]+|$))?(.*)$/su;
const COLOUR_CODE = /\p{Cc}(?<!\t)\[[\d;]*m/gu;
const PLAIN = /^[ -~]*$/;
const GLUED_KEY = /^([a-z][\w-]*)(?::(?=[^\s/])|\uff1a)/i;
const BLOCK_HEADER = /^[|>][1-9+-]{0,2}(\s+#|$)/;

/** Fixes the spacing and invisible characters that YAML either rejects or quietly takes for part of a key. */
export function fixSpacing(source: string): Fixed {
  const inBlockScalar = blockScalarTracker();
  const notes: Fixed['notes'] = [];
  const lines = source.split('\n').map((written, line) => {
    const text = written.replace(COLOUR_CODE, '');
    if (text !== written) notes.push({ line, note: 'Remove the terminal colour codes' });
    const isContent = inBlockScalar(text);
    if (isContent && text.startsWith(' ')) return text;
    const indented = text.replace(/^[\t\p{Zs}]+/u, (indent) => plainSpaces(indent.replaceAll('\t', '    ')));
    const fixed = isContent ? indented : withPlainSeparators(indented);
    if (fixed !== text && text.trim()) {
      notes.push({ line, note: 'Use plain spaces to indent, and a plain ": " after a key' });
    }
    return fixed;
  });
  return { source: lines.join('\n'), notes };
}

function withPlainSeparators(line: string): string {
  if (PLAIN.test(line)) return line.replace(GLUED_KEY, '$1: ');
  return line
    .replace(/^[ \w\p{Cf}-]+:/u, (key) => key.replace(/\p{Cf}/gu, ''))
    .replace(GLUED_KEY, '$1: ')
    .replace(/^ *(?:-\p{Zs}+)*(?:[\w.-]+\p{Zs}*:\p{Zs}*)?/u, plainSpaces);
}

function plainSpaces(text: string): string {
  return text.replace(/\p{Zs}/gu, ' ');
}

/** Quotes each value that is not valid YAML but has one plain reading. Leaves the others to fail. */
function fixValues(source: string, anchors: ReadonlySet<string>): Fixed {
  const lines = source.split('\n');
  const notes: Fixed['notes'] = [];
  for (let line = 0; line < lines.length; line++) {
    const written = lines[line] ?? '';
    const [, lead = '', key, rest = ''] = ENTRY.exec(written) ?? [];
    const isProse = key !== undefined && PROSE_FIELDS.has(fieldId(key));
    const opensCollection = !isProse && /^(&\S+(\s+|$))?(#|$)/.test(rest);
    if ((key === undefined && !lead.includes('-')) || opensCollection) continue;

    const more = continuation(lines, line, key === undefined ? lead.lastIndexOf('-') : lead.length);
    const entry = [`key: ${rest}`, ...more].join('\n');
    const isValid = BLOCK_HEADER.test(rest.trim()) || parseSyntax(entry, anchors).clean;
    const strict = isValid ? undefined : plainReading([rest, ...more], isProse);
    if (strict !== undefined) {
      lines[line] = `${lead}${key === undefined ? '' : `${key}: `}${strict}`;
      lines.fill('', line + 1, line + 1 + more.length);
      const subject = key === undefined ? 'This list item' : `The value of ${quote(key)}`;
      notes.push({
        line,
        note: `${subject} is not strict YAML and was read as written. Put its text in quotes`,
      });
    }
    line += more.length;
  }
  return { source: lines.join('\n'), notes };
}

/** Fixes each top-level field by itself. One that stays invalid becomes, where that is safe, the text that was written. */
export function fixFields(source: string): Fixed {
  const anchors = anchorsIn(source);
  const notes: Fixed['notes'] = [];
  let firstLine = 0;
  const fields = source.split(/\n(?=[\w.-]+:(?:\s|$))/).map((written) => {
    const quoted = fixValues(written, anchors);
    const fixed = (parseSyntax(quoted.source, anchors).error && asText(written)) ?? quoted;
    for (const { line, note } of fixed.notes) notes.push({ line: firstLine + line, note });
    firstLine += written.split('\n').length;
    return fixed.source;
  });
  return { source: fields.join('\n'), notes };
}

function asText(written: string): Fixed | undefined {
  const [, key, value = ''] = /^([\w.-]+):(.*)/s.exec(written) ?? [];
  if (key === undefined) return undefined;
  const [first = '', ...more] = value.split('\n');
  const strict = lastReading(fieldId(key), [BLOCK_HEADER.test(first.trim()) ? '' : first, ...more]);
  if (strict === undefined) return undefined;
  const note = `The value of ${quote(key)} is not valid YAML and was read as written. Indent its lines, and close its quotes and brackets`;
  return { source: `${key}: ${strict}${'\n'.repeat(more.length)}`, notes: [{ line: 0, note }] };
}

function lastReading(field: string, lines: string[]): string | undefined {
  const [written, text] = [lines.join('\n'), fold(lines)];
  // Unindented text after a gap, a heading or a glued fence is the body of a file whose closing fence is missing.
  if (/\n(?:[ \t]*|#.*)\n[^\s#]|\n---/.test(written)) return undefined;
  if (field === 'description') {
    const hidesField = lines.slice(1).some((line) => isKnownField(keyOf(line) ?? ''));
    return hidesField || opensBracket(text) ? undefined : asQuoted(text);
  }
  const keys = Array.from(written.matchAll(/(?<![\w-])([\w-]+)["']?[ \t]*[:=]/g), ([, key = '']) =>
    fieldId(key),
  );
  if (!isDispensable(field) || keys.some((key) => FLAG_FIELDS.has(key) || !isDispensable(key)))
    return undefined;
  // JSON is YAML, once it is on one line.
  return /^[[{]/.test(text) && parseJson(text) !== undefined ? text : JSON.stringify(text);
}

/** The lines below `line` that are blank or indented beyond `indent`. */
function continuation(lines: string[], line: number, indent: number): string[] {
  let end = line + 1;
  for (let text = lines[end]; text !== undefined; text = lines[++end]) {
    if (text.trim() && indentOf(text) <= indent) break;
  }
  return lines.slice(line + 1, end);
}

function plainReading(lines: string[], isProse: boolean): string | undefined {
  // A key indented by mistake must not vanish into the value above it.
  if (lines.slice(1).some((line) => looksLikeField(line, isProse))) return undefined;
  const text = fold(isProse ? lines : lines.map(withoutComment));
  if (opensBracket(text)) return undefined;
  const isList = !isProse && text.startsWith('[') && splitOutsideBrackets(text, /\s/).length === 1;
  if (!isList || !text.endsWith(']')) return asQuoted(text);
  const quoted = listItems(text.slice(1, -1)).map(asQuoted);
  return quoted.includes(undefined) ? undefined : `[${quoted.join(', ')}]`;
}

function listItems(text: string): string[] {
  const items: string[][] = [];
  let openQuote: string | undefined;
  for (const piece of splitOutsideBrackets(text, /,/)) {
    if (openQuote) items.at(-1)?.push(piece);
    else items.push([piece]);
    openQuote ??= /^\s*(["'])/.exec(piece)?.[1];
    if (openQuote && piece.trimEnd().endsWith(openQuote)) openQuote = undefined;
  }
  return items.map((pieces) => pieces.join(',').trim()).filter(Boolean);
}

const keyOf = (line: string) => /^\s*([\w.-]+):(\s|$)/.exec(line)?.[1];

function looksLikeField(line: string, inProse: boolean): boolean {
  const key = keyOf(line);
  if (key === undefined) return false;
  return !inProse || /^[a-z]/.test(key) || isKnownField(key);
}

function withoutComment(line: string): string {
  return line.replace(/(^|\s)#\s.*/s, '');
}

/** As YAML folds: a line end is a space, and a blank line a line end. */
function fold(lines: string[]): string {
  const text = lines.map((line) => line.trim()).join('\n');
  return text.replace(/\n+/g, (ends) => ends.slice(1) || ' ').trim();
}

function opensBracket(text: string): boolean {
  return /^[[{]/.test(text) && text.split(/[[{]/).length !== text.split(/[\]}]/).length;
}

function asQuoted(text: string): string | undefined {
  const mark = /^["']/.exec(text)?.[0];
  if (!mark) return JSON.stringify(text);
  const inner = text.slice(1, -1);
  // `"a" or "b"` is a sentence that starts with a quotation; `'It's fine'` is one inside quotes.
  const firstClose = new RegExp(`(?<![\\s(\\\\])${mark}(?![\\p{L}\\p{N}])`, 'u').exec(inner);
  const firstOpen = inner.search(new RegExp(`[\\s(]${mark}`));
  if (firstClose && (firstOpen === -1 || firstClose.index < firstOpen)) return JSON.stringify(text);
  // Otherwise the quote was left open, and where it should end is anyone's guess.
  if (text.length < 2 || !text.endsWith(mark)) return undefined;
  return JSON.stringify(inner.replaceAll(mark === '"' ? '\\"' : "''", mark));
}
