import { LRUCache } from 'lru-cache';
import type { Rollout } from '#libs/shared/contracts';
import { Reactor, type Head } from '#libs/infra/event-store';
import { JobRunner } from '#libs/infra/jobs';
import { Extends } from '#libs/infra/platform';
import { Rollouts, SkillHistoryStore } from '#libs/library/skills';
import { HOUR_MS } from '#libs/shared/kernel';
import { deadlinesOf } from '../domain/advice.js';
import { RolloutGuard } from '../rollout-guard.js';

const LOOKS_PER_STEP = 20;

/** A step that has asked is past them all, as far as they matter: only new runs can move it. */
function deadlinesIn(rollout: Rollout): number[] {
  const began = Date.parse(rollout.stepsBegan.at(-1) ?? rollout.startedAt);
  return rollout.askedAt ? [] : deadlinesOf(rollout).map((hours) => began + Math.ceil(hours * HOUR_MS) + 1);
}

/** Looks at a rollout when time alone can change its advice. In between, one without new runs costs nothing. */
@Extends(JobRunner)
export class RolloutDeadlines extends Reactor {
  /** By rollout, the last deadline at which this process looked. Forgetting one costs a look. */
  private readonly met = new LRUCache<string, number>({ max: 100_000 });

  constructor(
    private readonly rollouts: Rollouts,
    private readonly histories: SkillHistoryStore,
    private readonly guard: RolloutGuard,
  ) {
    super({ queue: 'rollouts', version: '1' });
  }

  async react(head: Head): Promise<Date | undefined> {
    const { orgId } = head;
    const now = this.clock.now().getTime();
    let [next, looks] = [Infinity, 0];
    for (const rollout of await this.rollouts.running(head)) {
      const deadlines = deadlinesIn(rollout);
      next = Math.min(next, ...deadlines.filter((time) => time > now));
      const passed = deadlines.findLast((time) => time <= now);
      const id = `${orgId} ${rollout.id}`;
      if (passed === undefined || this.met.get(id) === passed) continue;
      if (looks++ === LOOKS_PER_STEP) return new Date(now);
      await this.guard.look(orgId, await this.histories.load(orgId, rollout));
      this.met.set(id, passed);
    }
    return next === Infinity ? undefined : new Date(next);
  }
}
