// Tells the options that a step always has from those that its runs chose.
import { isTelling, type Action } from './actions.js';
import type { Slot } from './alignment.js';
import { commonest } from './vocabulary.js';

/** Stands in a command for the options that each run chose for itself. */
export const CHOICE = '<options>';

const SWITCH =
  /^(?:-[xuqv]|--(?:install|atomic|wait|force|yes|rm|dry-run|verbose|recursive|save-dev|no-[\w-]+))$/;

export const isOption = (word = ''): boolean => /^--?[A-Za-z]/.test(word);
export const isOperator = (word = ''): boolean => /^(?:[|&\n]|\d?[<>](?!\w+>))/.test(word);

/** The options that take no value, as far as these commands show. */
export const switchesIn = (commands: string[][]): Set<string> =>
  new Set(
    commands.flatMap((words) =>
      words.filter(
        (word, at) => isOption(word) && (SWITCH.test(word) || !words[at + 1] || isOption(words[at + 1])),
      ),
    ),
  );

/** An option with its value, or any other word, which has no key. */
interface Unit {
  key?: string;
  words: string[];
}

function unitsOf({ words, head }: Action, switches: ReadonlySet<string>): Unit[] {
  const start = words.findIndex((word) => word.split('/').at(-1) === head[0]);
  const end = words.findIndex((word, at) => at > start && isOperator(word));
  const units: Unit[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = '', next = ''] = words.slice(at, at + 2);
    if (at < start || (end >= 0 && at >= end) || !isOption(word)) {
      units.push({ words: [word] });
      continue;
    }
    const hasValue = !word.includes('=') && !switches.has(word) && !isOperator(next) && !head.includes(next);
    // `-e serial=1` and `-e debug=1` are two options.
    const setting = hasValue ? (/^["']?[\w.]+=/.exec(next)?.[0] ?? '') : '';
    units.push({ key: word.replace(/=.*/s, '') + setting, words: hasValue ? [word, next] : [word] });
    if (hasValue) at++;
  }
  return units;
}

function unitsByRun(variants: Slot['variants']): Map<number, Unit[]> {
  const switches = switchesIn([...variants.values()].map(({ words }) => words));
  const read = () => new Map([...variants].map(([run, action]) => [run, unitsOf(action, switches)]));
  const operands = (units: Unit[]) => units.filter(({ key }) => !key).length;
  const first = [...read().values()];
  const [usual = 0] = commonest(first.map(operands).sort((left, right) => right - left)) ?? [];
  // Where a run seems to lack an operand, an option of its own took that for its value.
  for (const units of first.filter((each) => operands(each) < usual))
    for (const { key = '', words } of units)
      if (
        words.length > 1 &&
        first.every((other) => operands(other) < usual || !other.some((each) => each.key === key))
      )
        switches.add(key);
  return read();
}

/** These change how a command waits and reports, and not what it does. */
const COSMETIC = /^--?(?:[qv]+|quiet|silent|verbose|(?:no-)?colou?r|wait|timeout|input|diff|json|progress)$/;

/** `-n` may be `--namespace`. */
const spells = (key: string, other = '') =>
  key === other ||
  (key.length === 2 && other.startsWith(`-${key}`)) ||
  (other.length === 2 && key.startsWith(`-${other}`));

const countIn = (runs: Map<number, Unit[]>, key: string) =>
  [...runs.values()].filter((units) => units.some((unit) => spells(key, unit.key))).length;

const textOf = (units: Unit[]) => units.flatMap(({ words }) => words).join(' ');

/** `isUsual` tells an option that more than two in three runs gave, to this step or another of its program. */
function generalized(slot: Slot, runs: Map<number, Unit[]>, isUsual: (key: string) => boolean): Slot {
  const { action, variants, typical } = slot;
  const isChosen = ({ key }: Unit) => !!key && !isUsual(key) && !COSMETIC.test(key);
  const chosen = [...runs.values()].map((units) => units.filter(isChosen)).filter(({ length }) => length > 0);
  const isNeeded = chosen.length * 3 > variants.size * 2;
  const stays = (unit: Unit) =>
    !unit.key ||
    isUsual(unit.key) ||
    (!(isNeeded && isChosen(unit)) && countIn(runs, unit.key) * 2 > runs.size);
  const wordsOf = (units: Unit[]) => units.filter(stays).flatMap(({ words }) => words);
  const own = runs.get(typical) ?? [];
  const last = own.findLastIndex(isChosen);
  const at = last < 0 ? own.findLastIndex(({ key }) => key) + 1 || own.length : last;
  const words = [...wordsOf(own.slice(0, at)), ...(isNeeded ? [CHOICE] : []), ...wordsOf(own.slice(at))];
  const extras = chosen
    .flat()
    .filter(
      ({ key = '' }) =>
        countIn(runs, key) > 1 && !words.some((word) => spells(key, word.replace(/=.*/s, ''))),
    );
  const choices = isNeeded ? chosen : [...new Map(extras.map((unit) => [unit.key, [unit]])).values()];
  return {
    ...slot,
    action: { ...action, words },
    variants: new Map(
      [...variants].map(([run, each]) => [run, { ...each, words: wordsOf(runs.get(run) ?? []) }]),
    ),
    choices: [...new Set(choices.map(textOf))],
  };
}

/** The slots with only the options that their runs agree on. The others become their `choices`. */
export function withChoices(slots: Slot[]): Slot[] {
  const units = new Map(
    slots
      .filter(({ action, variants }) => action.kind === 'command' && isTelling(action) && variants.size > 1)
      .map((slot) => [slot, unitsByRun(slot.variants)]),
  );
  return slots.map((slot) => {
    const own = units.get(slot);
    const related = [...units].filter(([{ action }]) => action.head[0] === slot.action.head[0]);
    const isUsual = (key: string) => related.some(([, runs]) => countIn(runs, key) * 3 > runs.size * 2);
    return own ? generalized(slot, own, isUsual) : slot;
  });
}
