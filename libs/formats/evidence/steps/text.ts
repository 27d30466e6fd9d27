// What is left of a command once its noise and its files' contents are gone.
import { MARK } from '#libs/formats/audit';
import type { Stage } from './parts.js';

export const OMITTED = '[omitted]';

const HERE_DOCUMENT = /(?<!<)<<(?!<)-?[ \t]*(?:'([^'\n]*)'|"([^"\n]*)"|\\?([^\s;|&<>()]+))/;
const HERE_STRING = /<<<[ \t]*(?!"?\$\{?\w+\}?"?(?:\s|$))(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\S+)/g;
const ONLY_VARIABLES = /^(?:echo|printf)(?: -\w+| ['"]?%s(?:\\n)?['"]?)* "?\$\{?\w+\}?"?$/;
const TAKES_SECRET = /passw|login|secret|token|-stdin/i;
/** Where a command stores a secret, its value is one, whatever it is called and however it looks. */
const STORES_SECRET = /\bsecrets?(?:manager)? |put-parameter|\bvault (?:kv (?:put|patch)|login)\b/;
const STORED_VALUE =
  /(--from-literal[= ]['"]?[\w.-]+=| (?:-b|--body|--value|--secret-string)[= ]|(?<=\b(?:vault kv|secrets set) .{0,500}) \w[\w.-]*=|vault login (?!-))(?!"?[$@-])(?:'[^']*'|"[^"]*"|[^\s'"]+)/g;
const SHAPES_OUTPUT = /^(?:head|tail|cat|less|more|tee)$/;
const FILTERS_OUTPUT = /^(?:e?grep|rg|wc|sed|awk|cut|sort|uniq)$/;

/** A body that has no end is cut with all that follows it. */
function withoutHereDocuments(text: string): string {
  const kept: string[] = [];
  const ends: string[] = [];
  for (let line of text.split('\n')) {
    if (ends.length > 0) {
      if (line.trim() === ends[0]) ends.shift();
      continue;
    }
    for (let found; (found = HERE_DOCUMENT.exec(line)); line = line.replace(found[0], `< ${OMITTED}`))
      ends.push(found[1] ?? found[2] ?? found[3] ?? '');
    kept.push(line);
  }
  return kept.join('\n').replaceAll(`$(cat < ${OMITTED}\n)`, OMITTED);
}

const programOf = (stage: Stage | undefined) => stage?.calls[0]?.words[0] ?? '';

/** An agent cuts output short to spare its context. That is no part of the work. */
export function withoutShaping(stages: Stage[], isCheck: boolean): Stage[] {
  const shapes = (stage: Stage) =>
    stage.calls.every(({ writes }) => writes.length === 0) &&
    (SHAPES_OUTPUT.test(programOf(stage)) || (isCheck && FILTERS_OUTPUT.test(programOf(stage))));
  return stages.slice(0, Math.max(1, stages.findLastIndex((stage) => !shapes(stage)) + 1));
}

/** What `echo` feeds to a program is a file's content, or a password that nothing marks as one. */
function textOfStage(stage: Stage, next: Stage | undefined): string {
  const feeds = next && /^(?:echo|printf)$/.test(programOf(stage)) && !ONLY_VARIABLES.test(stage.text);
  if (feeds && !/^echo ['"]?(?:y|yes|n|no)?['"]?$/.test(stage.text))
    return `echo ${TAKES_SECRET.test(next.text) ? MARK : OMITTED}`;
  const text = withoutHereDocuments(stage.text);
  return (STORES_SECRET.test(text) ? text.replace(STORED_VALUE, `$1${MARK}`) : text)
    .replace(HERE_STRING, `<<< ${OMITTED}`)
    .replace(/ ?\\\r?\n\s*/g, ' ')
    .replace(/(?: (?:2>&1|[2&]?> ?\/dev\/null))+$/, '')
    .trim();
}

export const textOf = (stages: Stage[]): string =>
  stages.map((stage, index) => textOfStage(stage, stages[index + 1])).join(' | ');
