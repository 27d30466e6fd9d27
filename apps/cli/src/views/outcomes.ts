import {
  BASES,
  OUTCOMES,
  percentOf,
  unknownVersionRows,
  type OutcomePage,
  type OutcomeRow,
} from '#libs/shared/contracts';
import type { Style } from '../terminal/style.js';
import type { Column } from '../terminal/table.js';
import { regressionLines } from './regressions.js';
import { inScope, toneOf } from './words.js';

/** One for every 2.5 points, with both ends. */
const BAR_CELLS = 41;
const SCALE = `${'0%'.padEnd(19)}50%${'100%'.padStart(19)}`;

const percent = (share: number) => percentOf(share, 1);
const cellOf = (share: number) => Math.round(share * (BAR_CELLS - 1));

function barOf({ successRate, interval }: OutcomeRow): string {
  if (successRate === null || !interval) return '';
  const markAt = (cell: number) => {
    if (cell === cellOf(successRate)) return '●';
    return cell >= cellOf(interval.low) && cell <= cellOf(interval.high) ? '━' : '·';
  };
  return Array.from({ length: BAR_CELLS }, (_, cell) => markAt(cell)).join('');
}

const figure = (title: string, cell: Column<OutcomeRow>['cell']): Column<OutcomeRow> => ({
  title,
  cell,
  align: 'right',
});

export function outcomesView(page: OutcomePage, style: Style): string[] {
  const { key, scope, regression, note } = page;
  const items: OutcomeRow[] = [...page.items, ...unknownVersionRows(page)];
  const version: Column<OutcomeRow> = {
    title: 'version',
    cell: (row) => (row.version ? `v${row.version}` : 'unknown'),
  };
  const counts = style.table(items, [
    version,
    {
      title: 'status',
      cell: ({ served, status = '' }) => (served ? 'served' : status),
      paint: ({ served, status = '' }) => (served ? style.bold : toneOf(status, style)),
    },
    figure('loads', ({ loads }) => loads),
    figure('runs', ({ runs }) => runs),
    ...OUTCOMES.map((outcome) => figure(outcome, ({ outcomes }) => outcomes[outcome])),
  ]);
  const rates = style.tableOr(
    'No run with a known outcome has named this skill yet.',
    items.filter(({ rated }) => rated > 0),
    [
      version,
      figure('rate', ({ successRate }) => percent(successRate ?? 0)),
      figure(
        '95% interval',
        ({ interval }) => interval && `${percent(interval.low)} to ${percent(interval.high)}`,
      ),
      {
        title: SCALE,
        cell: barOf,
        paint: (row) => (regression && row.version === regression.version ? style.red : String),
      },
    ],
  );
  const bases = style.indented().table(
    items.filter(({ rated }) => rated > 0),
    [version, ...BASES.map((basis) => figure(basis, ({ byBasis }) => byBasis[basis]))],
  );
  return [
    `${style.bold(key)}${inScope(scope)}`,
    '',
    ...counts,
    '',
    ...rates,
    ...style.section('Rated runs by basis, weightiest first', bases),
    ...(regression ? ['', ...regressionLines(regression, style)] : []),
    '',
    ...style.prose(note).map((line) => style.dim(line)),
  ];
}
