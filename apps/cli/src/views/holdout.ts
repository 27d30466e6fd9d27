import {
  HOLDOUT_COMPARISONS,
  HOLDOUT_VERDICTS,
  holdoutRows,
  type HoldoutReport,
} from '#libs/shared/contracts';
import type { Style } from '../terminal/style.js';
import { inScope, shortTime } from './words.js';

function comparisonLines(report: HoldoutReport, which: HoldoutReport['judgedOn'], style: Style): string[] {
  return [
    '',
    style.bold(HOLDOUT_COMPARISONS[which]),
    ...style.table(holdoutRows(report[which]), [
      { title: 'measure', cell: ({ measure }) => measure },
      { title: 'with it', cell: ({ withSkill }) => withSkill, align: 'right' },
      { title: 'held out', cell: ({ heldOut }) => heldOut, align: 'right' },
      { title: 'difference', cell: ({ difference }) => difference, align: 'right' },
      { title: 'interval', cell: ({ interval }) => interval, align: 'right' },
    ]),
  ];
}

export function holdoutView(report: HoldoutReport, style: Style): string[] {
  const { key, scope, status, percent, startedAt, endsAt, endedAt, verdict, summary, warnings } = report;
  const paint = { helps: style.green, hurts: style.red, no_difference: String, too_little_traffic: String };
  return [
    `${style.bold(key)}${inScope(scope)}: holdout ${status}`,
    `Withheld from ${percent}% of people, from ${shortTime(startedAt)} to ${shortTime(endedAt ?? endsAt)}.`,
    '',
    style.bold(paint[verdict](`${HOLDOUT_VERDICTS[verdict]}.`)),
    ...style.prose(summary),
    ...warnings.flatMap(({ message }) => [
      '',
      ...style.prose(`Warning: ${message}`).map((line) => style.yellow(line)),
    ]),
    ...comparisonLines(report, 'applicable', style),
    ...comparisonLines(report, 'all', style),
  ];
}
