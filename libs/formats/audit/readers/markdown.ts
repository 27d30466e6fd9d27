import type { Passage } from '../model/command.js';
import { languageNamed } from '../model/languages.js';
import { buildFencePassages } from './build/index.js';
import { withoutFalseComments } from './citations.js';
import { codePassages } from './code.js';
import { lineCounter, mayAct } from './lines.js';
import { commandPassages, prosePassages, withoutPlaceholders } from './prose.js';

const FENCE = /^([ \t>]{0,64}(?:[-*+] |\d{1,3}\. )?)(`{3,}|~{3,})([^`\n]*)$/my;
const LINE_END = /[\n\r\u2028\u2029]/;
const REST_OF_LINE = /.*/y;
const PROMPT = /^[ \t]{0,64}(?:[$%]|PS[^>\n]{0,64}>) /gm;
const UNASKED = /(?<![^\s(>*_"':=])!`([^`]+)`/g;
const ON_LOAD = { unasked: true, trigger: '!' };
const ENTITY = /&(?:#(\d{2,3})|#x([\da-f]{2})|(amp|lt|gt|quot|vert));/gi;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', vert: '|' };

/** Everything in a Markdown file that may be a command. HTML comments and frontmatter count as prose. */
export function* markdownPassages(text: string): Generator<Passage> {
  const linesBefore = lineCounter(text);
  const lineAt = (position: number) => linesBefore(position) + 1;
  let from = 0;
  let open: { label: string; isQuoted: boolean } | undefined;

  for (const { 0: whole, 1: margin = '', 3: info = '', index } of fencesIn(text)) {
    const content = text.slice(from, index);
    yield* open
      ? fencePassages(content, lineAt(from), open)
      : prosePassages(decodeEntities(content), lineAt(from), 'prose');
    // What follows the backticks is text too, so it stays with the block.
    from = index + whole.length - (info.trim().includes(' ') ? info.length : 0);
    open = open ? undefined : { label: /[\w!-]+/.exec(info)?.[0] ?? '', isQuoted: margin.includes('>') };
  }
  const rest = text.slice(from);
  yield* open
    ? fencePassages(rest, lineAt(from), open)
    : prosePassages(decodeEntities(rest), lineAt(from), 'prose');

  // Claude Code runs these as it loads the skill, wherever they stand.
  for (const { 1: command = '', index } of text.includes('!`') ? text.matchAll(UNASKED) : []) {
    yield* commandPassages({ text: command, line: lineAt(index), ...ON_LOAD });
  }
}

/** The lines that open and close fences, in turn. */
export function fencesIn(text: string): RegExpExecArray[] {
  let open: string | undefined;
  return fenceLines(text).filter(({ 2: mark = '', 3: info = '' }) => {
    if (open !== undefined && !(mark.startsWith(open) && info.trim() === '')) return false;
    open = open === undefined ? mark : undefined;
    return true;
  });
}

/** Searching for the mark is far quicker than trying each line. */
function fenceLines(text: string): RegExpExecArray[] {
  const lines: RegExpExecArray[] = [];
  const marks = /```|~~~/g;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    let start = mark.index;
    while (start > 0 && !LINE_END.test(text.charAt(start - 1))) start -= 1;
    FENCE.lastIndex = start;
    const line = FENCE.exec(text);
    if (line) lines.push(line);
    REST_OF_LINE.lastIndex = mark.index;
    marks.lastIndex = line ? FENCE.lastIndex : mark.index + (REST_OF_LINE.exec(text)?.[0].length ?? 1);
  }
  return lines;
}

function* fencePassages(
  content: string,
  line: number,
  fence: { label: string; isQuoted: boolean },
): Generator<Passage> {
  const { label, isQuoted } = fence;
  const text = isQuoted ? content.replace(/^[ \t]{0,8}(?:> ?)+/gm, '') : content;
  if (label === '!') yield* commandPassages({ text, line, ...ON_LOAD });
  const language = languageNamed(label);
  const isTyped = label === '' || language === 'shell' || language === 'powershell';
  const code = isTyped ? withoutPlaceholders(text.replace(PROMPT, '')) : text;
  if (label === '' && mayAct(code)) yield* commandPassages({ text: code, line, guessed: true });
  yield* buildFencePassages(label, text, line);
  yield* codePassages(withoutFalseComments(code, label), line, language);
}

function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(ENTITY, (whole, decimal?: string, hex?: string, name?: string) => {
    if (name) return ENTITIES[name.toLowerCase()] ?? whole;
    const code = decimal ? Number(decimal) : parseInt(hex ?? '', 16);
    return code < 32 ? ' ' : String.fromCharCode(code);
  });
}
