import { Injectable } from '@nestjs/common';
import type { Arm, RolloutEvidence, RolloutState } from '#libs/shared/contracts';
import type { Sample } from '#libs/formats/statistics';
import { Clock } from '#libs/infra/platform';
import { SubjectSums } from '#libs/learning/runs';
import { armOf, type SkillHistory } from '#libs/library/skills';
import { getOrInsert, HOUR_MS } from '#libs/shared/kernel';
import { judge } from './domain/advice.js';
import { edgesOf, samplesOf, type TimedSample } from './domain/attribution.js';

/** Reads and weighs the runs of a rollout. It checks no permission. */
@Injectable()
export class RolloutRuns {
  constructor(
    private readonly sums: SubjectSums,
    private readonly clock: Clock,
  ) {}

  /** No sample spans one of `times`. Whoever stays at a fixed version is in neither arm. */
  async samples(
    orgId: string,
    skill: SkillHistory,
    rollout: RolloutState,
    times?: number[],
  ): Promise<TimedSample[]> {
    const edges = edgesOf(rollout, times);
    const buckets = await this.sums.buckets(orgId, {
      scope: skill.scope,
      key: skill.key,
      versions: [rollout.stable.version, rollout.candidate.version],
      edges: edges.map((edge) => new Date(edge)),
      until: rollout.endedAt ? new Date(rollout.endedAt) : null,
      without: [...skill.fixed.keys()],
    });
    const arms = new Map<string, Arm>();
    return samplesOf(
      rollout,
      buckets.map((each) => ({ ...each, from: edges[each.bucket] ?? 0 })),
      (subject, step) => getOrInsert(arms, `${step} ${subject}`, () => armOf(rollout, subject, step)),
    );
  }

  lastRunOf(
    orgId: string,
    skill: SkillHistory,
    { stable, candidate }: RolloutState,
  ): Promise<number | undefined> {
    return this.sums.lastRunOf(orgId, skill, [stable.version, candidate.version]);
  }

  evidenceOf(rollout: RolloutState, samples: Sample[]): RolloutEvidence {
    const { stable, candidate, ...rest } = judge(samples, { ...rollout, hours: this.hoursAtStep(rollout) });
    return {
      stable: { version: rollout.stable.version, ...stable },
      candidate: { version: rollout.candidate.version, ...candidate },
      ...rest,
    };
  }

  /** An event's time may be a moment ahead of this node's clock. */
  private hoursAtStep({ stepsBegan, startedAt }: RolloutState): number {
    return Math.max(0, this.clock.now().getTime() - Date.parse(stepsBegan.at(-1) ?? startedAt)) / HOUR_MS;
  }
}
