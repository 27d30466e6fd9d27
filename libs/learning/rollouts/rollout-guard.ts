import { Extends } from '#libs/infra/platform';
import { RunWatchers, type RunWatcher } from '#libs/learning/runs';
import { Rollouts, type SkillHistory } from '#libs/library/skills';
import { RolloutRuns } from './rollout-runs.js';

/** Takes the step that a rollout's runs call for. Two workers may both try: the skill's stream takes it once. */
@Extends(RunWatchers)
export class RolloutGuard implements RunWatcher {
  constructor(
    private readonly runs: RolloutRuns,
    private readonly rollouts: Rollouts,
  ) {}

  async look(orgId: string, skill: SkillHistory): Promise<number> {
    const rollout = skill.rollouts.at(-1);
    if (rollout?.status !== 'running' || skill.mode !== 'enabled') return 0;
    const samples = await this.runs.samples(orgId, skill, rollout);
    const evidence = this.runs.evidenceOf(rollout, samples);
    const to = evidence.advice.action;
    if (to !== 'wait' && !(to === 'ask' && rollout.askedAt))
      await this.rollouts.decide(orgId, skill, { id: rollout.id, step: rollout.step, to, evidence });
    return samples.reduce((sum, { runs }) => sum + runs, 0);
  }
}
