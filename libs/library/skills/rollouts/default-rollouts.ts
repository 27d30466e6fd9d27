import { Injectable } from '@nestjs/common';
import {
  DEFAULT_ROLLOUT_HOURS,
  DEFAULT_ROLLOUT_STEPS,
  type RolloutPlan,
  type RolloutRequest,
  type SkillAddress,
} from '#libs/shared/contracts';
import type { Changes } from '#libs/infra/event-store';
import { Clock } from '#libs/infra/platform';
import { UseCounts } from '#libs/library/usage';
import { DAY_MS } from '#libs/shared/kernel';
import { OrgSettings } from '#libs/tenancy/orgs';
import type { RolloutWish } from '../domain/events.js';

const RECENT_DAYS = 30;

/** Everyone comes after the last step anyway, so a closing 100 says nothing more. */
const planOf = ({
  steps = DEFAULT_ROLLOUT_STEPS,
  minHours = DEFAULT_ROLLOUT_HOURS,
}: RolloutRequest): RolloutPlan => ({
  steps: steps.filter((percent) => percent < 100),
  minHours,
});

export const wishOf = (asked: RolloutRequest | false | undefined): RolloutWish | undefined =>
  asked && planOf(asked);

/** The policy that a skill with enough users gets each new version in steps. */
@Injectable()
export class DefaultRollouts {
  constructor(
    private readonly settings: OrgSettings,
    private readonly counts: UseCounts,
    private readonly clock: Clock,
  ) {}

  async planFor(changes: Changes, address: SkillAddress): Promise<RolloutPlan | undefined> {
    const { rolloutMinUsers, rolloutSteps, rolloutMinHours } = await this.settings.policyIn(changes);
    if (rolloutMinUsers === null) return undefined;
    const since = new Date(this.clock.now().getTime() - RECENT_DAYS * DAY_MS);
    const users = rolloutMinUsers > 0 ? await this.counts.usersSince(changes.orgId, address, since) : 0;
    return users >= rolloutMinUsers ? planOf({ steps: rolloutSteps, minHours: rolloutMinHours }) : undefined;
  }
}
