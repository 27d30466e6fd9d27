import { Catalog } from '#libs/infra/event-store';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Clock, Extends, isOutage, Log } from '#libs/infra/platform';
import { SkillWrites } from '#libs/library/skills';

const RECORDS_PER_STEP = 100;

/** Appends the event of each record or holdout that has fallen due. Reads and writes treat it as over even before. */
@Extends(JobRunner)
export class RecordExpiry extends Job {
  constructor(
    private readonly catalog: Catalog,
    private readonly writes: SkillWrites,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    super({ everyMs: 2000 });
  }

  override due(now: Date): DueOrgs {
    return this.catalog.orgsWithExpired(now);
  }

  /** Several workers may run this at once: the second to reach a record finds nothing due. */
  async step(orgId: string): Promise<boolean> {
    const ids = await this.catalog.expired(orgId, this.clock.now(), RECORDS_PER_STEP);
    let hasMore = ids.length === RECORDS_PER_STEP;
    for (const id of ids) {
      await this.writes.expire(orgId, id).catch((error: unknown) => {
        if (isOutage(error)) throw error;
        hasMore = false;
        this.log.warn('An expiry was not recorded, and will be tried again', error, { orgId, id });
      });
    }
    return hasMore;
  }
}
