import {
  EVAL_ARMS,
  type ArmSummary,
  type CaseResult,
  type EvalArm,
  type EvalMeasure,
  type EvalRunSummary,
  type EvalTrial,
} from '#libs/shared/contracts';
import {
  meanOf,
  newcombeInterval,
  studentInterval,
  varianceOf,
  welchInterval,
  wilsonInterval,
  type Interval,
} from './intervals.js';

type Measure = keyof ArmSummary;
type Cases = readonly Pick<CaseResult, 'trials'>[];

/** The share of a trial's assertions that passed. An error passes nothing, and nor does what is ungraded. */
export function passRateOf({ error, assertion_results: results }: EvalTrial): number | undefined {
  if (error) return 0;
  return results.length > 0 ? results.filter(({ passed }) => passed).length / results.length : undefined;
}

/** A baseline that broke says nothing of the task without the skill, and as a 0 it would show as a gain. */
const hasRun = ({ arm, error }: EvalTrial) =>
  !error || (arm === 'with_skill' && error.code !== 'budget_exhausted');

/** For each of a case's assertions, whether each arm that ran has a grade for it. An error fails them all. */
function comparedIn(trials: EvalTrial[]): boolean[] {
  const arms = EVAL_ARMS.map((arm) => trials.filter((trial) => trial.arm === arm && hasRun(trial)));
  const hasGrade = (trial: EvalTrial, at: number) =>
    !!trial.error || typeof trial.assertion_results[at]?.passed === 'boolean';
  const { assertion_results: results = [] } = trials.find(({ error }) => !error) ?? trials[0] ?? {};
  return results.map((_, at) =>
    arms.every((arm) => arm.length === 0 || arm.some((trial) => hasGrade(trial, at))),
  );
}

/**
 * A gap in the grading must favour neither arm. So an assertion that one arm never had graded passes in neither,
 * and a trial that lacks a grade which its repeats have is left out.
 */
function passRatesOf(trials: EvalTrial[], arm: EvalArm): number[] {
  const isCompared = comparedIn(trials);
  return trials.flatMap((trial) => {
    if (trial.arm !== arm || !hasRun(trial)) return [];
    if (trial.error) return 0;
    const grades = trial.assertion_results.map(({ passed }, at) => isCompared[at] && passed);
    return grades.length === 0 || grades.includes(null) ? [] : grades.filter(Boolean).length / grades.length;
  });
}

function valuesOf(trials: EvalTrial[], arm: EvalArm, measure: Measure): number[] {
  if (measure === 'pass_rate') return passRatesOf(trials, arm);
  return trials
    .filter((trial) => trial.arm === arm && hasRun(trial))
    .flatMap((trial) => (measure === 'tokens' ? (trial.total_tokens ?? []) : trial.duration_ms / 1000));
}

/** Adding 0 turns -0 into 0. */
const rounded = (value: number) => Math.round(value * 1e4) / 1e4 + 0;

/**
 * Repeats of a case are not independent, so an interval over cases is the honest one. But one case gives none,
 * and a few cases that agree give one of no width. So it is widened to cover the interval over trials.
 */
function covering(intervals: (Interval | null)[], [least, most]: Interval): Interval | null {
  const ends = intervals.flatMap((interval) => interval ?? []);
  if (ends.length === 0) return null;
  return [rounded(Math.max(least, Math.min(...ends))), rounded(Math.min(most, Math.max(...ends)))];
}

function measureOf(cases: Cases, arm: EvalArm, measure: Measure): EvalMeasure | null {
  const byCase = cases
    .map(({ trials }) => valuesOf(trials, arm, measure))
    .filter((values) => values.length > 0);
  if (byCase.length === 0) return null;
  const all = byCase.flat();
  const means = byCase.map(meanOf);
  const mean = meanOf(means);
  const interval =
    measure === 'pass_rate'
      ? covering([studentInterval(means), wilsonInterval(mean, all.length)], [0, 1])
      : covering([studentInterval(means), studentInterval(all)], [0, Infinity]);
  return { mean: rounded(mean), stddev: rounded(Math.sqrt(varianceOf(all))), interval };
}

/** Paired by case, so that a hard case does not count as noise. */
function deltaOf(cases: Cases, measure: Measure): { mean: number | null; interval: Interval | null } {
  const pairs = cases
    .map(({ trials }) => ({
      left: valuesOf(trials, 'with_skill', measure),
      right: valuesOf(trials, 'without_skill', measure),
    }))
    .filter(({ left, right }) => left.length > 0 && right.length > 0);
  const [first] = pairs;
  const isUnknown = measure === 'pass_rate' && !cases.some(({ trials }) => comparedIn(trials).includes(true));
  if (!first || isUnknown) return { mean: null, interval: null };
  const differences = pairs.map(({ left, right }) => meanOf(left) - meanOf(right));
  const mean = rounded(meanOf(differences));
  if (measure !== 'pass_rate') {
    const interval = studentInterval(differences) ?? welchInterval(first.left, first.right);
    return { mean, interval: covering([interval], [-Infinity, Infinity]) };
  }
  const rate = (side: 'left' | 'right') => meanOf(pairs.map((pair) => meanOf(pair[side])));
  const size = (side: 'left' | 'right') => pairs.flatMap((pair) => pair[side]).length;
  const overTrials = newcombeInterval(rate('left'), size('left'), rate('right'), size('right'));
  return { mean, interval: covering([studentInterval(differences), overTrials], [-1, 1]) };
}

/** The format's `run_summary`, in which each case weighs the same. Null if there was no trial. */
export function summaryOf(cases: Cases): EvalRunSummary | null {
  if (cases.every(({ trials }) => trials.length === 0)) return null;
  const each = <Value>(of: (measure: Measure) => Value) => ({
    pass_rate: of('pass_rate'),
    time_seconds: of('time_seconds'),
    tokens: of('tokens'),
  });
  const deltas = each((measure) => deltaOf(cases, measure));
  return {
    with_skill: each((measure) => measureOf(cases, 'with_skill', measure)),
    without_skill: each((measure) => measureOf(cases, 'without_skill', measure)),
    delta: {
      ...each((measure) => deltas[measure].mean),
      intervals: each((measure) => deltas[measure].interval),
    },
  };
}
