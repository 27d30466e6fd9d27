import { baselineName, summaryRows } from '#libs/formats/evals';
import type {
  EvalCount,
  EvalRegression,
  EvalResult,
  EvalResultDetail,
  ReviewEvals,
} from '#libs/shared/contracts';
import { oneLine, quote } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { commandLine, count, inScope, shortDigest, shortTime, toneOf } from './words.js';

const share = ({ passed, total }: EvalCount) => (total > 0 ? `${passed}/${total}` : '');

const isPartial = ({ status, complete }: EvalResult) => status === 'passed' && complete === false;

function tableOf(results: readonly EvalResult[], style: Style): string[] {
  return style.table(results, [
    { title: 'Id', cell: ({ id }) => id, align: 'right' },
    { title: 'Files', cell: ({ version, digest }) => (version ? `v${version}` : shortDigest(digest)) },
    {
      title: 'Result',
      cell: (each) => (isPartial(each) ? 'passed in part' : each.status),
      paint: (each) => toneOf(isPartial(each) ? 'ungraded' : each.status, style),
    },
    { title: 'Cases', cell: ({ cases }) => share(cases) },
    { title: 'Queries', cell: ({ queries }) => share(queries) },
    { title: 'Agent', cell: ({ agent }) => agent ?? 'none (estimate)' },
    { title: 'Model', cell: ({ model }) => model, cut: 'end' },
    { title: 'By', cell: ({ recordedByName }) => oneLine(recordedByName), cut: 'end' },
    { title: 'When', cell: ({ recordedAt }) => shortTime(recordedAt) },
  ]);
}

function findingsLines(result: EvalResult, style: Style): string[] {
  const { findings } = result;
  if (!findings) return [style.dim('Its details have been erased.')];
  const { failures, displaces, run_summary } = findings;
  const titles = ['Mean (95%)', 'With skill', baselineName(result), 'Difference'];
  return [
    ...style.table(
      run_summary ? summaryRows(run_summary) : [],
      titles.map((title, at) => ({ title, cell: (row) => row[at] })),
    ),
    ...failures.flatMap((failure) => style.prose(oneLine(failure))),
    ...style.reasons(
      displaces.flatMap(({ key, queries }) =>
        queries.map((query): [string, string] => [key, `would lose ${quote(query)}`]),
      ),
    ),
  ];
}

export const resultsView = ({ items }: { items: EvalResult[] }, style: Style): string[] =>
  items.length > 0 ? tableOf(items, style) : ['No result is recorded. "skillhive skill eval" records one.'];

export function resultView(result: EvalResultDetail, style: Style): string[] {
  const unmet = (result.report?.cases ?? []).flatMap(({ id, name, trials }) =>
    trials
      .filter(({ arm }) => arm === 'with_skill')
      .flatMap((trial) => trial.assertion_results.filter(({ passed }) => !passed))
      .map(({ text, evidence }): [string, string] => [name ?? id, `${text}: ${evidence}`]),
  );
  return [
    ...tableOf([result], style),
    '',
    ...findingsLines(result, style),
    ...style.reasonsSection('Assertions that did not pass', unmet),
  ];
}

/** Nothing for a skill that has never had evals, in an org that asks for none. */
export function reviewEvalsSection(evals: ReviewEvals, outer: Style): string[] {
  const { required, shortfall, suite, weakening, decidedBy, results, counts } = evals;
  if (!required && !suite && weakening.length + results.length === 0) return [];
  const style = outer.indented();
  const total = counts.passed + counts.failed + counts.ungraded;
  const deciding = results.find(({ id }) => id === decidedBy);
  const details = deciding ? findingsLines(deciding, style) : [];
  const blocks = [
    [
      ...style
        .prose(oneLine(shortfall ?? 'It has passed its evals.'))
        .map(shortfall ? style.yellow : style.green),
      ...(counts.failed > 0 && total > 1
        ? [style.yellow(`These same files failed ${counts.failed} of ${count(total, 'run')}.`)]
        : []),
    ],
    tableOf(results, style),
    details.length > 0 ? [`Result ${decidedBy}, which counts:`, ...indent(details)] : [],
    weakening.length > 0
      ? [
          style.yellow('Its suite asks less than that of the version that it replaces:'),
          ...indent(weakening.flatMap(({ message }) => style.prose(oneLine(message)))),
        ]
      : [],
  ];
  return outer.section('Evals', blocks.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1));
}

/** A flag, with the commands that settle it. */
export function evalRegressionLines(regression: EvalRegression, style: Style): string[] {
  const { key, scope, version, failed, message } = regression;
  const command = (words: string) => style.cyan(commandLine(`skill ${words}`, scope));
  const next = style.fields([
    ['See why', command(`eval-results ${key} --id ${failed.id}`)],
    ['Keep it', command(`dismiss ${key} ${version}`)],
  ]);
  return [
    `${style.bold(key)} v${version}${inScope(scope)} ${style.red('fails its evals')} ${style.dim(`(since ${shortTime(failed.at)})`)}`,
    ...indent([...style.prose(`${message} It is still served.`), ...next]),
  ];
}
