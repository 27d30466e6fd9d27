import { pathToFileURL } from 'node:url';
import type { OnApplicationShutdown } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { Piscina } from 'piscina';
import { packagePath } from './package-files.js';
import { KeyedMutex } from './keyed-semaphore.js';
import { CpuLimit } from './thread-cpu.js';
import type { ThreadTask } from './thread-entry.js';

interface ThreadPoolOptions {
  /** The built module whose exports are the tasks, from the package's root. */
  module: string;
  threads: number;
  idleMs: number;
  maxWaitingPerOrg: number;
}

/** A function is called in the org's turn, so that an org holds one large input at a time. */
type Input<Task> = Task extends (input: infer Given) => unknown ? Given | (() => Promise<Given>) : never;
type Output<Task> = Task extends (input: never) => infer Result ? Awaited<Result> : never;

/**
 * Runs work off the event loop. `Tasks` is the type of its module. An org has one thread at a time, so it cannot
 * crowd out the rest.
 */
export class ThreadPool<Tasks> implements OnApplicationShutdown {
  private readonly mutex: KeyedMutex;
  private readonly whenThreadIsFree: LimitFunction;
  private readonly module: string;
  private readonly pool: Piscina;

  constructor({ module, threads, idleMs, maxWaitingPerOrg }: ThreadPoolOptions) {
    this.mutex = new KeyedMutex(maxWaitingPerOrg);
    this.whenThreadIsFree = pLimit(threads);
    this.module = pathToFileURL(packagePath(module)).href;
    this.pool = new Piscina({
      filename: packagePath('dist/libs/infra/platform/thread-entry.js'),
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: idleMs,
    });
  }

  run<Name extends keyof Tasks & string>(orgId: string, name: Name, input: Input<Tasks[Name]>) {
    return this.runWithin(undefined, orgId, name, input) as Promise<Output<Tasks[Name]>>;
  }

  /** Ends the task's thread once it has used `limitMs` of CPU, and then gives undefined. */
  runWithin<Name extends keyof Tasks & string>(
    limitMs: number | undefined,
    orgId: string,
    name: Name,
    input: Input<Tasks[Name]>,
  ): Promise<Output<Tasks[Name]> | undefined> {
    return this.mutex.take(orgId, async () => {
      const given: unknown = typeof input === 'function' ? await (input as () => unknown)() : input;
      return this.whenThreadIsFree(async () => {
        const limit = limitMs === undefined ? undefined : new CpuLimit(limitMs);
        const task: ThreadTask = { module: this.module, name, input: given, meter: limit?.meter };
        try {
          return (await this.pool.run(task, { signal: limit?.signal })) as Output<Tasks[Name]>;
        } catch (error) {
          if (limit?.isExceeded) return undefined;
          throw error;
        } finally {
          limit?.end();
        }
      });
    });
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}
