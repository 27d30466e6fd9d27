import { oneLine, quote, truncate } from '#libs/shared/kernel';
import {
  baselineName,
  casesLine,
  gainOf,
  reasonOfQuery,
  summaryRows,
  triggersLine,
  type AnnotatedReport,
} from './wording.js';

/** GitHub refuses a comment above 65,536 characters. */
const MAX_CHARACTERS = 60_000;
const MAX_LISTED = 20;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** No markup, link or mention. A forge finds the last two after rendering, so a word joiner breaks them up. */
const plain = (text: string) =>
  truncate(oneLine(text), 600)
    .toWellFormed()
    .replace(/\p{Bidi_Control}/gu, '\ufffd')
    .replace(/[\\`*[\]|~$#]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=]|(?<=^\d+)[.)]/gi, '\\$&')
    .replace(/[&<>]/g, (mark) => ENTITIES[mark] ?? mark)
    .replace(/@|#(?=\d)|:(?=\/\/)|www(?=\.)/gi, '$&&#8288;');

const row = (cells: string[]) => `| ${cells.join(' | ')} |`;
const table = (titles: string[], rows: string[][]) =>
  [titles, titles.map(() => '---'), ...rows].map(row).join('\n');

function list(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [
    `**${title}**`,
    [...lines.slice(0, MAX_LISTED), ...more].map((line) => `- ${plain(line)}`).join('\n'),
  ];
}

function section(report: AnnotatedReport): string {
  const {
    key,
    status,
    agent,
    model,
    judge,
    digest,
    run_summary,
    failures,
    triggers,
    displaces,
    weakening,
    notes,
  } = report;
  const facts = Object.entries({ Digest: digest.slice(0, 12), agent, model, judge }).flatMap(
    ([name, value]) => (value ? `${name} ${plain(value)}` : []),
  );
  const missed = (triggers?.items ?? []).filter(({ passed }) => !passed);
  return [
    `### ${plain(key)}: ${status}`,
    ...(facts.length > 0 ? [`${facts.join(', ')}.`] : []),
    ...(run_summary
      ? [
          table(
            ['Mean (95% interval)', 'With skill', baselineName(report), 'Difference'],
            summaryRows(run_summary),
          ),
        ]
      : []),
    ...list('Why it did not pass', failures),
    ...list(
      'Failed queries',
      missed.map((each) => `${quote(each.query)}: ${reasonOfQuery(each)}`),
    ),
    ...list(
      'Queries that it would take',
      displaces.flatMap((each) => each.queries.map((query) => `From ${each.key}: ${quote(query)}`)),
    ),
    ...list(
      "Its suite asks less than the served version's",
      weakening.map(({ message }) => message),
    ),
    ...list('Notes', notes),
  ].join('\n\n');
}

/** For a pull request. Failures come first, so that they survive if it has to be cut. */
export function toMarkdown(reports: readonly AnnotatedReport[]): string {
  if (reports.length === 0) return '## Skill evals\n\nNo skill was evaluated.\n';
  const sorted = reports.toSorted(
    (left, right) => Number(left.status === 'passed') - Number(right.status === 'passed'),
  );
  const passed = reports.filter(({ status }) => status === 'passed').length;
  const overview = sorted
    .slice(0, 100)
    .map((report) => [
      plain(report.key),
      report.status === 'passed' ? 'passed' : `**${report.status}**`,
      casesLine(report),
      gainOf(report)?.label ?? '',
      triggersLine(report),
      plain(truncate(report.displaces.map(({ key }) => key).join(', '), 100)),
    ]);
  let text = `## Skill evals: ${passed} of ${reports.length} passed\n\n${table(['Skill', 'Result', 'Cases', 'Effect', 'Triggers', 'Displaces'], overview)}\n`;
  for (const [index, report] of sorted.entries()) {
    const next = `\n${section(report)}\n`;
    if (text.length + next.length > MAX_CHARACTERS)
      return `${text}\nThe details of ${sorted.length - index} more do not fit. The JSON report has them.\n`;
    text += next;
  }
  return text;
}
