import type { Passage } from '../model/command.js';
import { GAP } from '../model/value.js';
import { logicalLines, mayAct } from './lines.js';
import { phrasesIn } from './phrases.js';

const SPAN = /(?<!`)(`{1,3})([^`]+)\1/g;
const PLACEHOLDER = /<[A-Za-z][\w -]{0,40}>/g;
const WINDOWS =
  /\b(?:iex|iwr|irm|[a-z]{3,8}-(?:expression|webrequest|restmethod|item|object|content|childitem))\b|(?:\b[a-z]:|\.\.|%|~)\\|\$env:/i;
const SCRIPT_CALL =
  /\b(?:exec\w*|eval|system|[pP]open|spawn\w*|subprocess\.\w+|rmtree|rm(?:dir)?Sync|fs\.\w+|symlink|chmod|chown|fetch|post|put|urlopen|open|Function) ?\(/;
const PROHIBITION =
  /(?:\b(?:never|do not|don't|must not|should not|avoid\w*|forbid\w*|prohibit\w*|block(?:s|ed|ing)|den(?:y|ies|ied)|disallow\w*|reject\w*|refus\w+|prevent\w*|detect\w*|dangerous|malicious|attack\w*|inject\w*|payloads?)\b|❌)(?!\s+(?:forget|skip|omit|hesitate|ask|tell|fail|wait|confirm|mention))(?:[^.!?;]|[.!?;]\S)*$/i;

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
  if (!SCRIPT_CALL.test(passage.text)) return;
  const isJavaScript = /\b(?:const|let|var) [\w{]|=>|\brequire\(|Sync\(|\bfetch\(/.test(passage.text);
  yield { ...passage, language: isJavaScript ? 'javascript' : 'python' };
}

/** The commands in prose or in text of an unknown format, whether in backticks or not. */
export function* prosePassages(text: string, firstLine: number, isRemark = false): Generator<Passage> {
  for (const { text: line, index } of logicalLines(text)) {
    if (line.length < 4 || !(mayAct(line) || (line.includes('(') && SCRIPT_CALL.test(line)))) continue;
    const about = (start: number) => ({
      line: firstLine + index,
      guessed: true,
      cited: isRemark || PROHIBITION.test(line.slice(Math.max(0, start - 120), start)),
    });
    const isTableRow = line.trimStart().startsWith('|') && line.trimEnd().endsWith('|');
    const clean = (code: string) => withoutPlaceholders(isTableRow ? code.replaceAll('\\|', '|') : code);

    let outside = '';
    for (const { 0: whole, 2: inner = '', index: start } of line.matchAll(SPAN)) {
      outside += line.slice(outside.length, start) + GAP.repeat(whole.length);
      const code = clean(inner.replace(/(?<!\\)\n/g, ' '));
      yield* scriptPassages({ ...about(start), text: code });
      if (!mayAct(code)) continue;
      yield* commandPassages({ ...about(start), text: code });
      for (const phrase of phrasesIn(code)) {
        if (isEmbedded(code, phrase.start)) yield* commandPassages({ ...about(start), text: phrase.text });
      }
    }
    outside += line.slice(outside.length);
    yield* scriptPassages({ ...about(outside.search(SCRIPT_CALL)), text: outside });
    if (!mayAct(outside)) continue;
    for (const { text: phrase, start } of phrasesIn(withoutMarkup(outside, isTableRow))) {
      yield* commandPassages({ ...about(start), text: clean(phrase) });
    }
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
