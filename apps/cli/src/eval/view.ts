import {
  baselineName,
  casesLine,
  gainOf,
  reasonOfQuery,
  statusOfTrial,
  summaryRows,
  triggersLine,
} from '#libs/formats/evals';
import { EVAL_STATUSES, type CaseResult, type EvalArm, type EvalStatus } from '#libs/shared/contracts';
import { oneLine, quote, truncate } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { count } from '../views/words.js';
import type { EvalOutcome } from './evaluate.js';

const paintOf = (status: EvalStatus, style: Style) =>
  ({ passed: style.green, failed: style.red, ungraded: style.yellow })[status];

function passesIn({ trials }: CaseResult, arm: EvalArm): string {
  const own = trials.filter((trial) => trial.arm === arm);
  return own.length > 0
    ? `${own.filter((trial) => statusOfTrial(trial) === 'passed').length}/${own.length}`
    : '';
}

/** The first evidence for each assertion that failed with the skill. */
function evidenceOf({ id, name, trials, status }: CaseResult): [string, string][] {
  const own = trials.filter(({ arm, error }) => arm === 'with_skill' && !error && status === 'failed');
  const failed = own.flatMap((trial) => trial.assertion_results).filter(({ passed }) => passed === false);
  const byText = new Map(failed.toReversed().map(({ text, evidence }) => [text, evidence]));
  return [...byText].reverse().map(([text, evidence]) => [name ?? id, `${text}: ${truncate(evidence, 300)}`]);
}

export function outcomeView(item: EvalOutcome & { workspace?: string }, outer: Style): string[] {
  const style = outer.indented();
  const { key, path, version, status, triggers, run_summary, cases } = item;
  const baseline = baselineName(item);
  const apart = (lines: string[]) => (lines.length > 0 ? ['', ...lines] : []);
  const prose = (lines: string[]) => lines.flatMap((line) => style.prose(oneLine(line)));
  const missed = (triggers?.items ?? []).filter(({ passed }) => !passed);
  const body = [
    ...style.fields([
      ['Agent', [item.agent, item.model].filter(Boolean).join(', ')],
      ['Judge', item.judge],
      ['Triggers', triggersLine(item)],
      ['Cases', casesLine(item)],
      ['Workspace', item.workspace],
    ]),
    ...apart(
      style.table(cases, [
        { title: 'Case', cell: ({ id, name }) => truncate(oneLine(name ?? id), 40) },
        {
          title: 'Result',
          cell: (each) => each.error?.code ?? each.status,
          paint: (each) => paintOf(each.status, style),
        },
        { title: 'With skill', cell: (each) => passesIn(each, 'with_skill') },
        { title: baseline, cell: (each) => passesIn(each, 'without_skill') },
        { title: 'Prompt', cell: ({ prompt }) => truncate(oneLine(prompt), 60), cut: 'end' },
      ]),
    ),
    ...apart(
      style.table(
        run_summary ? summaryRows(run_summary) : [],
        ['Mean (95%)', 'With skill', baseline, 'Difference'].map((title, index) => ({
          title,
          cell: (row) => row[index],
        })),
      ),
    ),
    ...style.section('Why it did not pass', prose(item.failures)),
    ...style.reasonsSection('Failed assertions', cases.flatMap(evidenceOf)),
    ...style.reasonsSection(
      'Failed queries',
      missed.map((each) => [quote(each.query), reasonOfQuery(each)]),
    ),
    ...style.reasonsSection(
      'Displaces',
      item.displaces.flatMap((each) =>
        each.queries.map((query): [string, string] => [each.key, quote(query)]),
      ),
    ),
    ...style.section(
      "Its suite asks less than the served version's",
      prose(item.weakening.map(({ message }) => message)),
    ),
    ...apart(prose([...item.notes, ...(item.recorded ? [item.recorded.message] : [])]).map(style.dim)),
  ];
  const place = path ? ` (${oneLine(path)})` : ` v${version}`;
  const gain = gainOf(item);
  return [
    `${outer.bold(key)}${place}: ${paintOf(status, outer)(status)}${gain ? `, ${gain.label}` : ''}`,
    ...indent(body[0] === '' ? body.slice(1) : body),
    '',
  ];
}

export function totalView(statuses: EvalStatus[], style: Style): string[] {
  const totals = EVAL_STATUSES.flatMap((wanted) => {
    const amount = statuses.filter((status) => status === wanted).length;
    return amount > 0 ? `${amount} ${paintOf(wanted, style)(wanted)}` : [];
  });
  return [
    statuses.length > 0
      ? `${style.bold(count(statuses.length, 'skill'))}: ${totals.join(', ')}.`
      : 'No skill has changed.',
  ];
}
