import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { RolloutEvidence, RolloutPoint, RolloutReport, Scope } from '#libs/shared/contracts';
import { Clock } from '#libs/infra/platform';
import { SkillFinder } from '#libs/library/skills';
import { Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { momentOf, pointsOf, recordedPointsOf, timesOf } from './domain/history.js';
import { RolloutRuns } from './rollout-runs.js';

const runsIn = ({ stable, candidate }: RolloutEvidence) => stable.runs + candidate.runs;

@Injectable()
export class RolloutReports {
  constructor(
    private readonly finder: SkillFinder,
    private readonly runs: RolloutRuns,
    private readonly clock: Clock,
  ) {}

  async of(caller: Caller, name: string, within?: Scope): Promise<RolloutReport> {
    const skill = await this.finder.historyOf(caller, name, { scope: within });
    const { scope, key } = skill;
    const rollout = skill.rollouts.at(-1);
    if (!rollout) {
      throw new Refusal(
        'not_found',
        `${key} has had no rollout in the scope ${scope}. To start one, upload or approve a version with "rollout".`,
      );
    }
    const { id, status, percent, steps, step, minHours, startedAt, endedAt, timeline, stepsBegan } = rollout;
    const end = Math.max(
      endedAt ? Date.parse(endedAt) : this.clock.now().getTime(),
      Date.parse(stepsBegan.at(-1) ?? startedAt),
    );
    const times = timesOf(rollout, end, await this.runs.lastRunOf(caller.orgId, skill, rollout));
    const samples = await this.runs.samples(caller.orgId, skill, rollout, times);
    const counted = this.runs.evidenceOf(rollout, samples);

    // What ended a rollout stands, whatever is reported, revised or deleted afterwards.
    const recorded = endedAt ? timeline.findLast(({ evidence }) => evidence)?.evidence : undefined;
    const hasExpired = !!recorded && 2 * runsIn(counted) < runsIn(recorded);
    const { advice, ...figures } =
      recorded && (hasExpired || rollout.cause === 'evidence') ? recorded : counted;
    const history: RolloutPoint[] = hasExpired ? recordedPointsOf(timeline) : [];
    for (const point of hasExpired ? [] : pointsOf(rollout, samples, times)) {
      history.push(point);
      await yieldTurn();
    }
    const { stable, candidate, difference } = figures;
    return {
      key,
      scope,
      id,
      status,
      percent,
      steps,
      step,
      minHours,
      startedAt,
      endedAt,
      ...figures,
      advice: endedAt ? null : advice,
      history: history.map((point) =>
        point === history.at(-1) ? { ...point, stable, candidate, difference } : point,
      ),
      timeline: timeline.map(momentOf),
    };
  }
}
