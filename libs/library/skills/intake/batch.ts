import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { KeyedMutex, timeSlices } from '#libs/infra/platform';
import { Refusal } from '#libs/shared/kernel';
import { ActiveOrgs } from '#libs/tenancy/limits';
import type { Caller } from '#libs/tenancy/orgs';

/** A group's commands run side by side, and hold the event loop for as long as they all take. */
const GROUP = { skills: 25, bytes: 2 << 20, ms: 1000 };
const LONGEST_REST_MS = 50;
const ENDS_ALL = ['idempotency_mismatch', 'queue_full', 'unauthorized', 'unavailable'];

/** Each skill of a batch is a write of its own, so a repeated request resumes where it was cut off. */
export function callerFor(caller: Caller, key: string): Caller {
  const { idempotency } = caller;
  return { ...caller, idempotency: idempotency && { ...idempotency, key: `${idempotency.key}\n${key}` } };
}

/** Gives the refusal that concerns one item of a request, and throws what concerns them all. */
export function refusalOfItem(error: unknown): Refusal {
  if (error instanceof Refusal && !ENDS_ALL.includes(error.code)) return error;
  throw error;
}

/** The same for the skills of a source, which a full quota ends too. */
export function refusalOfOne(error: unknown): Refusal {
  const refusal = refusalOfItem(error);
  if (refusal.code === 'quota_exceeded') throw refusal;
  return refusal;
}

/** One skill's command, after the slow work that comes before it, such as its audit. */
export interface Prepared<Result> {
  /** Of the files that it keeps in memory. */
  bytes: number;
  commit: () => Promise<Result>;
}

interface Batch<Item, Result> {
  prepare: (item: Item) => Prepared<Result> | Promise<Prepared<Result>>;
  /** Gives the result of an item that failed, or throws to end the batch. */
  refusalOf: (error: unknown) => Refusal;
  /** Asked before each item. With false, neither it nor the rest is begun. */
  goesOn?: (begun: number) => boolean;
}

/**
 * Writes many skills, each by its own command. The commands of a group start together, so their reads share statements
 * and their appends a commit.
 */
@Injectable()
export class SkillBatches {
  private readonly turns = new KeyedMutex();

  constructor(private readonly activeOrgs: ActiveOrgs) {}

  /** One result for each item that was begun, in order. */
  async run<Item, Result>(
    orgId: string,
    items: readonly Item[],
    { prepare, refusalOf, goesOn = () => true }: Batch<Item, Result>,
  ): Promise<(Result | Refusal)[]> {
    const results: (Result | Refusal)[] = [];
    const giveWay = timeSlices();
    let group: Prepared<Result | Refusal>[] = [];
    let closesAt = performance.now() + GROUP.ms;
    const commit = async () => {
      for (const outcome of await this.commitTogether(orgId, group))
        results.push(outcome.status === 'fulfilled' ? outcome.value : refusalOf(outcome.reason));
      [group, closesAt] = [[], performance.now() + GROUP.ms];
    };
    for (const [begun, item] of items.entries()) {
      if (!goesOn(begun)) break;
      try {
        group.push(await prepare(item));
      } catch (error) {
        const refusal = refusalOf(error);
        group.push({ bytes: 0, commit: () => Promise.resolve(refusal) });
      }
      const bytes = group.reduce((sum, each) => sum + each.bytes, 0);
      const isFull = group.length === GROUP.skills || bytes >= GROUP.bytes || performance.now() >= closesAt;
      await (isFull ? commit() : giveWay());
    }
    if (group.length > 0) await commit();
    return results;
  }

  /** An org has one group under way, however many batches it sends, and rests after each while other orgs use the node. */
  private commitTogether<Result>(orgId: string, group: Prepared<Result>[]) {
    return new Promise<PromiseSettledResult<Result>[]>((resolve) => {
      void this.turns.take(orgId, async () => {
        const start = performance.now();
        resolve(await Promise.allSettled(group.map(async ({ commit }) => commit())));
        if (this.activeOrgs.areActive(orgId))
          await sleep(Math.min(performance.now() - start, LONGEST_REST_MS));
      });
    });
  }
}
