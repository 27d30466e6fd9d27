import type { Server as HttpServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type BeforeApplicationShutdown, type INestApplicationContext } from '@nestjs/common';
import { JobRunner } from '#libs/infra/jobs';
import { Config, Log, within } from '#libs/infra/platform';
import { Drain } from './drain.js';
import { Readiness } from './monitoring/readiness.js';
import { Traffic } from './monitoring/traffic.js';

/** Stops the application so that nothing which it has begun is lost. */
@Injectable()
export class Shutdown implements BeforeApplicationShutdown {
  private drain: Drain | undefined;
  private draining: Promise<unknown> | undefined;

  constructor(
    private readonly readiness: Readiness,
    private readonly traffic: Traffic,
    private readonly jobs: JobRunner,
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  /** Call it as soon as there is a listener. */
  watch(listener: HttpServer): void {
    this.drain = new Drain(listener, this.traffic);
  }

  async run(app: INestApplicationContext): Promise<void> {
    const { stopDelayMs, stopTimeoutMs: limitMs } = this.config;
    this.readiness.isStopping = true;
    // With no delay, this would only send the clients into the backlog of a listener that is about to close.
    if (this.drain && stopDelayMs > 0) {
      this.traffic.endKeepAlive();
      await sleep(stopDelayMs);
    }

    this.draining = Promise.all([this.endRequests(limitMs), this.endJobs(limitMs)]);
    // Its first step ends the long polls and WebSockets, for which the drain is waiting.
    await app.close();
  }

  /** Nest's next steps take away what requests and jobs use, such as the threads. */
  async beforeApplicationShutdown(): Promise<void> {
    await this.draining;
  }

  private async endRequests(limitMs: number): Promise<void> {
    const requests = await this.drain?.run(limitMs);
    if (requests) this.log.write('warn', 'Requests were cut off, as the time to stop ran out', { requests });
  }

  private async endJobs(limitMs: number): Promise<void> {
    if (
      !(await within(
        limitMs,
        this.jobs.stop().then(() => true),
      ))
    )
      this.log.write('warn', 'Unfinished jobs are left to other workers');
  }
}
