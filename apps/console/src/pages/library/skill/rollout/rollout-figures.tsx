import {
  describeDifference,
  measuresOf,
  type Arm,
  type ArmFigures,
  type Measure,
  type RolloutPoint,
  type RolloutReport,
} from '#libs/shared/contracts';
import { DataTable } from '../../../../ui/data-table.js';
import { formatPercent } from '../../../../ui/format.js';
import { Muted, Time } from '../../../../ui/text.js';

const rateOf = ({ successRate }: ArmFigures) => successRate !== null && formatPercent(successRate);

/** Both arms side by side. */
export function ArmTable({ report }: { report: RolloutReport }) {
  const { stable, candidate } = report;
  const column = (arm: Arm) => ({ numeric: (measure: Measure) => measure[arm] ?? <Muted>not known</Muted> });
  return (
    <DataTable
      label="Arms"
      rows={measuresOf(report)}
      keyOf={({ name }) => name}
      columns={{
        Measure: ({ name }) => name,
        [`v${stable.version}, stable`]: column('stable'),
        [`v${candidate.version}, candidate`]: column('candidate'),
        'Difference (90% interval)': { numeric: (measure) => measure.difference },
      }}
    />
  );
}

/** What the chart draws, newest first. */
export function HistoryTable({ report: { history, stable, candidate } }: { report: RolloutReport }) {
  return (
    <DataTable<RolloutPoint>
      label="Arms over time"
      rows={history.toReversed()}
      keyOf={({ at }) => at}
      columns={{
        Until: ({ at }) => <Time at={at} exact />,
        Step: { numeric: ({ percent }) => `${percent}%` },
        'Rated runs': { numeric: (point) => point.stable.rated + point.candidate.rated },
        [`v${stable.version}`]: { numeric: (point) => rateOf(point.stable) },
        [`v${candidate.version}`]: { numeric: (point) => rateOf(point.candidate) },
        Difference: { numeric: ({ difference }) => difference && describeDifference(difference) },
      }}
    />
  );
}
