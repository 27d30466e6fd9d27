import type { CommandStep, Evidence } from '../evidence.js';
import { readOutput } from './output.js';
import { checkKindOf, editsOf, isQuiet, isWork, type CheckKind } from './programs.js';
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
function echoed(calls: Call[], index: number, output: string): Result | undefined {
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

function resultOf(calls: Call[], call: Call, kind: CheckKind, { exitCode, output }: CommandStep): Result {
  if (exitCode === undefined || call.isBackground || FAULT_CODES.includes(exitCode)) return 'none';
  const index = calls.indexOf(call);
  const read = readOutput(output);
  if (kind === 'test' && read.ranNoTests && !read.showsFailure) return 'none';
  // A script may swallow its runner's exit code.
  if (read.countsFailedTests && !read.isFault) return 'fail';
  const told = call.showsExit && exitCode === 0 ? 'pass' : echoed(calls, index, output);
  if (told === 'pass') return read.sumsUpFailure && !read.showsSuccess ? 'none' : 'pass';
  if (read.isFault) return 'none';
  if (told) return told;
  if (read.showsFailure) return 'fail';

  const isCheckOrSafe = ({ words }: Call) => NEVER_FAILS.test(words[0] ?? '') || !!checkKindOf(words);
  if (call.showsExit && calls.slice(index).every(isCheckOrSafe)) {
    const neverBegan = /\bcd: /.test(output);
    return neverBegan ? 'none' : 'fail';
  }
  const filters = calls.slice(index + 1);
  const end = filters.findIndex(({ after }) => after !== '|');
  const pipe = end < 0 ? filters : filters.slice(0, end);
  // The top of the output may show a pass, with a failure cut off below it.
  const isCut =
    pipe.some(({ words }) => words[0] === 'head') &&
    kind === 'test' &&
    !/\d (?:passed|passing|fail)/.test(output);
  if (read.showsSuccess && !isCut) return 'pass';
  const isWhole = call.writes.length === 0 && pipe.every(({ words }) => SHOWS_ALL.test(words[0] ?? ''));
  const isSilent = /^\s*(?:\(.*no (?:output|content)\))?\s*$/i.test(output);
  return isQuiet(call.words) && isWhole && isSilent && exitCode === 0 ? 'pass' : 'none';
}

const scopeOf = (args: string[]) =>
  args.filter(
    (word) =>
      !/^(?:-(?!.*(?:filter|[tT]est|workspace).*=)|(?:run|t|tests?\/?|\.|\.\/\.\.\.|\/\/\.\.\.)$)/.test(word),
  );

function actsOfCommand(step: CommandStep, cwd: string | undefined): Act[] {
  const calls = callsIn(step.command);
  if (!calls) return [{ type: 'unseen' }];
  let isChecking = false;
  return calls.flatMap((call): Act[] => {
    const kind = checkKindOf(call.words);
    // What a check prints is no edit, wherever it is saved.
    isChecking = !!kind || (isChecking && call.after === '|');
    if (!kind) return isChecking ? [] : editsOf(call, cwd).map((path) => ({ type: 'edit', path }));
    const [program = '', ...args] = call.words;
    return [
      { type: 'check', kind, program, scope: scopeOf(args), result: resultOf(calls, call, kind, step) },
    ];
  });
}

/** A turn's edits and checks, in order. */
export function actsOf({ steps = [], cwd }: Evidence): Act[] {
  return steps.flatMap((step): Act[] => {
    if (step.kind === 'command') return actsOfCommand(step, cwd);
    if (step.kind === 'delegation') return [{ type: 'unseen' }];
    return isWork(step.path, cwd) ? [{ type: 'edit', path: step.path }] : [];
  });
}
