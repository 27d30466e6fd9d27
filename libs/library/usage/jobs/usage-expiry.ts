import { Job, JobRunner } from '#libs/infra/jobs';
import { Clock, Database, Extends } from '#libs/infra/platform';
import { HOUR_MS } from '#libs/shared/kernel';
import { oldestKeptDay } from '../partitions.js';

const DROP_PARTITIONS = { name: 'drop_uses_partitions', text: 'SELECT drop_uses_partitions($1)' };

/** Drops the single records of old days. The totals stay. */
@Extends(JobRunner)
export class UsageExpiry extends Job {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    super({ everyMs: HOUR_MS });
  }

  async step(): Promise<boolean> {
    await this.database.callAcrossOrgs(DROP_PARTITIONS, [oldestKeptDay(this.clock.now())]);
    return false;
  }
}
