import type { OutcomeCounts } from '#libs/shared/contracts';
import { Extends } from '#libs/infra/platform';
import { comparisonOf, Regressions, type SkillHistory } from '#libs/library/skills';
import { findRegression, pairOf } from '../domain/regression.js';
import { RunWatchers, type RunWatcher } from './run-watchers.js';
import { SubjectSums } from './subject-sums.js';

/** Flags a version without a rollout that does clearly worse than the one before it. */
@Extends(RunWatchers)
export class RegressionDetector implements RunWatcher {
  constructor(
    private readonly sums: SubjectSums,
    private readonly regressions: Regressions,
  ) {}

  async look(
    orgId: string,
    skill: SkillHistory,
    counts: ReadonlyMap<number, OutcomeCounts>,
  ): Promise<number> {
    const comparison = comparisonOf(skill);
    const pair = comparison && pairOf(comparison, counts);
    if (!pair) return 0;
    const { before, after } = pair;
    const address = { scope: skill.scope, key: skill.key };
    const tallies = await this.sums.tallies(orgId, address, [...before.versions, ...after.versions]);
    const evidence = findRegression(pair, tallies);
    if (evidence) await this.regressions.flag(orgId, address, evidence);
    return before.rated + after.rated;
  }
}
