import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Clock, Extends } from '#libs/infra/platform';
import { SkillHistoryStore } from '#libs/library/skills';
import { RunWatchers } from '../outcomes/run-watchers.js';
import { VersionCounts, type SkillCounts } from '../outcomes/version-counts.js';

const SKILLS_PER_STEP = 100;
/** Intake sends no wake-up, so this is how long a run waits for its check. */
const EVERY_MS = 500;
/** A look that weighs more runs is followed by a pause, since a few more would change little. */
const MANY_RUNS = 20_000;
const RUNS_PER_MS_OF_PAUSE = 10;

/** Shows the watchers each skill that has had new runs. They count as checked only once any decision is durable. */
@Extends(JobRunner)
export class OutcomeCheck extends Job {
  private readonly pausedUntil = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    private readonly counts: VersionCounts,
    private readonly histories: SkillHistoryStore,
    private readonly watchers: RunWatchers,
    private readonly clock: Clock,
  ) {
    super({ queue: 'regressions', everyMs: EVERY_MS });
  }

  override due(): DueOrgs {
    return sql`SELECT DISTINCT org_id FROM version_outcomes WHERE unchecked ORDER BY org_id`;
  }

  async step(orgId: string): Promise<boolean> {
    const checked: SkillCounts[] = [];
    for (const skill of await this.counts.skillsWithNewRuns(orgId, SKILLS_PER_STEP)) {
      const id = `${orgId} ${skill.scope} ${skill.key}`;
      if (this.clock.now().getTime() < (this.pausedUntil.get(id) ?? 0)) continue;
      const runs = await this.check(orgId, skill);
      if (runs > MANY_RUNS)
        this.pausedUntil.set(id, this.clock.now().getTime() + runs / RUNS_PER_MS_OF_PAUSE);
      checked.push(skill);
    }
    if (checked.length > 0) await this.counts.markChecked(orgId, checked);
    return checked.length === SKILLS_PER_STEP;
  }

  private async check(orgId: string, skill: SkillCounts): Promise<number> {
    if (skill.byVersion.size < 2) return 0;
    const history = await this.histories.load(orgId, skill);
    let runs = 0;
    for (const watcher of this.watchers.all) runs += await watcher.look(orgId, history, skill.byVersion);
    return runs;
  }
}
