import { posix } from 'node:path';
import type { RunStep } from '#libs/shared/contracts';
import { commandsIn, purposeOf, WEIGHT, type Command } from './commands.js';

/** A successful run that kept its steps. */
export interface Worked {
  prompt: string;
  answer: string;
  steps: readonly RunStep[];
  person?: string | null;
}

/** One command or one edit. An edit's only word is its path. */
export interface Action extends Command {
  kind: 'command' | 'edit';
  isCheck: boolean;
  /** What the agent called it. */
  title?: string | undefined;
  /** What it has in common with the same step of another run, with the weight of each. */
  traits: [string, number][];
}

const ROUTINE_FILE =
  /^(?:readme|changelog|package(?:-lock)?\.json|index\.|main\.|mod\.rs|lib\.rs|__init__)|\.lock$/i;
const ROUTINE_FOLDER = /^(?:\.|src|lib|app|tests?|__tests__|spec|docs|internal|pkg|utils)$/;

function editOf(path: string): Action {
  const name = posix.basename(path).replace(/\d+/g, '0');
  const folder = posix.basename(posix.dirname(path));
  const kind = /(?:[._](?:test|spec))?\.\w+$/.exec(name)?.[0] ?? '';
  const traits: Action['traits'] = [
    [`file ${name}`, ROUTINE_FILE.test(name) ? WEIGHT.routine : 0.5],
    [`folder ${folder} ${kind}`, ROUTINE_FOLDER.test(folder) ? WEIGHT.routine : 0.4],
    [`tree ${path.includes('/') ? (path.split('/')[0] ?? '') : ''} ${kind}`, WEIGHT.routine],
  ];
  return { kind: 'edit', words: [path], head: [], weight: WEIGHT.observing, isCheck: false, traits };
}

/** Projects check their work with scripts of their own, which a laptop cannot know as checks. */
const isVerifying = ({ head, words }: Command) =>
  /(?:^|[ :_-])(?:status|smoke|verify|check|health(?:check)?)(?:$|[ .:_-])/.test(head.join(' ')) ||
  words.some((word) => /^["']select\b|\/health/i.test(word));

function commandOf(command: Command, isCheck: boolean): Action {
  const { head, weight } = command;
  // The last word may be an argument after all, so the words before it count too.
  const traits: Action['traits'] = [[head.join(' '), weight]];
  if (head.length > 1 && weight === WEIGHT.telling && !/^(?:npm|make|git)$/.test(head[0] ?? ''))
    traits.push([`${head.slice(0, -1).join(' ')} …`, 0.25]);
  const purpose = purposeOf(command);
  if (purpose) traits.push([`tests for ${purpose}`, WEIGHT.telling]);
  return { ...command, kind: 'command', isCheck, traits };
}

/** In order. Of a repeated edit the first stays, and of a repeated command the last, which is the one that held. */
export function actionsOf(steps: readonly RunStep[]): Action[] {
  const actions = new Map<string, Action>();
  for (const step of steps) {
    if (step.kind === 'edit' && !actions.has(step.path)) actions.set(step.path, editOf(step.path));
    if (step.kind !== 'command') continue;
    const commands = commandsIn(step.command, step.check);
    for (const [at, command] of commands.entries()) {
      const isCheck = !!step.check && (at === commands.length - 1 || command.weight < WEIGHT.telling);
      const id = `$ ${command.words.join(' ')}`;
      const wasCheck = !!actions.get(id)?.isCheck;
      actions.delete(id);
      const title = commands.length === 1 ? step.title : undefined;
      actions.set(id, { ...commandOf(command, isCheck || wasCheck || isVerifying(command)), title });
    }
  }
  return [...actions.values()];
}

export const isTelling = ({ weight }: Action): boolean => weight === WEIGHT.telling;

export const nameOf = ({ head }: Command): string => head.join(' ');

/** Whether a run did anything that a draft could repeat. */
export const hasActions = (steps: readonly RunStep[] = []): boolean => actionsOf(steps).length > 0;
