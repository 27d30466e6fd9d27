import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Log, Queues, repeat, type Repeating } from '#libs/platform';
import { Regressions } from '#libs/skills';
import { findRegression } from '../domain/regression.js';
import { VersionCounts, type SkillCounts } from './version-counts.js';

const QUEUE = 'regressions';
const ORGS_AT_ONCE = 2;
const SKILLS_PER_TURN = 100;
/** Intake sends no wake-up, so this is how long a run waits for its check. */
const SWEEP_PAUSE_MS = 500;
const MAX_WAKE_UPS_PER_SWEEP = 500;

/** Tests each skill that has had new runs. They count as checked only once any flag is durable. */
@Injectable()
export class RegressionWatch implements OnApplicationBootstrap, OnModuleDestroy {
  private loop: Repeating | undefined;
  /** Where a full sweep stopped, so that every org gets its turn. */
  private resumeAfter: string | undefined;

  constructor(
    private readonly counts: VersionCounts,
    private readonly regressions: Regressions,
    private readonly queues: Queues,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.queues.work(QUEUE, ORGS_AT_ONCE, (data) => this.takeTurn((data as { orgId: string }).orgId));
    this.loop = repeat('The sweep for regressions', SWEEP_PAUSE_MS, this.log, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  private async sweep(): Promise<void> {
    const orgIds = await this.counts.orgsWithNewRuns(this.resumeAfter, MAX_WAKE_UPS_PER_SWEEP);
    this.resumeAfter = orgIds[MAX_WAKE_UPS_PER_SWEEP - 1];
    for (const orgId of orgIds) this.queues.wake(QUEUE, orgId, { orgId });
  }

  private async takeTurn(orgId: string): Promise<void> {
    const skills = await this.counts.skillsWithNewRuns(orgId, SKILLS_PER_TURN);
    if (skills.length === 0) return;
    for (const skill of skills) await this.check(orgId, skill);
    await this.counts.markChecked(orgId, skills);
    if (skills.length === SKILLS_PER_TURN) this.queues.wake(QUEUE, orgId, { orgId });
  }

  private async check(orgId: string, skill: SkillCounts): Promise<void> {
    if (skill.byVersion.size < 2) return;
    const comparison = await this.regressions.comparisonOf(orgId, skill);
    const evidence = comparison && findRegression(comparison, skill.byVersion);
    if (evidence) await this.regressions.flag(orgId, skill, evidence);
  }
}
