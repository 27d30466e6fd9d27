import { availableParallelism } from 'node:os';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { packagePath, Turns } from '#libs/platform';
import type * as tasks from './heavy-work.thread.js';

type Tasks = typeof tasks;
type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
type Output<Name extends keyof Tasks> = ReturnType<Tasks[Name]>;

const THREADS = Math.max(2, availableParallelism() - 1);
const MAX_WAITING_PER_ORG = 1000;

/** Runs audits and diffs off the event loop. An org has one thread at a time, so it cannot crowd out the rest. */
@Injectable()
export class HeavyWork implements OnApplicationShutdown {
  private readonly turns = new Turns(MAX_WAITING_PER_ORG);
  private readonly whenThreadIsFree = pLimit(THREADS);
  private readonly pool = new Piscina({
    filename: packagePath('dist/libs/skills/src/heavy-work.thread.js'),
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: 300_000,
  });

  run<Name extends keyof Tasks>(orgId: string, name: Name, input: Input<Name>): Promise<Output<Name>> {
    return this.inTurn(orgId, () => this.pool.run(input, { name }) as Promise<Output<Name>>);
  }

  /** Ends the task's thread, and gives undefined, once it has run for `limitMs`. Waiting does not count. */
  runWithin<Name extends keyof Tasks>(
    limitMs: number,
    orgId: string,
    name: Name,
    input: Input<Name>,
  ): Promise<Output<Name> | undefined> {
    return this.inTurn(orgId, async () => {
      const signal = AbortSignal.timeout(limitMs);
      try {
        return (await this.pool.run(input, { name, signal })) as Output<Name>;
      } catch (error) {
        if (signal.aborted) return undefined;
        throw error;
      }
    });
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }

  private inTurn<Result>(orgId: string, task: () => Promise<Result>): Promise<Result> {
    return this.turns.take(orgId, () => this.whenThreadIsFree(task));
  }
}
