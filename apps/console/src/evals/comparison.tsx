import type { EvalRunSummary } from '#libs/shared/contracts';
import { DataTable } from '../ui/data-table.js';
import { Hint, Muted } from '../ui/text.js';
import { Tag } from '../ui/tones.js';
import { deltaOf, figureOf, type Figure, type Metric } from './figures.js';

const METRICS: Record<Metric, string> = { pass_rate: 'Pass rate', time_seconds: 'Time', tokens: 'Tokens' };

export const nameOfBaseline = (baseline: string | null): string => (baseline ? 'Served version' : 'No skill');

function WithRange({ figure }: { figure?: Figure }) {
  if (!figure) return <Muted>not measured</Muted>;
  return (
    <>
      {figure.value}
      {figure.range && <Hint size="xs">{figure.range}</Hint>}
    </>
  );
}

export function Gain({ summary }: { summary: EvalRunSummary }) {
  const delta = deltaOf('pass_rate', summary);
  if (!delta) return null;
  const { direction, value } = delta;
  if (direction === 0) return <Tag>{value}, uncertain</Tag>;
  return <Tag tone={direction > 0 ? 'good' : 'bad'}>{value}</Tag>;
}

/** The mean of a trial in each arm. */
export function Comparison({ summary, baseline }: { summary: EvalRunSummary; baseline: string | null }) {
  return (
    <>
      <DataTable
        label="With and without"
        rows={Object.keys(METRICS) as Metric[]}
        keyOf={(metric) => metric}
        columns={{
          'Per trial': (metric) => METRICS[metric],
          'This version': {
            numeric: (metric) => <WithRange figure={figureOf(metric, summary.with_skill[metric])} />,
          },
          [nameOfBaseline(baseline)]: {
            numeric: (metric) => <WithRange figure={figureOf(metric, summary.without_skill[metric])} />,
          },
          Difference: { numeric: (metric) => <WithRange figure={deltaOf(metric, summary)} /> },
        }}
      />
      <Hint size="xs">Each mean has its 95% interval beneath it, where there were enough trials.</Hint>
    </>
  );
}
