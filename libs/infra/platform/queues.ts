import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, Worker } from 'bullmq';
import type { QueueDepth, QueueWait } from '#libs/shared/contracts';
import type { Clock } from './clock.js';
import type { Log } from './log.js';
import type { Metrics } from './metrics.js';
import type { QueueBackend } from './queue-backends.js';
import { oneAtATime, within } from './within.js';

/** Listed here so that a node that runs no worker can still tell the depth of each. */
const QUEUE_NAMES = [
  'audits',
  'automation-plans',
  'automations',
  'curator',
  'draft-evidence',
  'draft-upkeep',
  'follows',
  'hook-turns',
  'installs',
  'memory-upkeep',
  'model-runs',
  'projections',
  'regressions',
  'rollouts',
  'run-expiry',
  'run-judge',
  'synthesis',
  'vectors',
  'webhooks',
] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

type Handler = (orgId: string) => Promise<void>;

const RESTART_PAUSE_MS = 1000;
const ERROR_LOG_PAUSE_MS = 30_000;
const CLOSE_TIMEOUT_MS = 5000;
const COUNT_TIMEOUT_MS = 3000;
const WRITE_TIMEOUT_MS = 500;

const unknownDepths = (): QueueDepth[] => QUEUE_NAMES.map((name) => ({ name, waiting: null, active: null }));

/** Jobs are only wake-ups: the work to be done is always in Postgres, so a lost job loses nothing. */
export class Queues {
  private readonly queues = new Map<string, Queue>();
  private readonly workers = new Set<Worker>();
  private lastErrorAt = -Infinity;
  /** Callers share one count, so that commands do not pile up before a store that hangs. */
  private readonly sharedCount = oneAtATime(() => this.count());
  private readonly sharedWaits = oneAtATime(() => this.measureWaits());
  private readonly errors;
  private isClosed = false;

  constructor(
    private readonly backend: QueueBackend,
    /** Keeps apart the installations that share a Redis. */
    readonly prefix: string,
    private readonly services: { clock: Clock; log: Log; metrics: Metrics },
  ) {
    this.errors = services.metrics.counter(
      'queue_errors_total',
      "Failures of this node's queues and of their jobs.",
    );
  }

  /** Never fails or waits. Wake-ups for one org merge, but one that arrives during a step follows it. */
  wake(queueName: QueueName, orgId: string): void {
    if (!this.backend.isReachable()) return;
    const options = {
      deduplication: { id: orgId, keepLastIfActive: true },
      removeOnComplete: true,
      removeOnFail: true,
      timestamp: this.services.clock.now().getTime(),
    };
    this.queue(queueName)
      .add('wake', { orgId }, options)
      .then(() => this.backend.announce?.(queueName), this.report);
  }

  /** Takes wake-ups until `stopping` is aborted. */
  work(queueName: QueueName, concurrency: number, handle: Handler, stopping: AbortSignal): void {
    void this.backend.opened.then(() => {
      if (!stopping.aborted && !this.isClosed) this.startWorker(queueName, concurrency, handle, stopping);
    });
  }

  /** Never fails, and responds soon: what cannot be counted is unknown. */
  async depths(): Promise<QueueDepth[]> {
    if (!this.backend.isReachable()) return unknownDepths();
    return (await within(COUNT_TIMEOUT_MS, this.sharedCount())) ?? unknownDepths();
  }

  /** How long each queue's oldest job has waited. Never fails, and responds soon: it is empty if that is unknown. */
  async waits(): Promise<QueueWait[]> {
    if (!this.backend.isReachable()) return [];
    return (await within(COUNT_TIMEOUT_MS, this.sharedWaits()).catch(this.report)) ?? [];
  }

  /** Whether Redis takes the queues' writes, or undefined if they are not in Redis. Never fails, and responds soon. */
  async redisAnswers(): Promise<boolean | undefined> {
    if (!this.backend.tryWrite) return undefined;
    if (!this.backend.isReachable()) return false;
    return !!(await within(WRITE_TIMEOUT_MS, this.backend.tryWrite()).catch(this.report));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const workers = [...this.workers];
    this.workers.clear();
    const closing = Promise.allSettled(
      workers.map((worker) => worker.close(!this.backend.isReachable())),
    ).then(() => Promise.allSettled([...this.queues.values()].map((queue) => queue.close())));
    await within(CLOSE_TIMEOUT_MS, closing);
    await this.backend.close();
  }

  private startWorker(
    queueName: QueueName,
    concurrency: number,
    handle: Handler,
    stopping: AbortSignal,
  ): void {
    // Short locks: a killed worker's job holds back every later wake-up with its id until it is found stalled.
    const options = {
      connection: this.backend.connection(),
      prefix: this.prefix,
      concurrency,
      lockDuration: 5000,
      stalledInterval: 2500,
    };
    const worker = new Worker<{ orgId: string }>(
      queueName,
      (job) => handle(job.data.orgId),
      options,
      this.backend.factory,
    );
    worker.on('error', this.report).on('failed', (_job, error) => this.report(error));
    this.workers.add(worker);
    const close = () => void worker.close(!this.backend.isReachable()).catch(this.report);
    stopping.addEventListener('abort', close);
    // BullMQ remembers a failed start for ever.
    worker.waitUntilReady().catch(async () => {
      await sleep(RESTART_PAUSE_MS, undefined, { ref: false });
      if (!this.workers.delete(worker)) return;
      stopping.removeEventListener('abort', close);
      this.work(queueName, concurrency, handle, stopping);
      await worker.close(true).catch(this.report);
    });
  }

  private async count(): Promise<QueueDepth[]> {
    try {
      return await Promise.all(
        QUEUE_NAMES.map(async (name) => {
          const { waiting = 0, active = 0 } = await this.queue(name).getJobCounts('waiting', 'active');
          return { name, waiting, active };
        }),
      );
    } catch (error) {
      this.report(error);
      return unknownDepths();
    }
  }

  private measureWaits(): Promise<QueueWait[]> {
    return Promise.all(
      QUEUE_NAMES.map(async (name) => {
        const [oldest] = await this.queue(name).getWaiting(0, 0);
        const ms = oldest ? this.services.clock.now().getTime() - oldest.timestamp : 0;
        return { name, seconds: Math.max(Math.floor(ms / 1000), 0) };
      }),
    );
  }

  private queue(name: QueueName): Queue {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = new Queue(
        name,
        { connection: this.backend.connection(), prefix: this.prefix },
        this.backend.factory,
      );
      this.queues.set(name, queue.on('error', this.report));
      // As with a worker, the next use must make another.
      queue.waitUntilReady().catch(() => this.queues.delete(name));
    }
    return queue;
  }

  /** An outage raises an error on every retry of every connection; one line now and then says as much. */
  private readonly report = (error: unknown): undefined => {
    this.errors.inc();
    if (performance.now() - this.lastErrorAt < ERROR_LOG_PAUSE_MS) return;
    this.lastErrorAt = performance.now();
    this.services.log.warn(`Background work is delayed; its queues are in ${this.backend.name}`, error);
  };
}
