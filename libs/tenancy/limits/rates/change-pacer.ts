import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Head } from '#libs/infra/event-store';
import { KeyedMutex, queueFull, within } from '#libs/infra/platform';
import { OrgLimits } from '../org-limits.js';
import { ActiveOrgs } from './active-orgs.js';

/** So many at once never wait. */
const FREE = 4;
const MAX_UNDER_WAY = 1000;
/** The line rests for so many times as long as a change took, which fits any machine and any kind of change. */
const REST_FACTOR = 3;
/** A change that takes longer is waiting for a source, a model or its client, and holds the line no further. */
const LONGEST_TURN_MS = 50;
/** A change that hangs gives up its place. */
const FORGOTTEN_AFTER_MS = 60_000;

/**
 * A change costs the event loop, an audit thread and the database many times what a read does. So while a
 * node serves other orgs too, one org's crowd of changes goes one by one. They wait, and are not refused.
 */
@Injectable()
export class ChangePacer {
  private readonly lines = new KeyedMutex();
  private readonly underWay = new Map<string, { count: number }>();

  constructor(
    private readonly limits: OrgLimits,
    private readonly activeOrgs: ActiveOrgs,
  ) {}

  /** Resolves when the change may start. It counts as under way until `ended` resolves. */
  async enter(head: Head, ended: Promise<void>): Promise<void> {
    const { orgId } = head;
    if ((await this.limits.at(head)).values.requestsPerSecond === 0) return;
    const underWay = this.underWay.get(orgId) ?? { count: 0 };
    if (underWay.count >= MAX_UNDER_WAY) throw queueFull();
    this.underWay.set(orgId, underWay);

    // One whose client has hung up keeps its place, or hanging up would let the line grow without end.
    if (underWay.count++ >= FREE)
      await new Promise<void>(
        (start) => void this.lines.take(orgId, () => this.holdLine(orgId, start, ended)),
      );
    void within(FORGOTTEN_AFTER_MS, ended).then(() => {
      if (--underWay.count === 0) this.underWay.delete(orgId);
    });
  }

  async run<Result>(head: Head, change: () => Promise<Result>): Promise<Result> {
    let end: (() => void) | undefined;
    const ended = new Promise<void>((resolve) => (end = resolve));
    try {
      await this.enter(head, ended);
      return await change();
    } finally {
      end?.();
    }
  }

  private async holdLine(orgId: string, start: () => void, ended: Promise<void>): Promise<void> {
    start();
    if (!this.activeOrgs.areActive(orgId)) return;
    const startedAt = performance.now();
    await within(LONGEST_TURN_MS, ended);
    await sleep(REST_FACTOR * Math.min(performance.now() - startedAt, LONGEST_TURN_MS));
  }
}
