// Finds the same step in each run of a task.
import { nameOf, type Action } from './actions.js';
import { WEIGHT } from './commands.js';
import { verbOf } from './vocabulary.js';

/** One step of a task, as each run that took it did it. Runs are known by their index. */
export interface Slot {
  variants: Map<number, Action>;
  /** The run whose variant is shown. */
  typical: number;
  action: Action;
  isCheck: boolean;
  isOptional: boolean;
  /** The options that only some runs gave, as each gave them. */
  choices?: string[];
}

type Variants = Slot['variants'];

const piecesOf = ({ words }: Action) => new Set(words.join(' ').match(/-*[\p{L}\p{N}]+/gu));

function overlapOf(left: Action, right: Action): number {
  const [own, others] = [piecesOf(left), piecesOf(right)];
  const shared = [...own].filter((piece) => others.has(piece)).length;
  return shared / (own.size + others.size - shared || 1);
}

const optionsOf = ({ words }: Action) =>
  words
    .flatMap((word) => /^--[\w-]+/.exec(word)?.[0] ?? [])
    .sort()
    .join();

/** What was taken for the subcommand of an unknown program may be its argument, as in `deployer billing --now`. */
const differInArgument = (left: Action, right: Action) =>
  left.head.slice(0, -1).join() === right.head.slice(0, -1).join() &&
  !/^(?:npm|git|make|just|task|cargo|go|terraform)$/.test(left.head[0] ?? '') &&
  [left, right].every(({ head }) => head.length > 1 && !verbOf(head.at(-1) ?? '')) &&
  optionsOf(left) !== '' &&
  optionsOf(left) === optionsOf(right);

export const isDryRun = ({ words }: Action): boolean =>
  !words.includes('|') &&
  words.some((word) => /^--?(?:dry[-_]?run(?:=(?!false|none).*)?|check|noop|whatif)$/i.test(word));

/** 0 if they are not the same step. */
function fitOf(left: Action, right: Action): number {
  if (left.kind !== right.kind || isDryRun(left) !== isDryRun(right)) return 0;
  if (left.kind === 'command' && nameOf(left) === nameOf(right)) return 1 + overlapOf(left, right);
  if (left.kind === 'command') return differInArgument(left, right) ? overlapOf(left, right) : 0;
  const shared = left.traits.filter(([trait], at) => trait === right.traits[at]?.[0]).length;
  return shared > 0 ? shared + overlapOf(left, right) : 0;
}

function matched(runs: Action[][]): Variants[] {
  const slots: Variants[] = [];
  for (const [run, actions] of runs.entries()) {
    const fits = slots.flatMap((slot) => {
      const known = [...slot.values()].slice(0, 3);
      return actions
        .map((action) => ({ slot, action, fit: Math.max(...known.map((other) => fitOf(action, other))) }))
        .filter(({ fit }) => fit > 0);
    });
    const left = new Set(actions);
    for (const { slot, action } of fits.sort((one, other) => other.fit - one.fit))
      if (!slot.has(run) && left.delete(action)) slot.set(run, action);
    for (const action of left) slots.push(new Map([[run, action]]));
  }
  return slots;
}

/** Each next step is the one that the fewest of the rest precede in most runs. */
function ordered(slots: Slot[], runs: Action[][]): Slot[] {
  const places = new Map(
    runs.flatMap((actions) => actions.map((action, at) => [action, at / actions.length])),
  );
  const placeOf = (action: Action) => places.get(action) ?? 0;
  const mean = ({ variants }: Slot) =>
    [...variants.values()].reduce((sum, each) => sum + placeOf(each), 0) / variants.size;
  const precedes = (left: Slot, right: Slot) =>
    [...left.variants].reduce((lead, [run, action]) => {
      const other = right.variants.get(run);
      return lead + (other ? Math.sign(placeOf(other) - placeOf(action)) : 0);
    }, 0) > 0;
  const waiting = new Map(
    slots
      .toSorted((left, right) => mean(left) - mean(right))
      .map((slot) => [slot, new Set(slots.filter((other) => precedes(other, slot)))]),
  );
  return slots.flatMap(() => {
    const [next] = [...waiting].sort((left, right) => left[1].size - right[1].size)[0] ?? [];
    if (!next) return [];
    waiting.delete(next);
    for (const before of waiting.values()) before.delete(next);
    return next;
  });
}

/** The runs, the most typical first: it has the most shared steps, in their most usual form. */
function byTypicality(slots: Variants[], runs: number): number[] {
  const scores = Array.from({ length: runs }, (_, run) =>
    slots.reduce((sum, variants) => {
      const own = variants.get(run);
      if (!own || variants.size * 2 <= runs) return sum;
      return [...variants.values()].reduce((more, other) => more + 1 + overlapOf(own, other), sum);
    }, 0),
  );
  return [...scores.keys()].sort((left, right) => (scores[right] ?? 0) - (scores[left] ?? 0));
}

/** Every step is shown as one run did it, where that run has it, so that the steps fit together. */
function slotOf(variants: Variants, ranking: number[]): Slot | [] {
  const all = [...variants.values()];
  const known = ranking.flatMap((typical) => {
    const action = variants.get(typical);
    return action ? { typical, action } : [];
  });
  const best = known.find(({ action }) => !action.words.join().includes('[REDACTED]')) ?? known[0];
  if (!best) return [];
  const isCheck = all.filter((action) => action.isCheck).length * 2 >= all.length;
  return { ...best, variants, isCheck, isOptional: variants.size * 2 <= ranking.length };
}

/**
 * The steps that most runs took, in order, and those that only some needed. What a single run of several did is a
 * detour. With `keepsAll`, for the steps that a skill lacks, every step stays.
 */
export function slotsOf(runs: Action[][], keepsAll = false): Slot[] {
  const slots = matched(runs);
  const ranking = byTypicality(slots, runs.length);
  const all = slots.flatMap((variants) => slotOf(variants, ranking));
  const needed = new Set(all.filter(({ isOptional }) => !isOptional).map(({ action }) => nameOf(action)));
  const isRepeat = (action: Action) =>
    action.kind === 'command' && !isDryRun(action) && needed.has(nameOf(action));
  const isWorthIt = ({ isOptional, variants, action }: Slot) =>
    keepsAll ||
    !isOptional ||
    (variants.size > 1 &&
      variants.size * 4 >= runs.length &&
      action.weight > WEIGHT.routine &&
      !isRepeat(action)) ||
    (runs.length === 2 && action.weight === WEIGHT.telling);
  const kept = all.filter(isWorthIt);
  // Runs may have proved the work in different ways.
  const [check] = all
    .filter(({ isCheck, isOptional, action }) => isCheck && !(isOptional && isRepeat(action)))
    .sort((left, right) => right.variants.size - left.variants.size);
  if (check && !kept.includes(check)) kept.push(check);
  if (check && !keepsAll) check.isOptional = false;
  return ordered(kept, runs);
}
