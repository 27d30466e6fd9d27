import { sql } from 'kysely';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Extends } from '#libs/infra/platform';
import { CommitStore, KEPT } from '../git/commit-store.js';

/** Forgets the git commits that are too old, or too many. A client that has only such a one gets the whole pack. */
@Extends(JobRunner)
export class CommitExpiry extends Job {
  constructor(private readonly store: CommitStore) {
    super({ everyMs: 5 * 60_000 });
  }

  override due(now: Date): DueOrgs {
    return sql`
      SELECT org_id FROM git_commits GROUP BY org_id
      HAVING min(served_at) < ${new Date(now.getTime() - KEPT.ms)}
        OR count(*) > ${KEPT.commits} OR sum(added_bytes) > ${KEPT.bytes}`;
  }

  async step(orgId: string): Promise<boolean> {
    await this.store.trim(orgId);
    return false;
  }
}
