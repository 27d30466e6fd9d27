import { Inject } from '@nestjs/common';
import { sql, type RawBuilder } from 'kysely';
import type { DueOrgs } from '#libs/infra/jobs';
import { Clock, isOutage, Log, type QueueName } from '#libs/infra/platform';
import { Checkpoints, isBehind, liveKey } from '../checkpoints.js';
import { Heads, type Head } from '../heads.js';
import { Follower, pendingOrgsWhere } from './follower.js';

const EVERY_MS = 1000;
const PAUSE_AFTER_FAILURE_MS = 60_000;

interface ReactorOptions {
  /** Also the name of its checkpoints. */
  queue: QueueName;
  /** When it changes, the reactor runs again for every org. */
  version: string;
  concurrency?: number;
  graceMs?: number;
}

/**
 * A job that follows from an org's present state, such as a rescan. Unlike a projection it has effects, so a
 * replay never runs it.
 */
export abstract class Reactor extends Follower {
  @Inject() protected readonly clock!: Clock;
  @Inject() protected readonly log!: Log;
  @Inject() private readonly heads!: Heads;
  @Inject() private readonly checkpoints!: Checkpoints;

  constructor(private readonly reactor: ReactorOptions) {
    super({ everyMs: EVERY_MS, ...reactor });
  }

  /**
   * Runs after the org's log has grown. It does a bounded amount of work, so that orgs take turns, and
   * gives the time at which to run again even if the log has not.
   */
  abstract react(head: Head): Promise<Date | undefined>;

  /** For a reactor that puts off some of what it is behind on: whether it has work for the head `h` now. */
  protected isReady?(now: Date): RawBuilder<boolean>;

  isBehind(): RawBuilder<boolean> {
    return isBehind(this.reactor.queue, this.reactor.version);
  }

  override due(now: Date): DueOrgs {
    return sql`
      ${pendingOrgsWhere(this.isReady?.(now) ?? this.isBehind())}
      UNION ALL
      (SELECT org_id FROM checkpoints WHERE follower = ${this.reactor.queue} AND due_at <= ${now} ORDER BY due_at)`;
  }

  /** The orgs for which `react` gave exactly this time. */
  protected dueAt(time: Date): DueOrgs {
    return sql`SELECT org_id FROM checkpoints WHERE follower = ${this.reactor.queue} AND due_at = ${time}`;
  }

  /** For work that comes with no event. */
  protected makeDue(orgId: string): Promise<void> {
    return this.checkpoints.makeDue(orgId, this.reactor.queue);
  }

  async step(orgId: string): Promise<boolean> {
    const { queue, version } = this.reactor;
    const head = await this.heads.read(orgId);
    if (!head) return false;
    const dueAt = await this.react(head).catch((error: unknown) => {
      // The work stays due, so the next sweep brings it back.
      if (isOutage(error)) throw error;
      this.log.error('Background work failed and will run again', error, { orgId, reactor: queue });
      return new Date(this.clock.now().getTime() + PAUSE_AFTER_FAILURE_MS);
    });
    await this.checkpoints.save(liveKey(orgId, queue), {
      version,
      position: head.position,
      due_at: dueAt ?? null,
    });
    return !!dueAt && dueAt <= this.clock.now();
  }
}
