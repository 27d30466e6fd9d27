import { sql, type RawBuilder } from 'kysely';
import { Job, JobRunner } from '#libs/infra/jobs';
import { Database, Extends } from '#libs/infra/platform';
import type { Tx } from '../tables.js';
import { Follower } from './follower.js';

const SETTLE = { name: 'settle_orgs', text: 'SELECT settle_orgs($1, $2)' };
const UNSETTLE = { name: 'unsettle_orgs', text: 'SELECT unsettle_orgs($1)' };
/** An append waits for the statement that settles its org, so those are kept short. */
const MARKS_PER_STATEMENT = 200;
const ORGS_PER_PATROL = 100;
const BEFORE_ALL_ORGS = '00000000-0000-0000-0000-000000000000';

/**
 * Keeps the list of orgs that workers may be behind on. An append puts its org there, in its own
 * transaction, and this takes it off once every follower has caught up.
 */
@Extends(JobRunner)
export class PendingOrgs extends Job {
  private patrolledTo = BEFORE_ALL_ORGS;
  private hasPatrolledAll = false;

  constructor(
    private readonly runner: JobRunner,
    private readonly database: Database,
  ) {
    super({ everyMs: 5000 });
  }

  /**
   * A follower that is new, or has a new version, is behind on orgs that nothing has marked. So a worker
   * checks all orgs when it starts. After that it patrols a fixed number in each step, for what a worker
   * without that follower has settled meanwhile.
   */
  async step(): Promise<boolean> {
    if (this.hasPatrolledAll) await this.settle();
    this.patrolledTo = await this.patrol(this.patrolledTo);
    this.hasPatrolledAll ||= this.patrolledTo === BEFORE_ALL_ORGS;
    return !this.hasPatrolledAll;
  }

  private isBehind(): RawBuilder<boolean> {
    const conditions = this.runner.all.flatMap((job) => (job instanceof Follower ? job.isBehind() : []));
    return sql`((${sql.join(conditions, sql`) OR (`)})) IS TRUE`;
  }

  /** Marks those of the next orgs that are behind, and gives the place to go on from. */
  private async patrol(after: string): Promise<string> {
    const page = sql<{ org_id: string; missed: boolean }>`
      SELECT org_id, (SELECT true FROM pending_orgs WHERE org_id = h.org_id LIMIT 1) IS NULL AND ${this.isBehind()} AS missed
      FROM heads h WHERE org_id > ${after} ORDER BY org_id LIMIT ${ORGS_PER_PATROL}`;
    const { rows } = await this.database.acrossOrgs((tx: Tx) => page.execute(tx));
    const missed = rows.filter((row) => row.missed).map((row) => row.org_id);
    if (missed.length > 0) await this.database.callAcrossOrgs(UNSETTLE, [missed]);
    return rows[ORGS_PER_PATROL - 1]?.org_id ?? BEFORE_ALL_ORGS;
  }

  /** One snapshot gives each mark with its head, so a later append has changed the mark and keeps it. */
  private async settle(): Promise<void> {
    const caughtUp = sql<{ org_id: string; mark: string }>`
      SELECT org_id, mark FROM pending_orgs marked
      WHERE (SELECT ${this.isBehind()} FROM heads h WHERE h.org_id = marked.org_id) IS NOT TRUE`;
    const { rows } = await this.database.acrossOrgs((tx: Tx) => caughtUp.execute(tx));
    while (rows.length > 0 && !this.tasks.isStopping) {
      const some = rows.splice(0, MARKS_PER_STATEMENT);
      await this.database.callAcrossOrgs(SETTLE, [
        some.map((row) => row.org_id),
        some.map((row) => row.mark),
      ]);
    }
  }
}
