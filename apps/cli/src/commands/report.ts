import type { Spec } from './spec.js';
import { flag, text } from './values.js';

export const report = {
  usage: 'report',
  summary: "Show each skill's and team's use over a period, and what to retire",
  details: 'Without a period, it covers the last 90 days. Days and quarters are in UTC. It names no person.',
  options: [
    text('--quarter <quarter>', 'such as 2026-Q4, or last or current'),
    text('--from <day>', 'the first day, such as 2026-10-01'),
    text('--to <day>', 'the last day (default: today)'),
    flag('--all', 'list every skill, and not just the first 25 of each table'),
    flag('--csv', 'print all of it as CSV'),
    text('-o, --output <file>', 'write that CSV to a file'),
  ],
  examples: [
    'report --quarter last',
    'report --from 2026-10-01 --to 2026-10-31 --json',
    'report --quarter 2026-Q4 --csv -o q4.csv',
  ],
  load: () => import('../actions/report.js'),
} as const satisfies Spec;
