// What one shell line did, and which of that worked.
import { posix } from 'node:path';
import { editsOf, isWork } from '../checks/edits.js';
import { readOutput } from '../checks/output.js';
import { checkKindOf, type CheckKind } from '../checks/programs.js';
import { echoed, resultOf } from '../checks/results.js';
import { callsIn, type Call } from '../checks/script.js';
import type { CommandStep } from '../evidence.js';
import { partsOf, type Part } from './parts.js';
import { isInlineScript, isLook, isProbe, isSetter, isWriter, lineOf } from './roles.js';
import { textOf, withoutShaping } from './text.js';

export interface Ran {
  kind: 'command';
  text: string;
  /** The folder in which it ran. */
  folder: string;
  /** Its main program, with the verb first. */
  line: string;
  role: CheckKind | 'probe' | 'setter' | 'change';
  /** `passed`: a check's verdict was read. `reached`: the line failed, at this command or a later one. */
  result: 'passed' | 'worked' | 'failed' | 'reached';
  title?: string | undefined;
}

export type Action =
  Ran | { kind: 'edit'; path: string; added?: string; removed?: string } | { kind: 'load'; key: string };

/** How programs that check nothing say that they failed. */
const COMPLAINT =
  /^(?:fatal|error|usage|E): |^Error\b|^curl: \(\d|^\S+: .*(?:No such file|[Nn]ot found|denied|cannot |invalid |unrecognized )|\[rejected\]|^CONFLICT |UPGRADE FAILED|^HTTP\S* [45]\d\d/im;

/** Paths are compared with forward slashes. One that begins with `~` or a variable is left as it is. */
export function resolved(folder: string, path: string): string {
  const plain = path.replaceAll('\\', '/');
  return (/^(?:[/~$]|[A-Za-z]:\/)/.test(plain) ? posix.normalize(plain) : posix.join(folder, plain)).replace(
    /(?<=.)\/$/,
    '',
  );
}

class LineReader {
  private readonly read;
  private readonly isTroubled: boolean;
  /** By the innermost subshell that has changed it. */
  private readonly folders = new Map<number, string>();
  /** How far the parts have come in `calls`. */
  private cursor = 0;

  constructor(
    private readonly step: CommandStep,
    private readonly calls: Call[],
    folder: string,
    private readonly root: string,
  ) {
    const read = (this.read = readOutput(step.output));
    this.isTroubled = read.isFault || read.showsFailure || read.showsError || COMPLAINT.test(step.output);
    this.folders.set(0, folder);
  }

  actionsOf(part: Part, rest: Part[]): Action[] {
    const calls = part.stages.flatMap((stage) => stage.calls);
    const shells = [0, ...part.shells];
    const folder =
      shells.map((shell) => this.folders.get(shell)).findLast((each) => each !== undefined) ?? '';
    const [program = '', target = '~'] = calls[0]?.words ?? [];
    if (/^(?:cd|pushd|popd|Set-Location)$/.test(program)) {
      const isBack = program === 'popd' || target === '-' || /^\$\(git rev-parse|PROJECT_DIR/.test(target);
      this.folders.set(shells.at(-1) ?? 0, isBack ? this.root : resolved(folder, target));
      return [];
    }
    // What stands after `||` ran only if the command before it failed, which seldom shows.
    if (part.isBackground || (part.after === '||' && !this.isTroubled)) return [];

    const edited = calls.flatMap((call) => editsOf(call, this.root));
    const paths = edited.filter(Boolean).map((path) => resolved(folder, path));
    const isWriting = calls.some((call) => isWriter(call) && editsOf(call, this.root).length > 0);
    const worker = calls.find((call) => !isLook(call) && !isWriter(call) && !isInlineScript(call));
    // `jq … > report.json` makes something, though `jq` alone only looks.
    const main =
      worker ??
      (isWriting ? undefined : calls.find((call) => call.writes.some((path) => isWork(path, this.root))));
    // The text of a loop or a condition that writes a file holds that file's content.
    const holdsContent = isWriting && part.stages.some((stage) => stage.calls.length > 1);
    if (!main || isInlineScript(main) || holdsContent) {
      const hasWorked = this.step.exitCode === 0 || (rest.length > 0 && !COMPLAINT.test(this.step.output));
      return hasWorked ? paths.map((path) => ({ kind: 'edit', path })) : [];
    }

    const kind = checkKindOf(main.words);
    const role =
      isProbe(main) && paths.length === 0 ? 'probe' : (kind ?? (isSetter(main) ? 'setter' : 'change'));
    const text = textOf(withoutShaping(part.stages, !!kind));
    const result = this.resultOf(main, kind, part, rest);
    return [{ kind: 'command', text, folder, line: lineOf(main), role, result }];
  }

  private resultOf(main: Call, kind: CheckKind | undefined, part: Part, rest: Part[]): Ran['result'] {
    const { step, calls, read } = this;
    const index = calls.findIndex((call, at) => at >= this.cursor && call.words.join() === main.words.join());
    const call = calls[index];
    if (call) this.cursor = index + 1;
    const told = call && (kind ? resultOf(calls, call, kind, step, read) : echoed(calls, index, step.output));
    if (told === 'pass') return 'passed';
    if (isSetter(main) && step.exitCode === 0) return 'worked';

    const end = rest.findIndex(({ after }) => after !== '&&');
    const chain = rest.slice(0, end < 0 ? undefined : end);
    const runsTests = ({ stages }: Part) => checkKindOf(stages[0]?.calls[0]?.words ?? []) === 'test';
    // Tests that ran show that all before them in the chain had worked.
    if (read.sumsUpTests && chain.some(runsTests) && part.stages.length === 1) return 'worked';
    if (told === 'fail' || step.exitCode !== 0) return chain.length > 0 ? 'reached' : 'failed';
    const showsExit = call?.showsExit ?? (part.showsExit && part.stages.length === 1);
    if (showsExit ? kind && read.ranNoTests : this.isTroubled) return chain.length > 0 ? 'reached' : 'failed';
    return 'worked';
  }
}

/** Nothing for a line that was denied, was interrupted or has not ended. */
export function actionsOf(step: CommandStep, folder: string, root: string): Action[] {
  const calls = step.exitCode === undefined ? undefined : callsIn(step.command);
  if (!calls) return [];
  const reader = new LineReader(step, calls, folder, root);
  const actions = partsOf(step.command).flatMap((part, index, parts) =>
    reader.actionsOf(part, parts.slice(index + 1)),
  );
  // The title of a line of several commands fits none of them.
  return actions.length === 1 && actions[0]?.kind === 'command'
    ? [{ ...actions[0], title: step.title }]
    : actions;
}
