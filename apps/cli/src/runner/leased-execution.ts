import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnersClient } from '#libs/shared/client';
import {
  RENEW_EVERY_MS,
  type AutomationEvals,
  type AutomationRun,
  type Lease,
  type LeaseResult,
} from '#libs/shared/contracts';
import { withoutPrompt } from '#libs/shared/kernel';
import { hasCode, messageOf } from '../failure.js';
import type { Session } from '../session.js';
import { AgentOutput } from './agent-output.js';
import { runChild } from './child.js';
import { environmentOf } from './environment.js';
import { faultOf } from './fault.js';
import { isOutage, throughOutages } from './outages.js';
import { rerun, type Evaluator } from './rerun.js';
import { readReport, usageOf, type Report } from './usage.js';
import type { SkillFinder, WorkFolder } from './work-folder.js';

const CALL = { timeoutMs: 10_000 };
const KEPT_ERROR_CHARACTERS = 32_768;
const SHOWN_ERROR_LINES = 20;

type Ending = Omit<LeaseResult, 'token'> & { unrated?: boolean };

export interface Setup {
  session: Session;
  runners: RunnersClient;
  folder: WorkFolder;
  program: string;
  args: string[];
  /** Absent unless the operator lets this runner evaluate skills. */
  evaluator?: Evaluator;
}

/** One execution, for as long as this runner holds its lease. */
export class LeasedExecution {
  /** Aborted, with the reason in words, when work on the execution must end. */
  private readonly over = new AbortController();
  private readonly output = new AgentOutput();
  private errors = '';
  private report: Report = {};
  private find: SkillFinder = () => undefined;
  /** The work is done, so neither a stop nor a renewal that the result overtakes may discard it. */
  private isReporting = false;
  private expiry?: NodeJS.Timeout;

  constructor(
    private readonly setup: Setup,
    private readonly lease: Lease,
  ) {}

  /** Gives nothing if the execution ended without this runner's result. */
  async execute(stopping: AbortSignal): Promise<AutomationRun | undefined> {
    const { lease, over } = this;
    const { runners, session } = this.setup;
    const { signal } = over;
    const stop = () => {
      if (!this.isReporting) over.abort('The runner is stopping, and gives it back.');
    };
    const deadline = setTimeout(() => over.abort('Its time is up.'), lease.remainingMs);
    stopping.addEventListener('abort', stop);
    if (stopping.aborted) stop();
    void this.keepLease();
    session.terminal.note(`Run ${lease.runId} of ${lease.jobId ?? "the curator's review"} has started.`);
    try {
      const { unrated, ...ending } = await (lease.evals ? this.evaluate(lease.evals) : this.work());
      const result = { usage: { ...this.usage, ...(unrated && { unrated }) }, ...ending };
      this.isReporting = true;
      return await this.patiently(() => runners.finish(lease, result, { ...CALL, signal }));
    } catch (error) {
      if (!signal.aborted && !hasCode(error, 'lease_lost')) throw error;
      session.terminal.note(`Run ${lease.runId} was dropped. ${messageOf(signal.reason ?? error)}`);
      // If this fails, the lease runs out.
      if (stopping.aborted) await runners.release(lease, CALL).catch(() => undefined);
      return undefined;
    } finally {
      over.abort();
      clearTimeout(deadline);
      clearTimeout(this.expiry);
      stopping.removeEventListener('abort', stop);
    }
  }

  private get usage() {
    return usageOf(this.lease, this.output, this.report, this.find);
  }

  private async evaluate(evals: AutomationEvals): Promise<Ending> {
    const { session, evaluator } = this.setup;
    const { signal } = this.over;
    if (!evaluator) return { status: 'failed', error: 'This runner was not started with --evals.' };
    try {
      return await rerun(session, evaluator, { ...this.lease, evals }, signal);
    } catch (error) {
      signal.throwIfAborted();
      session.terminal.error(messageOf(error));
      return { status: 'failed', error: 'The runner could not read the skills. Its own output says why.' };
    }
  }

  private async work(): Promise<Ending> {
    const { lease, output } = this;
    const { session, folder, program, args } = this.setup;
    const { signal } = this.over;
    try {
      this.find = await this.patiently(() => folder.prepare(signal));
    } catch (error) {
      signal.throwIfAborted();
      const cause = messageOf(error).replaceAll(folder.dir, '<work folder>');
      return { status: 'failed', error: `The runner could not sync the skills. ${cause}`, unrated: true };
    }

    const exit = await runChild(
      {
        program,
        args,
        cwd: folder.dir,
        env: environmentOf(session.env, lease, folder.reportFile),
        input: lease.prompt,
        onOutput: (text) => output.write(text),
        onError: (text) => (this.errors = (this.errors + text).slice(-KEPT_ERROR_CHARACTERS)),
      },
      signal,
    );
    output.endLine();
    const report = await readReport(folder.reportFile);
    if (report) this.report = report;
    else
      session.terminal.error(
        'SKILLHIVE_RUN_REPORT is ignored: it takes JSON such as {"skills": ["deploy"]}.',
      );

    const fault = faultOf(program, exit, output);
    const text = withoutPrompt(output.text, lease.prompt);
    if (!fault) return { status: 'completed', output: text };
    const said = withoutPrompt(this.errors, lease.prompt).trim().split('\n');
    const error = [fault.message, ...said.slice(-SHOWN_ERROR_LINES)].join('\n').trim();
    return { status: 'failed', output: text, error, unrated: fault.unrated || !!this.report.unrated };
  }

  /** Work goes on through an outage only while the lease lasts, since the execution then goes to another runner. */
  private async keepLease(): Promise<void> {
    const { lease, over } = this;
    const { signal } = over;
    const lastFor = (ms: number) => {
      clearTimeout(this.expiry);
      this.expiry = setTimeout(
        () => over.abort('Its lease ran out while the server did not answer.'),
        ms,
      ).unref();
    };
    lastFor(lease.leaseMs);
    while (!signal.aborted) {
      try {
        await sleep(RENEW_EVERY_MS, undefined, { signal });
        lastFor((await this.setup.runners.renew(lease, this.usage, { ...CALL, signal })).leaseMs);
      } catch (error) {
        if (!isOutage(error) && !this.isReporting) over.abort(error);
      }
    }
  }

  private patiently<Result>(call: () => Promise<Result>): Promise<Result> {
    return throughOutages(call, this.over.signal, this.setup.session.terminal);
  }
}
