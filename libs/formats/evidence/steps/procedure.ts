import { MARK, redact } from '#libs/formats/audit';
import {
  MAX_RUN_STEPS,
  MAX_STEP_CHARACTERS,
  MAX_STEPS_CHARACTERS,
  textOfStep,
  type RunStep,
} from '#libs/shared/contracts';
import { isProse, isWork } from '../checks/edits.js';
import type { Evidence } from '../evidence.js';
import { actionsOf, resolved, type Action, type Ran } from './actions.js';
import { Places, type Machine } from './places.js';
import { withoutUndone } from './undoing.js';

/** The last of a task's calls, and of its actions, that are read. It bounds the comparison of each with each. */
const MAX_READ = 1000;
const TEMPORARY = /(?:^|\s)\/(?:private\/|var\/)?tmp\/\S+\.(?:py|[cm]?[jt]s|sh|rb)(?:\s|$)/;
/** Of the programs that count as builds, these make nothing. */
const ONLY_CHECKS = /check|validate|verify|--noEmit|mypy|pyright/;

type Work = Pick<Evidence, 'steps' | 'cwd'>;

function actionsIn({ steps = [], cwd = '' }: Work, root: string, places: Places): Action[] {
  const start = resolved(root, cwd);
  return steps.slice(-MAX_READ).flatMap((step): Action[] => {
    if (step.kind === 'command') return actionsOf(step, resolved(start, step.cwd ?? ''), root);
    if (step.kind === 'load') return [{ kind: 'load', key: step.name.replace(/^.*:/, '') }];
    if (step.kind === 'delegation' || !step.path) return [];
    const path = places.expand(resolved(start, step.path));
    return isWork(path, root) ? [{ ...step, path }] : [];
  });
}

const isSame = (one: Ran, other: Action) =>
  other.kind === 'command' && other.text === one.text && other.folder === one.folder;

/** When `a && b` fails and the agent next runs `b` by itself, `a` had worked. A check counts by its last result. */
function thatWorked(actions: Action[]): Action[] {
  return actions.filter((action, index) => {
    if (action.kind !== 'command') return true;
    const later = actions.slice(index + 1).filter((each) => each.kind === 'command');
    if (action.result === 'reached') {
      const end = later.findIndex(({ result }) => result !== 'reached') + 1;
      const next = later[end];
      return end > 0 && !!next && later.slice(0, end).some((each) => isSame(next, each));
    }
    // A merge that stops at a conflict has begun what `--continue` ends.
    const begun = /^git (?:cherry-pick|merge|rebase|revert) (?!--(?:continue|abort))/.exec(action.line)?.[0];
    if (begun && later.find(({ line }) => line.startsWith(begun))?.line.endsWith('--continue')) return true;
    const failsLater =
      action.role !== 'change' && later.findLast((each) => isSame(action, each))?.result === 'failed';
    return action.result !== 'failed' && !failsLater && !TEMPORARY.test(action.text);
  });
}

/** A command that is run again counts where it last ran. Anything else counts where it first came. */
function withoutRepeats(actions: Action[]): Action[] {
  return actions.filter((action, index) => {
    if (action.kind === 'command' && action.role !== 'setter')
      return !actions.slice(index + 1).some((each) => isSame(action, each));
    const name = (each: Action) => `${each.kind} ${each.kind === 'command' ? each.text : textOfStep(each)}`;
    return actions.findIndex((each) => name(each) === name(action)) === index;
  });
}

const isChange = (action: Action) =>
  action.kind === 'edit' || (action.kind === 'command' && action.role === 'change');

/** The checks that passed on the work as it was left. A build that later commands use is a step like them. */
function proofsIn(actions: Action[]): Set<Action> {
  const lastEdit = actions.findLastIndex((each) => each.kind === 'edit' && !isProse(each.path));
  const lastUse = actions.findLastIndex(
    (each) => each.kind === 'command' && isChange(each) && !/^(?:git|gh|glab) /.test(each.line),
  );
  const firstChange = actions.findIndex(isChange);
  return new Set(
    actions.filter((action, index) => {
      if (action.kind !== 'command' || index < lastEdit || isChange(action) || action.role === 'setter')
        return false;
      if (action.role === 'probe') return firstChange >= 0 && index > firstChange;
      return (
        action.result === 'passed' &&
        (action.role !== 'build' || index > lastUse || ONLY_CHECKS.test(action.line))
      );
    }),
  );
}

/** Edits give way first, and then the middle: a task's start and its proof matter most. */
function bounded(all: RunStep[]): RunStep[] {
  const steps = all.filter(
    (step) => textOfStep(step).trim() && textOfStep(step).length <= MAX_STEP_CHARACTERS,
  );
  let characters = steps.reduce((sum, step) => sum + textOfStep(step).length, 0);
  while (steps.length > MAX_RUN_STEPS || characters > MAX_STEPS_CHARACTERS) {
    const edit = steps.findLastIndex(({ kind }) => kind === 'edit');
    for (const step of steps.splice(edit < 0 ? steps.length >> 1 : edit, 1))
      characters -= textOfStep(step).length;
  }
  return steps;
}

const sendable = (text: string) => redact(text.replaceAll('\0', '')).text;

/** Only plain words leave, and none about a command that held a secret, which they may repeat. */
const titleOf = ({ title = '' }: Ran, command: string) =>
  /^[A-Za-z][A-Za-z ,'-]*$/.test(title) && !command.includes(MARK) && sendable(title) === title
    ? title
    : undefined;

/** What a task's turns did that is worth doing again, in a form that may leave the machine. */
export function stepsOf(turns: Work[], machine: Machine): RunStep[] {
  const root = resolved('', machine.root);
  const places = new Places({ ...machine, root, home: resolved('', machine.home) });
  const all = turns.flatMap((turn) => actionsIn(turn, root, places)).slice(-MAX_READ);
  const actions = withoutUndone(thatWorked(all));
  const proofs = proofsIn(actions);
  const isUsed = (index: number) =>
    actions.slice(index + 1).some((each) => each.kind === 'command' && each.role !== 'setter');
  const kept = actions.filter(
    (each, index) =>
      each.kind !== 'command' ||
      (each.role === 'probe' ? proofs.has(each) : each.role !== 'setter' || isUsed(index)),
  );
  return bounded(
    withoutRepeats(kept).map((action): RunStep => {
      if (action.kind === 'load') return { kind: 'load', key: sendable(action.key) };
      if (action.kind === 'edit') return { kind: 'edit', path: sendable(places.path(action.path)) };
      const command = sendable(places.command(sendable(action.text), sendable(action.folder)));
      const title = titleOf(action, command);
      return {
        kind: 'command',
        command,
        ...(proofs.has(action) && { check: true }),
        ...(title && { title }),
      };
    }),
  );
}
