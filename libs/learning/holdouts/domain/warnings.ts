import { percentOf, type ArmWarning, type HoldoutResult, type HoldoutWarning } from '#libs/shared/contracts';
import { compareRates } from '#libs/formats/statistics';
import { armOf, sumOf } from './arms.js';
import type { PersonTotal } from './totals.js';

/** As a share of how often those who have the skill load it. */
const MOST_LOADED_WHILE_HELD_OUT = 0.1;
const LEAST_LOADED = 0.2;
const MOST_WITHOUT_PROMPT = 0.2;
const LEAST_FIT_GAP = 0.02;
/** Fewer loads say nothing about where the skill is used. */
const LEAST_LOADS = 20;

type Result = Omit<HoldoutResult, 'warnings'>;
type Check = (result: Result, totals: PersonTotal[]) => string | undefined;

const loadedWhileHeldOut: Check = (result) => {
  const { heldOut, withSkill } = result[result.judgedOn];
  if (
    !heldOut.loadedShare ||
    heldOut.loadedShare <= MOST_LOADED_WHILE_HELD_OUT * (withSkill.loadedShare ?? 0)
  )
    return undefined;
  return (
    `${percentOf(heldOut.loadedShare)} of the held-out runs loaded the skill all the same, so its effect is understated. ` +
    'Those people have a copy, or fetch skills under another name than their runs give.'
  );
};

const seldomLoaded: Check = ({ applicable: { withSkill } }) => {
  if (withSkill.loadedShare === null || withSkill.loadedShare >= LEAST_LOADED) return undefined;
  return (
    `People who have the skill loaded it in only ${percentOf(withSkill.loadedShare)} of the runs that it seems to apply to. ` +
    'Its description may not lead agents to it, or those prompts only share its words.'
  );
};

const loadedElsewhere: Check = (_, totals) => {
  const loadsIn = (wanted: string) =>
    sumOf(
      totals.filter(({ heldOut, fit }) => !heldOut && fit === wanted),
      'loaded',
    );
  const [inside, outside] = [loadsIn('yes'), loadsIn('no')];
  if (outside < LEAST_LOADS || outside <= inside) return undefined;
  return (
    `${percentOf(outside / (inside + outside))} of the skill's loads were in runs whose prompt does not seem to be about it. ` +
    'The comparison of all runs includes those.'
  );
};

/** The rule is the same in both arms, but people may ask for other things once the skill is gone. */
const unequalFit: Check = (_, totals) => {
  const { difference, candidate, stable } = compareRates(
    totals.map((total) => {
      const { subject, runs, fit } = total;
      return { subject, arm: armOf(total), runs, rated: runs, successes: fit === 'yes' ? runs : 0 };
    }),
  );
  if (!difference || Math.max(difference.low, -difference.high) < LEAST_FIT_GAP) return undefined;
  return (
    `The skill applies to ${percentOf(candidate.successRate ?? 0)} of the runs of people who have it, and to ` +
    `${percentOf(stable.successRate ?? 0)} of the others'. The arms ask for different things, so rely on all runs.`
  );
};

const missingPrompts: Check = ({ runsWithoutPrompt, judgedOn }, totals) => {
  const runs = sumOf(totals, 'runs');
  if (runsWithoutPrompt <= MOST_WITHOUT_PROMPT * runs) return undefined;
  const effect = judgedOn === 'all' ? 'the verdict rests on all runs' : 'they count only among all runs';
  return `${percentOf(runsWithoutPrompt / runs)} of the runs came without a prompt, so ${effect}.`;
};

const checkDisagrees: Check = ({ verdict, all: { difference } }) => {
  if (difference && difference.low > 0 && verdict !== 'helps')
    return 'Over all runs, people who have the skill do clearly better. It may help with more than its text says.';
  if (difference && difference.high < 0 && verdict !== 'hurts')
    return 'Over all runs, people who have the skill do clearly worse. It may get in the way of other work.';
  return undefined;
};

const CHECKS: [HoldoutWarning['code'], Check][] = [
  ['loaded_while_held_out', loadedWhileHeldOut],
  ['unequal_fit', unequalFit],
  ['check_disagrees', checkDisagrees],
  ['seldom_loaded', seldomLoaded],
  ['loaded_elsewhere', loadedElsewhere],
  ['missing_prompts', missingPrompts],
];

export function warningsOf(result: Result, totals: PersonTotal[], ofArms: ArmWarning[]): HoldoutWarning[] {
  return [
    // The verdict says so already.
    ...ofArms.flatMap(({ code, message }) => (code === 'too_few_people' ? [] : { code, message })),
    ...CHECKS.flatMap(([code, check]) => {
      const message = check(result, totals);
      return message ? { code, message } : [];
    }),
  ];
}
