// The words that the console and the CLI share for rollouts and outcomes.
import { percentOf } from './outcomes.js';
import type {
  ArmComparison,
  ArmFigures,
  ArmWarning,
  Difference,
  RolloutAdvice,
  RolloutArm,
  RolloutReport,
} from './rollout-evidence.js';
import { MAX_ROLLOUT_HOURS, MAX_ROLLOUT_STEPS, type Arm } from './rollouts.js';
import type { Basis } from './runs.js';

export const BASIS_TEXT: Record<Basis, string> = {
  person: "the person's own rating",
  reply: 'what they said next',
  check: 'the last test, build or linter',
  judge: "the org's judging model",
  agent: "the agent's own report",
};

export const ADVICE_TEXT: Record<RolloutAdvice['action'], string> = {
  wait: 'It stays at this step for now',
  advance: 'It is about to take the next step',
  complete: 'It is about to reach everyone',
  roll_back: 'It is about to be rolled back',
  ask: 'It needs a decision',
};

export const STEPS_RULE = `Give up to ${MAX_ROLLOUT_STEPS} rising whole percentages that start below 100, such as 10,25,50.`;

/** The steps in a text such as `10, 25, 50%`. Undefined if it breaks `STEPS_RULE`. */
export function parseSteps(text: string): number[] | undefined {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const steps = words.map((word) => Number(/^(\d{1,3})%?$/.exec(word)?.[1]));
  const rises = steps.every((step, index) => step > (steps[index - 1] ?? 0) && step <= (index ? 100 : 99));
  return rises && steps.length > 0 && steps.length <= MAX_ROLLOUT_STEPS ? steps : undefined;
}

/** Undefined unless it is a number from 0 to `MAX_ROLLOUT_HOURS`. */
export const parseHours = (text: string): number | undefined =>
  /^\s*(\d+\.?\d*|\.\d+)\s*$/.test(text) && Number(text) <= MAX_ROLLOUT_HOURS ? Number(text) : undefined;

/** A share in hundredths, with its sign. It is never rounded to zero, since its side of zero is what counts. */
export function signedPoints(share: number, digits = 1): string {
  if (Math.abs(share) < 1e-6) return '0';
  const size = Math.abs(100 * share).toFixed(digits);
  return Number(size) === 0 ? signedPoints(share, digits + 1) : `${share < 0 ? '−' : '+'}${size}`;
}

export const describeInterval = ({ low, high }: Difference): string =>
  `${signedPoints(low)} to ${signedPoints(high)}`;

/** Of success rates: `−4.2 points (−9.0 to +0.6)`. */
export const describeDifference = (difference: Difference): string =>
  `${signedPoints(difference.estimate)} points (${describeInterval(difference)})`;

/** Of tokens or time: `+12% (+4% to +21%)`. */
export const describeChange = ({ estimate, low, high }: Difference): string =>
  `${signedPoints(estimate, 0)}% (${signedPoints(low, 0)}% to ${signedPoints(high, 0)}%)`;

function describeArm({ version, successRate, rated, people }: RolloutArm): string {
  const rate = successRate === null ? 'no rate' : `${percentOf(successRate)} success`;
  return `v${version}: ${rate} (${people} ${people === 1 ? 'person' : 'people'}, ${rated} rated run${rated === 1 ? '' : 's'}).`;
}

export const describeEvidence = ({ stable, candidate }: Record<'stable' | 'candidate', RolloutArm>): string =>
  `${describeArm(stable)} ${describeArm(candidate)}`;

/** A row of the table that sets the arms side by side. An arm's figure is null while it has too few people. */
export interface Measure extends Record<Arm, string | null> {
  name: string;
  difference?: string | null;
}

const whole = (value: number) => Math.round(value).toLocaleString('en');
const seconds = (ms: number) => `${(ms / 1000).toLocaleString('en', { maximumFractionDigits: 1 })} s`;

export function measuresOf(comparison: ArmComparison): Measure[] {
  const { difference, tokensChange, durationChange } = comparison;
  const measure = (name: string, of: keyof ArmFigures, format = whole, change?: string | null): Measure => {
    const figure = (arm: Arm) => (comparison[arm][of] === null ? null : format(comparison[arm][of]));
    return { name, stable: figure('stable'), candidate: figure('candidate'), difference: change };
  };
  return [
    measure(
      'Success rate',
      'successRate',
      (rate) => percentOf(rate, 1),
      difference && describeDifference(difference),
    ),
    measure('Tokens in a run', 'tokens', whole, tokensChange && describeChange(tokensChange)),
    measure('Time of a run', 'durationMs', seconds, durationChange && describeChange(durationChange)),
    measure('People', 'people'),
    measure('Runs', 'runs'),
    measure('Rated runs', 'rated'),
    measure('Unknown outcomes', 'unknownShare', percentOf),
  ];
}

/** The warnings that the advice does not repeat. */
export const otherWarnings = ({ advice, warnings }: RolloutReport): ArmWarning[] =>
  warnings.filter(({ code }) => (code === 'too_few_people' ? 'too_little_traffic' : code) !== advice?.reason);

type Standing = Pick<RolloutReport, 'status' | 'percent'> &
  Record<'stable' | 'candidate', { version: number }>;

/** Who gets what, or how it ended. */
export function describeRollout({ status, percent, stable, candidate }: Standing): string {
  switch (status) {
    case 'running':
      return `${percent}% of people get version ${candidate.version}, and the others version ${stable.version}.`;
    case 'completed':
      return `Version ${candidate.version} took the place of version ${stable.version} for everyone.`;
    case 'rolled_back':
      return `Version ${candidate.version} was rolled back to version ${stable.version}.`;
    case 'stopped':
      return `The rollout of version ${candidate.version} was stopped.`;
  }
}
