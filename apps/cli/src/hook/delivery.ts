import { ApiError, type RunsClient } from '#libs/shared/client';
import type { RevisionResult, Run, RunResult, Visibility } from '#libs/shared/contracts';
import { chunks } from '#libs/shared/kernel';
import { RUNS_PER_REQUEST } from '../transcripts/run.js';
import type { QueuedRun, RunQueue } from './run-queue.js';

/** The next sender tries again, so that this one need not stay. */
const ONE_TRY = { retries: 0, timeoutMs: 30_000 };
/** After this many runs have failed by themselves, the fault is probably not theirs. */
const MAX_DOUBTFUL = 3;

export type DeliveryCounts = Record<RunResult['status'], number>;

/** It will never be taken. */
const isRefused = ({ status, code }: ApiError) =>
  status === 413 || (code !== 'unexpected_answer' && [400, 422].includes(status));

/** A bug in the server, or a firewall before it, may object to one run or to all. */
const isDoubtful = ({ status, code }: ApiError) =>
  status === 500 || (code === 'unexpected_answer' && [400, 403, 406].includes(status));

/** A captive portal may answer anything with a success. */
function assertOnePerItem(results: unknown, sent: unknown[]): void {
  if (!Array.isArray(results) || results.length !== sent.length)
    throw new Error("The answer to a batch of runs is not Skillhive's. Check any proxy before the server.");
}

function asSentNow(run: Run, visibility: Visibility): Run {
  return visibility === 'shared' ? run : { ...run, visibility: 'private', steps: undefined, task: undefined };
}

/** Sends the queue in batches. A run is deleted only once the server has it, and its id makes a repeat count once. */
export class Delivery {
  /** Why runs were dropped. */
  readonly refusals: string[] = [];
  readonly revisions: RevisionResult[] = [];
  private readonly doubts: ApiError[] = [];

  constructor(
    private readonly queue: RunQueue,
    private readonly runs: RunsClient,
    private readonly visibility: Visibility,
    private readonly counts: DeliveryCounts,
  ) {}

  /** Throws the reason why any run still waits. */
  async deliver(revisions: RunQueue): Promise<void> {
    const paths = this.queue.paths();
    for (let start = 0; start < paths.length; start += RUNS_PER_REQUEST)
      await this.send(this.queue.read(paths.slice(start, start + RUNS_PER_REQUEST)));
    await this.revise(revisions);
    if (this.doubts[0]) throw this.doubts[0];
  }

  /** A run that still waits is amended in the queue, so one that the server lacks now will never come. */
  private async revise(revisions: RunQueue): Promise<void> {
    for (const paths of chunks(revisions.paths(), RUNS_PER_REQUEST)) {
      const items = revisions
        .read(paths)
        .flatMap(({ run: { id, outcome, basis, ratedAt } }) =>
          id && outcome && basis ? { id, outcome, basis, ratedAt } : [],
        );
      try {
        const receipt = await this.runs.revise({ items, sentAt: new Date().toISOString() }, ONE_TRY);
        assertOnePerItem(receipt.items, items);
        this.revisions.push(...receipt.items);
        this.counts.revised += receipt.revised;
        for (const path of paths) revisions.remove(path);
      } catch (error) {
        if (!(error instanceof ApiError && isRefused(error))) throw error;
        for (const path of paths) revisions.drop(path);
        this.refusals.push(`Outcomes: ${error.message}`);
      }
    }
  }

  /** A turn may run for hours or never end, and its use of a recalled skill must raise the alert now. */
  async announce(running: Run[]): Promise<void> {
    try {
      await this.runs.noteRunning({ runs: running, sentAt: new Date().toISOString() }, ONE_TRY);
    } catch (error) {
      // The run itself tells the same when it ends.
      if (!(error instanceof ApiError && (isRefused(error) || error.status === 404))) throw error;
    }
  }

  private async send(batch: QueuedRun[]): Promise<void> {
    const [first] = batch;
    if (!first) return;
    try {
      const runs = batch.map(({ run }) => asSentNow(run, this.visibility));
      const { items } = await this.runs.send({ runs, sentAt: new Date().toISOString() }, ONE_TRY);
      assertOnePerItem(items, runs);
      for (const { status } of items) this.counts[status]++;
      for (const { path } of batch) this.queue.remove(path);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const exceedsQuota = error.code === 'quota_exceeded' && batch.length > Number(error.problem.limit);
      if (batch.length === 1 || !(exceedsQuota || isRefused(error) || isDoubtful(error))) {
        this.setAside(first, error);
        return;
      }
      const half = Math.ceil(batch.length / 2);
      await this.send(batch.slice(0, half));
      await this.send(batch.slice(half));
    }
  }

  private setAside({ path, run }: QueuedRun, error: ApiError): void {
    if (isRefused(error)) {
      this.queue.drop(path);
      this.refusals.push(`Run ${run.id ?? ''}: ${error.message}`);
      return;
    }
    if (!isDoubtful(error)) throw error;
    this.queue.moveToBack(path);
    if (this.doubts.push(error) >= MAX_DOUBTFUL) throw error;
  }
}
