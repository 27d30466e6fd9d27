import { setTimeout as sleep } from 'node:timers/promises';
import { createPostgresBackend, createRedisBackend, Queue, Worker, type ConnectionOptions } from 'bullmq';
import { Redis } from 'ioredis';
import type { Log } from './log.js';

/** Where BullMQ keeps its jobs. */
export interface QueueBackend {
  name: string;
  factory: typeof createRedisBackend;
  connection: ConnectionOptions;
  /** False while a job could only wait in memory. */
  isReachable(): boolean;
  close(): Promise<void>;
}

export function redisBackend(url: string): QueueBackend {
  const connection = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => undefined);
  return {
    name: 'Redis',
    factory: createRedisBackend,
    connection,
    isReachable: () => connection.status === 'ready',
    close() {
      connection.disconnect();
      return Promise.resolve();
    },
  };
}

export function postgresBackend(pool: { end(): Promise<void> }): QueueBackend {
  return {
    name: 'the database',
    // BullMQ types each backend's queues apart, though all that is used here is common to both.
    factory: createPostgresBackend as unknown as QueueBackend['factory'],
    connection: pool,
    isReachable: () => true,
    close: () => pool.end(),
  };
}

const ERROR_LOG_PAUSE_MS = 30_000;
const CLOSE_TIMEOUT_MS = 5000;

/** Jobs are only wake-ups: the work to be done is always in Postgres, so a lost job loses nothing. */
export class Queues {
  private readonly queues = new Map<string, Queue>();
  private readonly workers: Worker[] = [];
  private lastErrorAt = -Infinity;

  constructor(
    private readonly backend: QueueBackend,
    /** Keeps apart the installations that share a Redis. */
    private readonly prefix: string,
    private readonly log: Log,
  ) {}

  /** Never fails or waits. Wake-ups with one `id` merge, but one that arrives during a run follows it. */
  wake(queueName: string, id: string, data: object): void {
    if (!this.backend.isReachable()) return;
    const options = {
      deduplication: { id, keepLastIfActive: true },
      removeOnComplete: true,
      removeOnFail: true,
    };
    this.queue(queueName).add('wake', data, options).catch(this.report);
  }

  work(queueName: string, concurrency: number, handle: (data: unknown) => Promise<void>): void {
    const { connection, factory } = this.backend;
    // Short locks: a killed worker's job holds back every later wake-up with its id until it is found stalled.
    const options = {
      connection,
      prefix: this.prefix,
      concurrency,
      lockDuration: 5000,
      stalledInterval: 2500,
    };
    const worker = new Worker(queueName, (job) => handle(job.data), options, factory);
    worker.on('error', this.report).on('failed', (_job, error) => this.report(error));
    this.workers.push(worker);
  }

  async close(): Promise<void> {
    const closing = Promise.allSettled(
      this.workers.map((worker) => worker.close(!this.backend.isReachable())),
    ).then(() => Promise.allSettled([...this.queues.values()].map((queue) => queue.close())));
    await Promise.race([closing, sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    await this.backend.close();
  }

  private queue(name: string): Queue {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = new Queue(
        name,
        { connection: this.backend.connection, prefix: this.prefix },
        this.backend.factory,
      );
      this.queues.set(name, queue.on('error', this.report));
    }
    return queue;
  }

  /** An outage raises an error on every retry of every connection; one line now and then says as much. */
  private readonly report = (error: unknown): void => {
    if (performance.now() - this.lastErrorAt < ERROR_LOG_PAUSE_MS) return;
    this.lastErrorAt = performance.now();
    this.log.warn(`Background work is delayed; its queues are in ${this.backend.name}`, error);
  };
}
