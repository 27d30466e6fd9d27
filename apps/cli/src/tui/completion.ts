import { COMMANDS, VERBS } from './command.js';
import type { State } from './state.js';

function choicesAfter(words: string[], { known, profileId, view }: State): string[] {
  const [command, verb] = words;
  if (command === undefined) return COMMANDS;
  if (words.at(-1) === '--profile') return profileId ? [profileId] : [];
  if (words.at(-1) === '--confirm')
    return view.type === 'plan' && view.plan.isPossible ? [view.plan.digest] : [];
  if (words.at(-1) === '--project') return [];

  const unused = (options: string[]) => options.filter((option) => !words.includes(option));
  if (command === '/skills') return [...(verb ? [] : known.skillKeys), ...unused(['--profile', '--project'])];
  if (!command.startsWith('/blueprint')) return [];
  if (verb === undefined) return VERBS;
  const options = verb.endsWith('activate')
    ? ['--profile', '--confirm']
    : verb === 'preview'
      ? ['--profile']
      : [];
  return [...(words.length === 2 ? known.bundleIds : []), ...unused(options)];
}

/** What the last word may become, and the line that Tab makes of it. */
export function complete(state: State): { choices: string[]; text: string } {
  const { text } = state.prompt;
  const words = text.trimStart().split(/ +/);
  const begun = words.pop() ?? '';
  const matches = choicesAfter(words, state).filter((choice) => choice.startsWith(begun));
  const operands = matches.filter((choice) => !choice.startsWith('--'));
  const choices = operands.length > 0 ? operands : matches;
  const [first] = choices;
  if (first === undefined) return { choices, text };

  let shared = first;
  for (const choice of choices) while (!choice.startsWith(shared)) shared = shared.slice(0, -1);
  return { choices, text: text + shared.slice(begun.length) + (choices.length === 1 ? ' ' : '') };
}
