import { setOf } from '#libs/shared/kernel';
import { programName } from '../model/options.js';
import { isKnownProgram } from '../programs/invoke.js';

/** A command found among other words, and where it starts. */
export interface Phrase {
  text: string;
  start: number;
}

const WORD = /(?:[\w./~'"$+-]|\\[^]?)+/g;
const CONNECTIVES = setOf(
  `a an the and or but to then if when which that this these it is are was will would can should must for with
  without from in into on of at as by so before after because until unless while instead here now first`,
);

/** Whether a word, as written, could start a command: a known program, a variable or an assignment. */
export function opensCommand(word: string, after: string): boolean {
  if (/^\$[A-Za-z_'({]/.test(word + after)) return true;
  if (after.startsWith('=')) return /^[A-Za-z_]\w*$/.test(word) && /^=[^\s=]/.test(after);
  if (!/^(?:[ \t]+[^\s=(]|[ \t]*[|<>(]|\$)/.test(after) || word === '.') return false;
  const bare = word.replace(/\\\n|['"\\]|\$$/g, '');
  return isKnownProgram(programName(bare)) || bare.startsWith('./');
}

/** The commands in one line of prose or of an unknown format. */
export function* phrasesIn(line: string): Generator<Phrase> {
  for (let from = 0; ;) {
    WORD.lastIndex = from;
    const match = WORD.exec(line);
    if (!match) return;
    const [word] = match;
    from = match.index + word.length;
    const quote = word[0] === '"' || word[0] === "'" ? word[0] : undefined;
    const enclosing = quote && word.split(quote).length % 2 === 0 ? quote : undefined;
    const start = match.index + (enclosing ? 1 : 0);
    if (!opensCommand(line.slice(start, from), after(line, from))) continue;
    if (isValue(line, start)) continue;

    // `name="a command"` is as often a setting that holds a command as it is an assignment.
    const isAssignment = line.charAt(from) === '=';
    const end = endOfCommand(line, start, enclosing, isAssignment);
    const text = line.slice(start, end);
    yield {
      text: enclosing === '"' ? text.replace(/\\(["\\/])/g, '$1').replaceAll('\\n', ';') : text,
      start,
    };
    if (!isAssignment) from = Math.max(from, end);
  }
}

/** What is assigned, tested or looped over is not run, though the commands within it are. */
function isValue(line: string, start: number): boolean {
  const text = line.slice(start, start + 2);
  const before = line.slice(Math.max(0, start - 40), start);
  if (
    /^["']?\$/.test(text) &&
    /(?:\[|\(\(|\s(?:[!=]?=|-(?:[nz]|eq|ne|[lg][te]))|\bfor \w+ in) +["']?$/.test(before)
  )
    return true;
  return /^"?\$\(/.test(line.slice(start, start + 3)) && /\w="?$/.test(before);
}

/** The next few characters, with a run of padding cut to one space. */
export function after(line: string, from: number): string {
  let at = from;
  while (line[at] === ' ' || line[at] === '\t' || line.startsWith('\\\n', at))
    at += line[at] === '\\' ? 2 : 1;
  return (at > from ? ' ' : '') + line.slice(at, at + 2);
}

/** A command ends with the quote or bracket around it, with its sentence, or where English resumes. */
function endOfCommand(
  line: string,
  start: number,
  enclosing: string | undefined,
  isOneWord: boolean,
): number {
  let quote: string | undefined;
  let depth = 0;
  let isPlain = true;
  for (let at = start; at < line.length; at++) {
    const character = line.charAt(at);
    if (character === '\\') {
      at += 1;
    } else if (character === enclosing) {
      return at;
    } else if (quote) {
      if (character === quote) quote = undefined;
    } else if ('"\'`'.includes(character)) {
      if (!/^[a-z]'(?:s|t|ll|re|ve|d)\b/i.test(line.slice(at - 1, at + 4))) quote = character;
      isPlain = false;
    } else if (character === '(' || character === ')') {
      depth += character === '(' ? 1 : -1;
      if (depth < 0) return at;
    } else if (depth === 0 && endsAt(line, at, isPlain, isOneWord)) {
      return at;
    } else if ('-/|<>$~;&='.includes(character)) {
      isPlain = false;
    }
    if (isOneWord && at - start > 2048) return at;
  }
  return line.length;
}

function endsAt(line: string, at: number, isPlain: boolean, isOneWord: boolean): boolean {
  const character = line.charAt(at);
  if (character === ' ' || character === '\t') {
    const next = /^.([\w.-]{1,20})(?=\s|$)/.exec(line.slice(at, at + 23))?.[1] ?? '';
    return (
      isOneWord || CONNECTIVES.has(next) || (isPlain && next !== '' && isKnownProgram(next.toLowerCase()))
    );
  }
  if (!'.,!?*<-—'.includes(character)) return false;
  const rest = line.slice(at, at + 8);
  if (/^(?:-->|<\/[a-z]+>|—|\*\*(?![/*]))/.test(rest)) return true;
  return /^[.,!?](?:\s|$)/.test(rest) && !/[\s.]/.test(line.charAt(at - 1));
}
