import { sql } from 'kysely';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Clock, Extends } from '#libs/infra/platform';
import { HoldoutStore } from '../holdout-store.js';

const RUNS_PER_STEP = 5000;

/** Adds holdouts' runs to their people's sums, long before the runs expire. */
@Extends(JobRunner)
export class HoldoutSettler extends Job {
  constructor(
    private readonly store: HoldoutStore,
    private readonly clock: Clock,
  ) {
    super({ everyMs: 60_000 });
  }

  override due(now: Date): DueOrgs {
    return sql`SELECT DISTINCT org_id FROM holdout_runs WHERE settles_at <= ${now}`;
  }

  async step(orgId: string): Promise<boolean> {
    return (await this.store.settleDue(orgId, this.clock.now(), RUNS_PER_STEP)) === RUNS_PER_STEP;
  }
}
