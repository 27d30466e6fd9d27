import {
  caseResultOf,
  gainOf,
  isEmptySuite,
  readSuite,
  verdictOf,
  weakeningOf,
  type AnnotatedReport,
} from '#libs/formats/evals';
import type { EvalReport, EvalSuite } from '#libs/shared/contracts';
import { orRefusal, Refusal } from '#libs/shared/kernel';
import { Failure } from '../failure.js';
import type { Session } from '../session.js';
import { count } from '../views/words.js';
import { runCases, type Harness } from './agent/index.js';
import type { CasesRun, TrialSkill } from './agent/types.js';
import type { Companion } from './companions.js';
import { judgeOf } from './judge.js';
import type { Library } from './library.js';
import { record, type Recording } from './record.js';
import type { Target } from './targets.js';
import { checkTriggers } from './triggers.js';

export interface EvaluateOptions {
  /** Without one there is no estimate, no judge and no record. */
  library?: Library;
  /** Without one no case is run. */
  harness?: Harness;
  /** It is set against these too. */
  companions?: Companion[];
  against?: 'none' | 'served';
  unapproved?: boolean;
  /** True by default. */
  record?: boolean;
}

export interface EvalOutcome extends AnnotatedReport, Recording {
  path?: string;
  version?: number;
  /** Whether the skill has any case or query. */
  hasSuite: boolean;
}

const NO_SUITE = 'It has no suite. Write cases in evals/evals.json, or trigger queries in eval_queries.json.';
const NO_SERVER =
  'No server is configured, so served skills were left out, nothing was judged and nothing was recorded. Run "skillhive login <url>".';

/** Stands for a skill that could not be evaluated, so that a report leaves none out. */
export function brokenOutcome(
  { key, digest, path, version }: Target,
  error: { code: string; message: string },
): EvalOutcome {
  const nothing = {
    agent: null,
    model: null,
    judge: null,
    baseline: null,
    triggers: null,
    run_summary: null,
    recorded: null,
  };
  const none = { displaces: [], cases: [], notes: [], weakening: [] };
  return {
    key,
    path,
    version,
    digest,
    suiteDigest: '',
    status: 'failed',
    error,
    failures: [error.message],
    hasSuite: true,
    ...nothing,
    ...none,
  };
}

function weakeningSince(served: TrialSkill | null, suite: EvalSuite) {
  const before = served && orRefusal(() => readSuite(served.files));
  return before && !(before instanceof Refusal) ? weakeningOf(before, suite) : [];
}

/** Evaluates one version: its triggers, the skills that it would displace, and with an agent its cases. */
export async function evaluate(
  { terminal }: Pick<Session, 'terminal'>,
  target: Target,
  options: EvaluateOptions,
): Promise<{ report: EvalOutcome; runs: CasesRun['cases'] }> {
  const { key, digest, path, version } = target;
  const { library, harness } = options;
  if (harness && target.isUnapproved && !options.unapproved) {
    const fix = 'Read it with "skillhive skill review", then add --unapproved.';
    throw new Failure(
      'unapproved_version',
      `${key} v${version} is unapproved, and an agent would run its code here. ${fix}`,
    );
  }
  const skill = { key, digest, files: await target.load() };
  const suite = readSuite(skill.files);
  for (const warning of suite.warnings) terminal.warn(`${key}: ${warning}`);

  const isServed = (await library?.entry(key))?.digest === digest;
  const served = isServed ? skill : ((await library?.served(key)) ?? null);
  const baseline = harness && options.against === 'served' && !isServed ? served : null;
  const found = await checkTriggers({ skill, served, queries: suite.queries }, options);
  const notes = [...found.notes, ...(library ? [] : [NO_SERVER])];
  if (harness && options.against === 'served' && !baseline)
    notes.push(
      `${isServed ? 'This is the served version' : 'No version is served'}, so the baseline is no skill.`,
    );
  if (!harness && suite.cases.length > 0)
    notes.push(
      `With no agent, ${count(suite.cases.length, 'case')} did not run. Add --agent claude-code, or a command after --.`,
    );

  let judge: string | null = null;
  const runnable = suite.cases.filter(({ fault }) => !fault);
  const grading = library && judgeOf(library, (model) => (judge = model));
  const run =
    harness && runnable.length > 0
      ? await runCases(harness, { skill, baseline, cases: runnable, judge: grading })
      : undefined;
  const trials = new Map(run?.cases.map((each) => [each.evalCase.id, each.trials.map(({ trial }) => trial)]));
  const cases = harness ? suite.cases.map((each) => caseResultOf(each, trials.get(each.id) ?? [])) : [];

  const results = cases.flatMap((each) => each.trials).flatMap((trial) => trial.assertion_results);
  const ungraded = results.filter(({ passed }) => passed === null).length;
  if (ungraded > 0)
    notes.push(
      `${ungraded} of ${results.length} checks were not graded, and none of them adds to the difference between the arms.`,
    );

  const { triggers, displaces } = found;
  const verdict = verdictOf({ cases, triggers, displaces });
  const gain = gainOf({ ...verdict, baseline: baseline?.digest ?? null });
  if (gain?.advice) notes.unshift(gain.advice);
  const report: EvalReport = {
    key,
    digest,
    suiteDigest: suite.digest,
    agent: harness?.agent.name ?? null,
    model: run?.model ?? found.model,
    judge,
    baseline: baseline?.digest ?? null,
    triggers,
    displaces,
    ...verdict,
  };
  const hasSuite = !isEmptySuite(suite);
  // The server works the status out again, and cannot see that a rival's trial broke.
  const wouldMislead = found.failures.length > 0 && verdict.status === 'passed';
  const isRecorded =
    library && options.record !== false && (hasSuite || displaces.length > 0) && !wouldMislead;
  const recording = isRecorded ? await record(library, report, notes) : { recorded: null };

  if (suite.queries.length > 0 && !triggers)
    notes.push(
      'Its trigger queries were not checked: the agent shows no loads, and an estimate needs a server.',
    );
  const failures = [...(hasSuite || displaces.length > 0 ? verdict.failures : [NO_SUITE]), ...found.failures];
  const status = found.failures.length > 0 ? 'failed' : verdict.status;
  const weakening = isServed ? [] : weakeningSince(served, suite);
  return {
    report: { ...report, status, failures, path, version, hasSuite, notes, weakening, ...recording },
    runs: run?.cases ?? [],
  };
}
