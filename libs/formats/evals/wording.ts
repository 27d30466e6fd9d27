import type {
  ArmSummary,
  EvalMeasure,
  EvalReport,
  EvalRunSummary,
  QueryResult,
  SuiteWeakening,
} from '#libs/shared/contracts';

/** A report, with what only the one who ran it knows. */
export interface AnnotatedReport extends EvalReport {
  /** What was left out or assumed, in sentences. */
  notes: string[];
  /** How its suite asks less than the served version's. */
  weakening: SuiteWeakening[];
  /** Why it could not be evaluated at all. */
  error?: { code: string; message: string };
}

const signed = (text: string) =>
  text.startsWith('-') || Number.parseFloat(text) === 0 ? text.replace(/^-(?=0(\.0)?$)/, '') : `+${text}`;

const MEASURES: [keyof ArmSummary, string, (value: number) => string, string, string][] = [
  ['pass_rate', 'Pass rate', (value) => (100 * value).toFixed(0), '%', ' points'],
  ['time_seconds', 'Time', (value) => value.toFixed(1), ' s', ' s'],
  ['tokens', 'Tokens', (value) => value.toFixed(0), '', ''],
];

export const baselineName = ({ baseline }: Pick<EvalReport, 'baseline'>): string =>
  baseline ? 'Served version' : 'Without skill';

/** For each measure that was taken: its name, then with the skill, the baseline and the difference, with intervals. */
export function summaryRows({
  with_skill,
  without_skill,
  delta,
}: EvalRunSummary): [string, string, string, string][] {
  return MEASURES.filter(([name]) => with_skill[name] ?? without_skill[name]).map(
    ([name, title, format, unit, deltaUnit]) => {
      const cell = (
        mean: number | null | undefined,
        interval: EvalMeasure['interval'] | undefined,
        show: typeof format,
        suffix: string,
      ) =>
        typeof mean === 'number'
          ? `${show(mean)}${suffix}${interval ? ` (${interval.map(show).join(' to ')})` : ''}`
          : '';
      const arm = (summary: ArmSummary) => cell(summary[name]?.mean, summary[name]?.interval, format, unit);
      return [
        title,
        arm(with_skill),
        arm(without_skill),
        cell(delta[name], delta.intervals[name], (value) => signed(format(value)), deltaUnit),
      ];
    },
  );
}

export function reasonOfQuery({ error, should_trigger, trigger_rate, takenBy }: QueryResult): string {
  if (error) return `${error.code}: ${error.message}`;
  const rate =
    trigger_rate > 0 && trigger_rate < 1
      ? ` It loaded in ${Math.round(100 * trigger_rate)}% of the trials.`
      : '';
  if (!should_trigger) return `It loads the skill, and should not.${rate}`;
  return `It should load the skill, and ${takenBy.length > 0 ? `goes to ${takenBy.join(', ')}` : 'does not'}.${rate}`;
}

export function triggersLine({ triggers }: EvalReport): string {
  if (!triggers) return '';
  return `${triggers.passed} of ${triggers.total} (${triggers.method === 'estimate' ? 'estimate by search' : 'real loads'})`;
}

export function casesLine({ cases }: EvalReport): string {
  return cases.length > 0
    ? `${cases.filter(({ status }) => status === 'passed').length} of ${cases.length}`
    : '';
}

/** What the difference in pass rate amounts to, and what its reader should know. Undefined if no case ran. */
export function gainOf({
  cases,
  run_summary,
  baseline,
}: Pick<EvalReport, 'cases' | 'run_summary' | 'baseline'>): { label: string; advice?: string } | undefined {
  if (!run_summary) return undefined;
  const { pass_rate: gain, intervals } = run_summary.delta;
  const trials = cases.flatMap((each) => each.trials);
  if (trials.some(({ arm, error }) => error && arm === 'without_skill'))
    return {
      label: 'gain unknown',
      advice: 'The baseline had errors, so the difference is no measure of the skill.',
    };
  if (gain === null) return { label: 'gain unknown' };
  const points = Math.round(100 * Math.abs(gain));
  if (points > 0) {
    const [low = -1, high = 1] = intervals.pass_rate ?? [];
    const doubt = low > 0 || high < 0 ? '' : ' (uncertain)';
    return {
      label: `${gain > 0 ? 'gain' : 'loss'} of ${points} ${points === 1 ? 'point' : 'points'}${doubt}`,
    };
  }
  if (
    trials.some(
      ({ error, assertion_results }) => error ?? assertion_results.some(({ passed }) => passed === null),
    )
  )
    return { label: 'no gain in what was graded' };
  if (baseline) return { label: 'no gain over the served version' };
  return {
    label: 'no gain',
    advice:
      'No gain: the agent does as well without the skill. Either the skill adds nothing, or the suite asserts nothing that needs it.',
  };
}
