import { Injectable } from '@nestjs/common';
import type {
  PromoteRequest,
  Rollout,
  RolloutReceipt,
  RolloutWithTimeline,
  Scope,
  SkillAddress,
  StopRolloutRequest,
} from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { SYSTEM, type Caller } from '#libs/tenancy/orgs';
import type { SkillEntry } from '../domain/entry.js';
import type { RolloutDecision, SteerRollout } from '../domain/rollout.js';
import { withoutTimeline } from '../domain/trial-history.js';
import { FourEyes } from '../four-eyes.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { keepReason } from '../skill-commands.js';
import { SkillWrites } from '../skill-writes.js';

/** That of a skill which is switched off is left out: nobody gets either version, so it waits. */
export const rolloutsIn = (entries: readonly SkillEntry[]): Rollout[] =>
  entries.flatMap(({ scope, key, mode, rollout }) =>
    rollout && mode === 'enabled' ? [{ scope, key, ...rollout.state }] : [],
  );

/** Versions that reach people in steps. Whoever counts the runs brings the evidence. */
@Injectable()
export class Rollouts {
  constructor(
    private readonly library: SkillReadModel,
    private readonly finder: SkillFinder,
    private readonly writes: SkillWrites,
    private readonly fourEyes: FourEyes,
  ) {}

  /** Of all scopes, and of restricted skills too. */
  async running(head: Head): Promise<Rollout[]> {
    return rolloutsIn((await this.library.snapshot(head)).onTrial);
  }

  /** The skill's latest rollout, running or not. It refuses a caller who may not read the skill's history. */
  async of(caller: Caller, key: string, scope?: Scope): Promise<RolloutWithTimeline | undefined> {
    return (await this.allOf(caller, key, scope)).at(-1);
  }

  /** Oldest first. */
  async allOf(caller: Caller, key: string, scope?: Scope): Promise<RolloutWithTimeline[]> {
    const history = await this.finder.historyOf(caller, key, { scope });
    return history.rollouts.map((rollout) => ({ scope: history.scope, key: history.key, ...rollout }));
  }

  /** Does nothing, and gives false, unless that rollout is still at that step. A step asks once. */
  async decide(orgId: string, { scope, key }: SkillAddress, decision: RolloutDecision): Promise<boolean> {
    const { isTaken } = await this.writes.runAs({ orgId, actor: SYSTEM }, { scope, key }, async (write) => {
      const { events } = await write.decide({ type: 'decideRollout', decision });
      return { isTaken: events.length > 0 };
    });
    return isTaken;
  }

  promote(caller: Caller, key: string, { step, ...request }: PromoteRequest): Promise<RolloutReceipt> {
    return this.steer(caller, key, step === 'next' ? 'advance' : 'complete', request);
  }

  stop(caller: Caller, key: string, request: StopRolloutRequest): Promise<RolloutReceipt> {
    return this.steer(caller, key, 'stop', request);
  }

  private steer(
    caller: Caller,
    key: string,
    to: SteerRollout['to'],
    { version, reason }: StopRolloutRequest,
  ): Promise<RolloutReceipt> {
    return this.writes.run(caller, key, to === 'stop' ? 'ai_skill.set' : 'skill.approve', async (write) => {
      const barred = await this.fourEyes.barredVersions(write);
      const kept = reason ? keepReason(write, reason) : null;
      const { after } = await write.decide({ type: 'steerRollout', to, version, reason: kept, barred });
      const rollout = after.rollouts.at(-1);
      if (!rollout) throw new Error('A rollout was steered, and the history has none.');
      return { scope: after.scope, key: after.key, ...withoutTimeline(rollout) };
    });
  }
}
