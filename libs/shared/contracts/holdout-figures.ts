// A holdout's figures in words, for the server, the CLI and the console alike.
import type { HoldoutArm, HoldoutComparison, HoldoutVerdict } from './holdout-results.js';
import { percentOf } from './outcomes.js';
import type { Difference } from './rollout-evidence.js';

export const HOLDOUT_VERDICTS: Record<HoldoutVerdict, string> = {
  helps: 'It helps',
  hurts: 'It hurts',
  no_difference: 'No difference found',
  too_little_traffic: 'Too little traffic',
};

export const HOLDOUT_COMPARISONS = {
  applicable: 'Runs that the skill applies to',
  all: 'All runs',
} as const;

const signed = (share: number, digits: number) =>
  (100 * share).toLocaleString('en', {
    signDisplay: 'exceptZero',
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });

/** As in "+3.5 to +12 points". */
export const rangeInPoints = ({ low, high }: Difference): string =>
  `${signed(low, 1)} to ${signed(high, 1)} points`;

export interface HoldoutRow {
  measure: string;
  withSkill: string;
  heldOut: string;
  difference: string;
  interval: string;
}

const NONE = '-';
const whole = (value: number) => value.toLocaleString('en');
const percent = (share: number) => percentOf(share, 1);
const seconds = (ms: number) => `${(ms / 1000).toLocaleString('en', { maximumFractionDigits: 1 })} s`;

const inPoints = (gap: Difference | null) =>
  gap ? { difference: `${signed(gap.estimate, 1)} points`, interval: rangeInPoints(gap) } : undefined;

const inPercent = (change: Difference | null) =>
  change
    ? {
        difference: `${signed(change.estimate, 0)}%`,
        interval: `${signed(change.low, 0)}% to ${signed(change.high, 0)}%`,
      }
    : undefined;

export function holdoutRows(comparison: HoldoutComparison): HoldoutRow[] {
  const row = (
    measure: string,
    field: keyof HoldoutArm,
    format: (value: number) => string,
    change = { difference: '', interval: '' },
  ) => {
    const cellOf = ({ [field]: value }: HoldoutArm) => (value === null ? NONE : format(value));
    return {
      measure,
      withSkill: cellOf(comparison.withSkill),
      heldOut: cellOf(comparison.heldOut),
      ...change,
    };
  };
  return [
    row('Success rate', 'successRate', percent, inPoints(comparison.difference)),
    row('Tokens a run', 'tokens', whole, inPercent(comparison.tokensChange)),
    row('Time a run', 'durationMs', seconds, inPercent(comparison.durationChange)),
    row('Loaded the skill', 'loadedShare', percent),
    row('Unknown outcome', 'unknownShare', percent),
    row('People', 'people', whole),
    row('Runs', 'runs', whole),
  ];
}
