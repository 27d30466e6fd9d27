import {
  MIN_PEOPLE_IN_ARM,
  rangeInPoints,
  type HoldoutComparison,
  type HoldoutResult,
  type HoldoutVerdict,
} from '#libs/shared/contracts';
import { compareArms } from '#libs/formats/statistics';
import { armOf, sumOf } from './arms.js';
import type { PersonTotal } from './totals.js';
import { warningsOf } from './warnings.js';

/** An interval that includes 0 and is wider than this says too little to call the arms alike. */
const WIDEST_INTERVAL = 0.3;

const NO_RUNS = { runs: 0, rated: 0, successes: 0 };

function loadedShareOf(totals: PersonTotal[], heldOut: boolean): number | null {
  const ofArm = totals.filter((total) => total.heldOut === heldOut);
  if (new Set(ofArm.map(({ subject }) => subject)).size < MIN_PEOPLE_IN_ARM) return null;
  return Number((sumOf(ofArm, 'loaded') / sumOf(ofArm, 'runs')).toFixed(4));
}

/** People count in the arm that they were given, whatever they loaded. */
function compare(everyone: PersonTotal[], counts: (total: PersonTotal) => boolean, percent: number) {
  // A person without such a run still shows that their arm has the right size.
  const samples = everyone.map((total) => ({
    ...(counts(total) ? total : NO_RUNS),
    subject: total.subject,
    arm: armOf(total),
  }));
  const { candidate, stable, warnings, ...changes } = compareArms(samples, [1 - percent / 100]);
  const counted = everyone.filter(counts);
  const comparison: HoldoutComparison = {
    withSkill: { ...candidate, loadedShare: loadedShareOf(counted, false) },
    heldOut: { ...stable, loadedShare: loadedShareOf(counted, true) },
    ...changes,
  };
  return { comparison, warnings };
}

/** Arms that load the skill nearly alike would show no difference, whatever it does. */
const areAlike = ({ heldOut, withSkill }: HoldoutComparison) =>
  (heldOut.loadedShare ?? 0) > (withSkill.loadedShare ?? 0) / 2;

function verdictOf(comparison: HoldoutComparison): HoldoutVerdict {
  const { difference } = comparison;
  if (!difference) return 'too_little_traffic';
  if (difference.low > 0) return 'helps';
  if (difference.high < 0) return 'hurts';
  return areAlike(comparison) || difference.high - difference.low > WIDEST_INTERVAL
    ? 'too_little_traffic'
    : 'no_difference';
}

function summaryOf(comparison: HoldoutComparison, judgedOn: HoldoutResult['judgedOn']): string {
  const { difference } = comparison;
  const runs = judgedOn === 'all' ? 'all runs' : 'the runs that it applies to';
  if (!difference)
    return `Among ${runs}, each arm needs rated runs from at least ${MIN_PEOPLE_IN_ARM} people.`;
  const [points, range] = [Math.abs(100 * difference.estimate).toFixed(1), rangeInPoints(difference)];
  return {
    helps: `Having the skill raises the success rate of ${runs} by ${points} points (${range}).`,
    hurts: `Having the skill lowers the success rate of ${runs} by ${points} points (${range}).`,
    no_difference: `Having the skill changes the success rate of ${runs} by ${range}, so it may do nothing.`,
    too_little_traffic: areAlike(comparison)
      ? 'Too few runs went without the skill to tell, as those who are held out load it too.'
      : `The skill's effect on ${runs} may be anything from ${range}. It takes more people or more runs to tell.`,
  }[verdictOf(comparison)];
}

/** What a holdout that withholds the skill from `percent` of people has shown. */
export function resultOf(totals: PersonTotal[], percent: number): HoldoutResult {
  const compared = {
    applicable: compare(totals, ({ fit }) => fit === 'yes', percent),
    all: compare(totals, () => true, percent),
  };
  const runsWithoutPrompt = sumOf(
    totals.filter(({ fit }) => fit === 'no_prompt'),
    'runs',
  );
  const judgedOn = runsWithoutPrompt > sumOf(totals, 'runs') / 2 ? 'all' : 'applicable';
  const { comparison, warnings } = compared[judgedOn];
  const result = {
    verdict: verdictOf(comparison),
    summary: summaryOf(comparison, judgedOn),
    judgedOn,
    applicable: compared.applicable.comparison,
    all: compared.all.comparison,
    runsWithoutPrompt,
  } as const;
  return { ...result, warnings: warningsOf(result, totals, warnings) };
}
