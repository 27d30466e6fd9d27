import type { AutomationEvals, EvalStatus, Lease, LeaseResult, Permission } from '#libs/shared/contracts';
import { withHarness } from '../eval/agent/index.js';
import { evaluate, type EvalOutcome } from '../eval/evaluate.js';
import { Library } from '../eval/library.js';
import { Failure, messageOf } from '../failure.js';
import type { Session } from '../session.js';
import { count } from '../views/words.js';
import { planRerun, type Planned } from './rerun-plan.js';

/** An execution that times out keeps no output, so the trials end this long before. */
const TIME_TO_REPORT_MS = 20_000;

/** What the runner's operator has allowed. */
export interface Evaluator {
  command: string[];
  unapproved: boolean;
}

interface Finding {
  planned: Planned;
  status: EvalStatus;
  line: string;
  model?: string | null;
}

/** Before any trial is paid for, since a result that is not recorded flags nothing. */
export async function assertMayEvaluate(
  session: Session,
  profile: string,
  { unapproved }: Evaluator,
): Promise<void> {
  const { permissions } = (await (await session.member()).client.whoami()).key;
  const needed: Permission[] = [
    'skill.use',
    'automation.run',
    'eval.record',
    ...(unapproved ? (['history.read'] as const) : []),
  ];
  const lacking = needed.filter((permission) => !permissions.includes(permission));
  if (lacking.length === 0) return;
  const make = `skillhive key create evals --agent-id ${profile} --permissions skill.use,automation.run,eval.record,history.read`;
  throw new Failure(
    'forbidden',
    `To evaluate skills, this key needs ${lacking.join(' and ')}. An owner makes one with "${make}".`,
  );
}

/** Counts alone: the names of cases and of displaced skills may be restricted. */
function describe({ status, model, cases, triggers, displaces, recorded }: EvalOutcome): string {
  const facts = [
    cases.length > 0 &&
      `${cases.filter((each) => each.status === 'passed').length} of ${count(cases.length, 'case')} passed`,
    !!triggers?.total && `${triggers.passed} of ${triggers.total} queries passed`,
    displaces.length > 0 && `it displaces ${count(displaces.length, 'skill')}`,
    ...new Set(cases.map(({ error }) => error?.code)),
    !recorded && 'the result was NOT recorded',
  ];
  return `${status === 'ungraded' ? 'is ungraded' : status}${model ? ` with ${model}` : ''}: ${facts.filter(Boolean).join(', ')}`;
}

async function evaluateOne(
  session: Session,
  library: Library,
  planned: Planned,
  { command, unapproved }: Evaluator,
  model: string | undefined,
  signal: AbortSignal,
): Promise<Finding> {
  const { label, target, isRestricted } = planned;
  try {
    // Trials that an earlier execution left may be of another model behind the same command.
    const { report } = await withHarness(session, { command, model, signal, fresh: true }, (harness) =>
      evaluate(session, target, { library, harness, unapproved }),
    );
    if (report.recordError) session.terminal.warn(`${target.key}: ${report.recordError}`);
    const status = report.recorded ? report.status : 'failed';
    return { planned, status, model: report.model, line: `${label} ${describe(report)}.` };
  } catch (error) {
    signal.throwIfAborted();
    session.terminal.warn(`${target.key}: ${messageOf(error)}`);
    return {
      planned,
      status: 'failed',
      line: `${label} could not be evaluated.${isRestricted ? '' : ` ${messageOf(error)}`}`,
    };
  }
}

/** Evaluates what the lease names with the runner's own agent, records each result, and sums them up. */
export async function rerun(
  session: Session,
  evaluator: Evaluator,
  lease: Lease & { evals: AutomationEvals },
  over: AbortSignal,
): Promise<Omit<LeaseResult, 'token'>> {
  const { evals, remainingMs } = lease;
  const late = AbortSignal.timeout(Math.round(Math.max(remainingMs - TIME_TO_REPORT_MS, 0.8 * remainingMs)));
  const signal = AbortSignal.any([over, late]);
  const library = new Library(await session.org());
  // Whatever the server asks for, only the operator can allow a version that nobody has approved.
  const held = evals.held && evaluator.unapproved;
  const { versions, missing } = await planRerun(library, { ...evals, held }, lease.runId);

  const findings: Finding[] = [];
  try {
    for (const planned of versions) {
      signal.throwIfAborted();
      findings.push(
        await evaluateOne(session, library, planned, evaluator, lease.model ?? undefined, signal),
      );
    }
  } catch (error) {
    if (over.aborted || !late.aborted) throw error;
  }

  const unreached = versions.length - findings.length;
  const notPassed = findings.filter(({ status }) => status !== 'passed');
  const passed = findings.filter(({ status }) => status === 'passed');
  const faults = [
    // A held version that fails is the review's business, and breaks nothing that agents have.
    ...notPassed.filter(({ planned }) => !planned.isHeld).map(({ line }) => line),
    missing > 0 &&
      `Of the skills that the automation names, ${missing} ${missing === 1 ? 'is' : 'are'} not served to this runner or without a suite.`,
    unreached > 0 &&
      findings.length === 0 &&
      'No evaluation ended in time. Raise --timeout-ms, or shorten the suite.',
  ].filter(Boolean);
  const output = [
    versions.length > 0
      ? `${passed.length} of ${count(versions.length, 'version')} passed.`
      : 'No skill has a suite.',
    unreached > 0 && `The time ran out before ${count(unreached, 'version')} had a result.`,
    evals.held && !held && 'Held versions were left out: this runner was not started with --unapproved.',
    ...[...notPassed, ...passed].map(({ line }) => line),
  ].filter(Boolean);
  const ending = {
    output: output.join('\n'),
    usage: { model: findings.find(({ model }) => model)?.model ?? undefined },
  };
  return faults.length > 0
    ? { ...ending, status: 'failed', error: faults.join('\n') }
    : { ...ending, status: 'completed' };
}
