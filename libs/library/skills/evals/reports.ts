import { redact } from '#libs/formats/audit';
import { verdictOf } from '#libs/formats/evals';
import { saltedBlob, type Blob } from '#libs/infra/event-store';
import type { EvalFindings, EvalReport, EvalReportRequest, EvalStatus } from '#libs/shared/contracts';
import { storable } from '#libs/shared/kernel';
import { coverageOfReport } from '../domain/evals/coverage.js';
import type { ResultFacts } from '../domain/evals/results.js';

const BEST_FIRST: EvalStatus[] = ['passed', 'ungraded', 'failed'];
const MAX_LABEL = 100;
const MAX_FAILURES = 20;

/** These go into the log, and from there into the feed and chat messages. */
const labelOf = (name: string | null | undefined) =>
  name?.trim()
    ? redact(name.trim())
        .text.replace(/[^\w .:/+-]/g, '_')
        .slice(0, MAX_LABEL)
    : null;

function redacted<Value>(value: Value): Value {
  // Each trial repeats its case's assertions.
  const known = new Map<string, string>();
  const clean = (text: string) => known.get(text) ?? known.set(text, redact(storable(text)).text).get(text);
  return JSON.parse(JSON.stringify(value), (_, each: unknown) =>
    typeof each === 'string' ? clean(each) : each,
  ) as Value;
}

/** An agent that is down, or out of budget, fails the baseline too. That says nothing about the skill. */
function failsOfItself({ cases, triggers, displaces }: Parameters<typeof verdictOf>[0]): boolean {
  const sound = {
    cases: cases.filter(({ trials }) => !trials.some(({ arm, error }) => error && arm === 'without_skill')),
    triggers: triggers && { ...triggers, items: triggers.items.filter(({ error }) => !error) },
    displaces,
  };
  return verdictOf(sound).status === 'failed';
}

interface Stored {
  facts: ResultFacts;
  blobs: Blob[];
}

/** What is stored of a report. Nothing that follows from its trials is taken on trust. */
export function storedFormOf(key: string, sent: EvalReportRequest): Stored {
  const { digest, suiteDigest, baseline = null } = sent;
  const items = (sent.triggers?.items ?? []).map((each) => ({
    ...each,
    passed: each.passed && !each.error && each.trigger_rate > 0.5 === each.should_trigger,
  }));
  const queries = { passed: items.filter(({ passed }) => passed).length, total: items.length };
  const found = {
    cases: sent.cases.map((each) => ({ ...each, status: 'ungraded' as const })),
    triggers: sent.triggers ? { method: sent.triggers.method, ...queries, items } : null,
    displaces: sent.displaces,
  };
  // Before the sentences are made, as they cut what they quote, and half a secret is not recognised.
  const clean = redacted(found);
  const verdict = verdictOf(clean);
  const { cases, run_summary } = verdict;
  // The client may know of a failure that the trials do not show.
  const { status, failures } =
    sent.status && BEST_FIRST.indexOf(sent.status) > BEST_FIRST.indexOf(verdict.status)
      ? { status: sent.status, failures: redacted(sent.failures ?? []) }
      : verdict;

  // An agent that shows no loads and had no case did nothing, and must not lend its rank to an estimate.
  const ran: Partial<EvalReportRequest> =
    cases.length > 0 || sent.triggers?.method !== 'estimate' ? sent : {};
  const names = { agent: labelOf(ran.agent), model: labelOf(ran.model), judge: labelOf(sent.judge) };
  const shared = { digest, suiteDigest, ...names, baseline, status };
  const report = saltedBlob({
    report: { key, ...shared, ...clean, failures, cases, run_summary } satisfies EvalReport,
  });
  const findings = saltedBlob({
    failures: failures.slice(0, MAX_FAILURES),
    displaces: clean.displaces,
    run_summary,
  } satisfies EvalFindings);
  const facts = {
    ...shared,
    coverage: coverageOfReport(found),
    cases: { passed: cases.filter((each) => each.status === 'passed').length, total: cases.length },
    queries,
    displaced: found.displaces.length,
    ...(verdict.status === 'failed' && !failsOfItself(found) && { isOutage: true as const }),
    blobs: { findings: findings.digest, report: report.digest },
  };
  return { facts, blobs: [findings, report] };
}

const HIDDEN = 'a restricted skill';

/** Whoever ran the evals may see skills that their reader may not. */
export function findingsFor(
  sees: (key: string) => boolean,
  { failures, displaces, run_summary }: EvalFindings,
): EvalFindings {
  const hidden = [...new Set(displaces.map(({ key }) => key))].filter((key) => !sees(key));
  const told = failures.filter((failure) => !hidden.some((key) => failure.includes(key)));
  return {
    failures: hidden.length > 0 ? [...told, `It displaces ${HIDDEN}.`] : told,
    displaces: displaces.map((each) => (sees(each.key) ? each : { key: HIDDEN, queries: [] })),
    run_summary,
  };
}

export function reportFor(sees: (key: string) => boolean, report: EvalReport): EvalReport {
  const triggers = report.triggers && {
    ...report.triggers,
    items: report.triggers.items.map((each) => ({ ...each, takenBy: each.takenBy.filter(sees) })),
  };
  return { ...report, ...findingsFor(sees, report), triggers };
}
