import {
  MIN_PEOPLE_IN_ARM,
  type ArmComparison,
  type Difference,
  type RolloutAdvice,
} from '#libs/shared/contracts';
import { compareArms, type Arm, type Sample } from '#libs/formats/statistics';

/** With enough runs any fall is certain, but a smaller one is not worth taking a version back. */
const LEAST_FALL = 0.02;
/** A step is taken once it cannot cost all users together more than this much of their success rate. */
const TOLERATED_LOSS = 0.08;
/** However few a step would affect, it must not cost them more than this. */
const WIDEST_MARGIN = 0.25;
/** How long a step may go without enough people before a person is asked. */
const HOURS_FOR_PEOPLE = 24;
/** How long after `minHours` the evidence may stay inconclusive. It spans a weekend. */
const HOURS_FOR_EVIDENCE = 72;

export interface Progress {
  /** In percent. */
  steps: readonly number[];
  step: number;
  minHours: number;
  /** Since this step began. */
  hours: number;
}

/** The hours into a step at which the advice can change without a new run, in order. */
export const deadlinesOf = ({ minHours }: Pick<Progress, 'minHours'>): [number, number, number] => [
  minHours,
  Math.max(minHours, HOURS_FOR_PEOPLE),
  minHours + HOURS_FOR_EVIDENCE,
];

const points = (share: number) => `${share > 0 ? '+' : ''}${(100 * share).toFixed(1)}`;

const describe = ({ estimate, low, high }: Difference) =>
  `The candidate's success rate differs by ${points(estimate)} points (${points(low)} to ${points(high)}).`;

const CHOOSE = 'Promote it, stop it, or let it gather more runs.';

/** Each step must be seen at work, or strong evidence from the first would carry it through all the others. */
function isStepTried(samples: readonly Sample[], step: number): boolean {
  const rated = samples.filter((sample) => sample.period === step && sample.rated > 0);
  const peopleIn = (arm: Arm) =>
    new Set(rated.filter((one) => one.arm === arm).map((one) => one.subject)).size;
  return Math.min(peopleIn('stable'), peopleIn('candidate')) >= MIN_PEOPLE_IN_ARM;
}

function advise(
  { difference, warnings }: ArmComparison,
  isTried: boolean,
  progress: Progress,
): RolloutAdvice {
  // First, as neither a warning nor `minHours` may shield a worse version.
  if (difference && difference.high < 0 && difference.estimate <= -LEAST_FALL) {
    return {
      action: 'roll_back',
      reason: 'clearly_worse',
      message: `${describe(difference)} It is clearly worse.`,
    };
  }

  const [mayAdvanceAt, peopleDueAt, evidenceDueAt] = deadlinesOf(progress);
  const waitUntil = (hours: number, reason: RolloutAdvice['reason'], message: string): RolloutAdvice =>
    progress.hours < hours
      ? { action: 'wait', reason, message }
      : { action: 'ask', reason, message: `${message} ${CHOOSE}` };

  for (const { code, message } of warnings) {
    if (code !== 'too_few_people') return waitUntil(mayAdvanceAt, code, message);
  }
  if (!difference || !isTried) {
    const message = `There is too little traffic to judge this step: each arm needs rated runs from at least ${MIN_PEOPLE_IN_ARM} people.`;
    return waitUntil(peopleDueAt, 'too_little_traffic', message);
  }

  const next = progress.steps[progress.step + 1];
  const margin = Math.min(WIDEST_MARGIN, (100 * TOLERATED_LOSS) / (next ?? 100));
  const fall = `a fall of ${Number((100 * margin).toFixed(1))} points`;
  if (difference.low <= -margin) {
    return progress.hours < evidenceDueAt
      ? {
          action: 'wait',
          reason: 'inconclusive',
          message: `${describe(difference)} More runs must rule out ${fall}.`,
        }
      : waitUntil(
          0,
          'too_little_traffic',
          `${describe(difference)} There is too little traffic to rule out ${fall}.`,
        );
  }
  const message = `${describe(difference)} That rules out ${fall}.`;
  if (progress.hours < mayAdvanceAt) {
    return {
      action: 'wait',
      reason: 'min_hours',
      message: `${message} Each step lasts at least ${mayAdvanceAt} h.`,
    };
  }
  return { action: next === undefined ? 'complete' : 'advance', reason: 'no_worse', message };
}

/** Weighs a rollout's runs, whose periods are its steps, and says what to do. */
export function judge(
  samples: readonly Sample[],
  progress: Progress,
): ArmComparison & { advice: RolloutAdvice } {
  const shares = progress.steps.slice(0, progress.step + 1).map((percent) => percent / 100);
  const comparison = compareArms(samples, shares);
  return { ...comparison, advice: advise(comparison, isStepTried(samples, progress.step), progress) };
}
