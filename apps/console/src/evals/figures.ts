import type { EvalCount, EvalMeasure, EvalRunSummary } from '#libs/shared/contracts';
import { formatNumber } from '../ui/format.js';

export type Metric = keyof EvalRunSummary['with_skill'];

const rounded = (value: number, digits = 0) => formatNumber(Number(value.toFixed(digits)) + 0);

/** A difference of two shares is in points, and not in percent. */
const UNITS: Record<Metric, { number: (value: number) => string; unit: string; deltaUnit: string }> = {
  pass_rate: { number: (share) => rounded(100 * share), unit: '%', deltaUnit: ' points' },
  time_seconds: { number: (seconds) => rounded(seconds, 1), unit: ' s', deltaUnit: ' s' },
  tokens: { number: rounded, unit: '', deltaUnit: '' },
};

const signed = (text: string) =>
  text === '0' ? text : text.startsWith('-') ? `−${text.slice(1)}` : `+${text}`;

export interface Figure {
  value: string;
  /** Its 95% interval. */
  range?: string;
}

export function figureOf(metric: Metric, measure: EvalMeasure | null): Figure | undefined {
  const { number, unit } = UNITS[metric];
  if (!measure) return undefined;
  return {
    value: number(measure.mean) + unit,
    range: measure.interval?.map((end) => number(end)).join(' to '),
  };
}

/** `direction` is 0 unless the whole interval lies on one side of zero. */
export function deltaOf(
  metric: Metric,
  { delta }: EvalRunSummary,
): (Figure & { direction: number }) | undefined {
  const { number, deltaUnit } = UNITS[metric];
  const [value, interval] = [delta[metric], delta.intervals[metric]];
  if (value === null) return undefined;
  return {
    value: signed(number(value)) + deltaUnit,
    range: interval?.map((end) => signed(number(end))).join(' to '),
    direction: !interval ? 0 : interval[0] > 0 ? 1 : interval[1] < 0 ? -1 : 0,
  };
}

export const passedOf = ({ passed, total }: EvalCount): string | false =>
  total > 0 && `${formatNumber(passed)} of ${formatNumber(total)}`;

export const agentOf = ({ agent, model }: { agent: string | null; model: string | null }): string =>
  agent ? [agent, model].filter(Boolean).join(' with ') : 'no agent';
