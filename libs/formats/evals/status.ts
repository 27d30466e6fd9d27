import type { CaseResult, EvalCase, EvalReport, EvalStatus, EvalTrial } from '#libs/shared/contracts';
import { oneLine, quote, truncate } from '#libs/shared/kernel';
import { summaryOf } from './summary.js';

export function statusOfTrial({ error, assertion_results: results }: EvalTrial): EvalStatus {
  if (error) return error.code === 'budget_exhausted' ? 'ungraded' : 'failed';
  if (results.some(({ passed }) => passed === false)) return 'failed';
  return results.length > 0 && results.every(({ passed }) => passed) ? 'passed' : 'ungraded';
}

/** Most of the trials with the skill must pass. An error in either arm bars a pass: a broken baseline is no gain. */
export function statusOfCase(trials: readonly EvalTrial[]): EvalStatus {
  if (trials.some((trial) => trial.error && statusOfTrial(trial) === 'failed')) return 'failed';
  const statuses = trials.filter(({ arm }) => arm === 'with_skill').map(statusOfTrial);
  const share = (wanted: EvalStatus) =>
    statuses.filter((status) => status === wanted).length / statuses.length;
  if (share('failed') >= 0.5) return 'failed';
  return share('passed') > 0.5 && !trials.some(({ error }) => error) ? 'passed' : 'ungraded';
}

export function caseResultOf(
  { id, name, prompt, fault }: Pick<EvalCase, 'id' | 'name' | 'prompt' | 'fault'>,
  trials: EvalTrial[],
): CaseResult {
  const error = fault
    ? { code: 'invalid_case' as const, message: fault }
    : trials.find((trial) => trial.error)?.error;
  return {
    id,
    ...(name && { name }),
    prompt,
    status: fault ? 'failed' : statusOfCase(trials),
    ...(error && { error }),
    trials,
  };
}

/** Why a case did not pass, in a sentence. */
export function reasonOfCase({ error, trials, status }: CaseResult): string {
  if (error) {
    const isBaseline = trials.find((trial) => trial.error)?.arm === 'without_skill';
    return `${error.code}${isBaseline ? ' in the baseline' : ''}: ${error.message}`;
  }
  const own = trials.filter(({ arm }) => arm === 'with_skill');
  const wanted = status === 'failed' ? false : null;
  const result = own.flatMap((trial) => trial.assertion_results).find(({ passed }) => passed === wanted);
  if (!result) return own.length > 0 ? 'It has no assertion.' : 'It was not run.';
  const text = truncate(oneLine(result.text), 120);
  if (status !== 'failed') return `${text} (${result.evidence || 'Not graded.'})`;
  const failed = own.filter((trial) => statusOfTrial(trial) === 'failed').length;
  return `${failed} of ${own.length} trials failed, first on: ${text}`;
}

type Findings = Pick<EvalReport, 'cases' | 'triggers' | 'displaces'>;
type Verdict = Pick<EvalReport, 'status' | 'failures' | 'cases' | 'run_summary'>;

/** What follows from the trials and queries. It takes no case's status on trust, so a server can check a report. */
export function verdictOf({ cases: reported, triggers, displaces }: Findings): Verdict {
  const cases = reported.map((each) =>
    caseResultOf(
      { ...each, fault: each.error?.code === 'invalid_case' ? each.error.message : undefined },
      each.trials,
    ),
  );
  const run_summary = summaryOf(cases);
  const reasons = (status: EvalStatus, verb: string) =>
    cases
      .filter((each) => each.status === status)
      .map((each) => `Case ${quote(each.name ?? each.id)} ${verb}. ${reasonOfCase(each)}`);
  const failed = reasons('failed', 'failed');
  const ungraded = reasons('ungraded', 'is ungraded');

  const queries = triggers?.items ?? [];
  const missed = queries.filter(
    (each) => each.error || !each.passed || each.trigger_rate > 0.5 !== each.should_trigger,
  );
  const how = triggers?.method === 'estimate' ? ', by estimate' : '';
  if (missed.length > 0) failed.push(`${missed.length} of ${queries.length} trigger queries failed${how}.`);
  for (const { key, queries: taken } of displaces)
    failed.push(`It displaces ${key}, on ${taken.length} of that skill's own queries.`);

  const { pass_rate: gain, intervals } = run_summary?.delta ?? {};
  if (gain && (intervals?.pass_rate?.[1] ?? 0) < 0)
    failed.push(`Its pass rate is ${Math.round(-100 * gain)} points below the baseline's.`);

  if (cases.length + queries.length === 0) ungraded.push('No case was run and no trigger query was checked.');
  const status = failed.length > 0 ? 'failed' : ungraded.length > 0 ? 'ungraded' : 'passed';
  return { status, failures: [...failed, ...ungraded], cases, run_summary };
}
