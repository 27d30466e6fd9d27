import type { CommandStep, Evidence } from '../evidence.js';
import { editsOf, isWork } from './edits.js';
import { readOutput, type Reading } from './output.js';
import { checkKindOf, mayCheck, type CheckKind } from './programs.js';
import { callsIn, type Call } from './script.js';

/** `none`: it did not run, did not end, or cannot be read. */
type Result = 'pass' | 'fail' | 'none';

export interface Check {
  type: 'check';
  kind: CheckKind;
  program: string;
  /** The words that choose what is checked. A run with fewer of them covers more. */
  scope: string[];
  result: Result;
}

/** `unseen` may have been an edit. */
export type Act = Check | { type: 'edit'; path: string } | { type: 'unseen' };

/** Timed out, not started, or killed. */
const FAULT_CODES = [124, 125, 126, 127, 130, 137, 143];
const NEVER_FAILS =
  /^(?:cd|echo|printf|export|set|source|\.|true|tail|head|tee|cat|sort|wc|pwd|sleep|mkdir)$/;
const SHOWS_ALL = /^(?:tail|head|tee|cat)$/;

/** What an `echo` after the check tells of its exit code. */
export function echoed(calls: Call[], index: number, output: string): Result | undefined {
  const lines = output.split('\n').map((line) => line.trim());
  const rest = calls.slice(index + 1);
  const isPiped = rest[0]?.after === '|';
  for (const [at, { words, after }] of rest.filter((call) => call.after !== '|').entries()) {
    if (words[0] !== 'echo') break;
    const text = words.slice(1).join(' ').trim();
    const [before = '', behind] = text.split(isPiped ? /\$\{(?:PIPESTATUS\[0|pipestatus\[1)\]\}/ : '$?');
    if (behind !== undefined && at === 0) {
      const code = lines
        .filter((line) => line.startsWith(before) && line.endsWith(behind))
        .map((line) => line.slice(before.length, line.length - behind.length))
        .findLast((middle) => /^\d+$/.test(middle));
      if (code) return code === '0' ? 'pass' : FAULT_CODES.includes(Number(code)) ? 'none' : 'fail';
    }
    if (isPiped || after === ';') break;
    if (text && lines.includes(text)) return after === '&&' ? 'pass' : 'fail';
  }
  return undefined;
}

/** The filters that a call's output goes through. */
function pipeAfter(calls: Call[], index: number): string[][] {
  const end = calls.findIndex(({ after }, at) => at > index && after !== '|');
  return calls.slice(index + 1, end < 0 ? undefined : end).map(({ words }) => words);
}

/** For a check that gave no verdict: all that it printed was seen, and none of it complains. */
function quietResult(pipe: string[][], { exitCode, output }: CommandStep, read: Reading): Result {
  const text = output.replace(/^\s*\(.*no (?:output|content)\)\s*$/i, '').trim();
  const filters = pipe.filter(([program = '']) => !SHOWS_ALL.test(program)).map((words) => words.join(' '));
  if (
    filters.length === 1 &&
    /^(?:grep|rg)(?: -[ciE]+)* (?:\S*\|)?error(?: TS|:|\|.*)?$/i.test(filters[0] ?? '')
  )
    return /^0?$/.test(text) ? 'pass' : /^\d+$/.test(text) ? 'fail' : 'none';
  if (filters.join() === 'wc -l') return text === '0' ? 'pass' : 'none';
  const limits = pipe.flatMap(([program = '', ...args]) =>
    /^(?:head|tail)$/.test(program) ? Number(/\d+/.exec(args.join(' '))?.[0] ?? 10) : [],
  );
  const isWhole = !text || output.trimEnd().split('\n').length < Math.min(...limits);
  const hasEnded = /\b(?:done|finished|built|compiled|completed?|total) in \d/i.test(text);
  return filters.length === 0 && exitCode === 0 && read.isUntroubled && (isWhole || hasEnded)
    ? 'pass'
    : 'none';
}

/** Checks that are joined by `&&` share one output and one exit code. The tests' summary shows how far they came. */
function ledOn(rest: Call[], kind: CheckKind, read: Reading): boolean {
  const next = rest[0]?.after === '&&' && read.sumsUpTests && checkKindOf(rest[0].words);
  if (!next) return false;
  return kind === 'test' ? next !== 'test' && read.showsSuccess && !read.sumsUpFailure : next === 'test';
}

export function resultOf(
  calls: Call[],
  call: Call,
  kind: CheckKind,
  step: CommandStep,
  read: Reading,
): Result {
  const { exitCode, output } = step;
  const hasEnded = exitCode === undefined ? read.sumsUpTests : !FAULT_CODES.includes(exitCode);
  if (!hasEnded || call.isBackground) return 'none';
  const index = calls.indexOf(call);
  if (kind === 'test' && read.ranNoTests && !read.showsFailure) return 'none';
  if (ledOn(calls.slice(index + 1), kind, read)) return 'pass';
  // A script may swallow its runner's exit code.
  if (read.countsFailedTests && !read.isFault) return 'fail';
  const told = call.showsExit && exitCode === 0 ? 'pass' : echoed(calls, index, output);
  if (told === 'pass') return read.sumsUpFailure && !read.showsSuccess ? 'none' : 'pass';
  const isOnlyLogged =
    !told && kind === 'test' && !exitCode && read.sumsUpTests && read.showsSuccess && !read.showsFailure;
  if (read.isFault && !isOnlyLogged) return 'none';
  if (told) return told;
  if (read.showsFailure || (read.showsError && !isOnlyLogged)) return 'fail';

  const isCheckOrSafe = (each: Call) =>
    each === call || NEVER_FAILS.test(each.words[0] ?? '') || !!checkKindOf(each.words);
  if (exitCode && call.showsExit && calls.slice(index).every(isCheckOrSafe)) {
    const neverBegan = /\bcd: /.test(output);
    return neverBegan ? 'none' : 'fail';
  }
  const pipe = pipeAfter(calls, index);
  // The top of the output may show a pass, with a failure cut off below it.
  const isCut =
    pipe.some(([program]) => program === 'head') &&
    kind === 'test' &&
    !/\d (?:passed|passing|fail)/.test(output);
  if (read.showsSuccess && !isCut) return 'pass';
  const isHushed = /^(?:mvn|gradle)w?$/.test(call.words[0] ?? '') && call.words.includes('-q');
  return (kind === 'test' && !isHushed) || call.writes.length > 0 ? 'none' : quietResult(pipe, step, read);
}

const scopeOf = (args: string[]) =>
  args.filter(
    (word) =>
      !/^(?:-(?!.*(?:filter|[tT]est|workspace).*=)|(?:run|t|tests?\/?|\.|\.\/\.\.\.|\/\/\.\.\.)$)/.test(word),
  );

function actsOfCommand(step: CommandStep, cwd: string | undefined): Act[] {
  const calls = callsIn(step.command);
  if (!calls) return [{ type: 'unseen' }];
  const kinds = calls.map(({ words }) => checkKindOf(words));
  const runner = calls.findLastIndex(({ words }) => mayCheck(words));
  let read: Reading | undefined;
  const reading = () => (read ??= readOutput(step.output));
  // Whatever prints a summary of tests has run them.
  if (runner >= 0 && !kinds.includes('test') && calls.at(-1)?.words[0] !== 'cat' && reading().sumsUpTests)
    kinds[runner] = 'test';
  let isChecking = false;
  return calls.flatMap((call, index): Act[] => {
    const kind = kinds[index];
    // What a check prints is no edit, wherever it is saved.
    isChecking = !!kind || (isChecking && call.after === '|');
    if (!kind) return isChecking ? [] : editsOf(call, cwd).map((path) => ({ type: 'edit', path }));
    const [program = '', ...args] = call.words;
    return [
      {
        type: 'check',
        kind,
        program,
        scope: scopeOf(args),
        result: resultOf(calls, call, kind, step, reading()),
      },
    ];
  });
}

/** A turn's edits and checks, in order. */
export function actsOf({ steps = [], cwd }: Evidence): Act[] {
  return steps.flatMap((step): Act[] => {
    if (step.kind === 'command') return actsOfCommand(step, cwd);
    if (step.kind === 'delegation') return [{ type: 'unseen' }];
    return step.kind === 'edit' && isWork(step.path, cwd) ? [{ type: 'edit', path: step.path }] : [];
  });
}
