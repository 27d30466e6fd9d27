import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Holdout, HoldoutReceipt, HoldoutRequest, Scope } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { Clock } from '#libs/infra/platform';
import { DAY_MS } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import type { SkillAction } from '../domain/skill.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { SkillWrites } from '../skill-writes.js';

/** Skills that are withheld from a share of people for a time. */
@Injectable()
export class Holdouts {
  constructor(
    private readonly library: SkillReadModel,
    private readonly finder: SkillFinder,
    private readonly writes: SkillWrites,
    private readonly clock: Clock,
  ) {}

  /** Of all scopes, and of restricted skills too. */
  async running(head: Head): Promise<Holdout[]> {
    const { onTrial } = await this.library.snapshot(head);
    return onTrial
      .flatMap(({ scope, key, holdout }) => (holdout ? [{ scope, key, ...holdout }] : []))
      .filter((holdout) => !this.isOver(holdout));
  }

  /** The skill's latest holdout, running or not. It refuses a caller who may not read the skill's history. */
  async of(caller: Caller, key: string, scope?: Scope): Promise<Holdout | undefined> {
    const history = await this.finder.historyOf(caller, key, { scope });
    const last = history.holdouts.at(-1);
    if (!last) return undefined;
    const holdout = { scope: history.scope, key: history.key, ...last };
    const isLate = holdout.status === 'running' && this.isOver(holdout);
    return isLate ? { ...holdout, status: 'completed', endedAt: holdout.endsAt } : holdout;
  }

  start(caller: Caller, key: string, { percent, days }: HoldoutRequest): Promise<HoldoutReceipt> {
    const endsAt = new Date(this.clock.now().getTime() + days * DAY_MS).toISOString();
    return this.change(caller, key, { type: 'startHoldout', id: randomUUID(), percent, endsAt });
  }

  stop(caller: Caller, key: string): Promise<HoldoutReceipt> {
    return this.change(caller, key, { type: 'stopHoldout' });
  }

  private isOver({ endsAt }: Holdout): boolean {
    return Date.parse(endsAt) <= this.clock.now().getTime();
  }

  /** Withholding a skill from some takes the right to disable it for all. */
  private change(caller: Caller, key: string, action: SkillAction): Promise<HoldoutReceipt> {
    return this.writes.run(caller, key, 'ai_skill.set.mtd', async (write) => {
      const { after } = await write.decide(action);
      const holdout = after.holdouts.at(-1);
      if (!holdout) throw new Error('A holdout was changed, and the history has none.');
      return { scope: after.scope, key: after.key, ...holdout };
    });
  }
}
