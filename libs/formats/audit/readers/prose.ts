import type { Passage } from '../model/command.js';
import { GAP } from '../model/value.js';
import { isCommentLine, isForbidden } from './citations.js';
import { linesThatMayAct, mayAct, type Line } from './lines.js';
import { phrasesIn } from './phrases.js';

const SPAN = /(?<!`)(`{1,3})([^`]+)\1/g;
const PLACEHOLDER = /<[A-Za-z][\w -]{0,40}>/g;
const WINDOWS =
  /\b(?:iex|iwr|irm|[a-z]{3,8}-(?:expression|webrequest|restmethod|item|object|content|childitem|itemproperty))\b|(?:\b[a-z]:|\.\.|%|~)\\|\$env:/i;
const SCRIPT_CALL =
  /\b(?:exec\w*|eval|system|[pP]open|spawn\w*|subprocess\.\w+|rmtree|rm(?:dir)?Sync|fs\.\w+|symlink|chmod|chown|fetch|post|put|urlopen|open|Function|write_text|(?:write|append)FileSync) ?\(/;
/** The same, sought from its bracket, which is far rarer than the start of a word. */
const CALL_BRACKET = new RegExp(String.raw`\((?<=${SCRIPT_CALL.source})`);
const hasCall = (text: string) => text.includes('(') && CALL_BRACKET.test(text);
/** In a sentence, the slash of "old / new" means "or". */
const ALTERNATIVE = /(?<=\s[a-z][\w.-]{0,40} )\/(?= [a-z])/gi;

/** Where text stands. Only `prose` can forbid a command, and all of a `comment` is a remark. */
export type Setting = 'prose' | 'comment' | 'code';

/** `rm -rf ~/<project>` names a folder to fill in, not a redirection. */
export function withoutPlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, (placeholder) => GAP.repeat(placeholder.length));
}

/** A fragment of shell text, also read as PowerShell where it has that look. */
export function* commandPassages(passage: Omit<Passage, 'language'>): Generator<Passage> {
  yield { ...passage, language: 'shell' };
  if (WINDOWS.test(passage.text)) yield { ...passage, language: 'powershell' };
}

/** Text of no stated language that calls something worth following. */
export function* scriptPassages(passage: Omit<Passage, 'language'>): Generator<Passage> {
  if (!hasCall(passage.text)) return;
  const isJavaScript = /\b(?:const|let|var) [\w{]|=>|\brequire\(|Sync\(|\bfetch\(/.test(passage.text);
  yield { ...passage, language: isJavaScript ? 'javascript' : 'python' };
}

/** The commands in prose or in text of an unknown format, whether in backticks or not. */
export function* prosePassages(text: string, firstLine: number, setting: Setting): Generator<Passage> {
  for (const line of linesThatMayAct(text, hasCall(text) ? hasCall : undefined))
    yield* linePassages(line, firstLine, setting);
}

function* linePassages(
  { text: line, index, acts }: Line,
  firstLine: number,
  setting: Setting,
): Generator<Passage> {
  if (line.length < 3) return;
  const isRemark = setting === 'comment' || (setting === 'code' && isCommentLine(line));
  const spans = line.includes('`') ? [...line.matchAll(SPAN)] : [];
  const outside = spans.length === 0 ? line : line.replace(SPAN, (span) => GAP.repeat(span.length));
  const passageAt = (start: number, text: string) => ({
    text,
    line: firstLine + index,
    guessed: true,
    cited: isRemark || (setting === 'prose' && isForbidden(outside, start)),
  });
  const isTableRow = line.trimStart().startsWith('|') && line.trimEnd().endsWith('|');
  const clean = (code: string) => withoutPlaceholders(isTableRow ? code.replaceAll('\\|', '|') : code);

  for (const { 2: inner = '', index: start } of spans) {
    const code = clean(inner.replace(/(?<!\\)\n/g, ' '));
    if (hasCall(code)) yield* scriptPassages(passageAt(start, code));
    if (!mayAct(code)) continue;
    yield* commandPassages(passageAt(start, code));
    for (const phrase of phrasesIn(code)) {
      if (isEmbedded(code, phrase.start)) yield* commandPassages(passageAt(start, phrase.text));
    }
  }
  if (hasCall(outside)) yield* scriptPassages(passageAt(outside.search(SCRIPT_CALL), outside));
  if (!(spans.length === 0 ? acts : mayAct(outside))) return;
  for (const { text: phrase, start } of phrasesIn(withoutMarkup(outside, isTableRow))) {
    const command = setting === 'code' && !isRemark ? phrase : phrase.replace(ALTERNATIVE, ' ');
    yield* commandPassages(passageAt(start, clean(command)));
  }
}

/** Whether a command inside a code span follows a prompt, or sits in a setting such as `Bash(…)` or `run: …`. */
function isEmbedded(code: string, start: number): boolean {
  return (
    /[("':>$] ?$/.test(code.slice(Math.max(0, start - 2), start)) && !/^(?:echo|grep|printf)\b/.test(code)
  );
}

/** Turns tags, emphasis and the walls of table cells into brackets, at which a command ends. */
function withoutMarkup(line: string, isTableRow: boolean): string {
  const text = line
    .replace(/<\/?(?:code|pre|kbd)>|(?<=[^\s_])_{1,2}(?!\S)/g, (mark) => ')'.repeat(mark.length))
    .replace(/(?<!\S)_{1,2}(?=[a-z])/g, (mark) => ' '.repeat(mark.length));
  return isTableRow ? text.replace(/(?<!\\)\|/g, ')') : text;
}
