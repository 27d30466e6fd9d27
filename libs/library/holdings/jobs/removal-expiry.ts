import { sql } from 'kysely';
import { Heads } from '#libs/infra/event-store';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Clock, Extends } from '#libs/infra/platform';
import { DigestIndex } from '#libs/library/skills';
import { HOUR_MS } from '#libs/shared/kernel';
import { HoldingsStore } from '../holdings-store.js';

const ROWS_PER_STEP = 5000;

/** Forgets that devices once held a version, unless it was recalled. */
@Extends(JobRunner)
export class RemovalExpiry extends Job {
  constructor(
    private readonly store: HoldingsStore,
    private readonly digests: DigestIndex,
    private readonly heads: Heads,
    private readonly clock: Clock,
  ) {
    super({ everyMs: HOUR_MS });
  }

  override due(now: Date): DueOrgs {
    return sql`SELECT DISTINCT org_id FROM device_removals WHERE expires_at <= ${now}`;
  }

  async step(orgId: string): Promise<boolean> {
    const head = await this.heads.read(orgId);
    if (!head) return false;
    const { byNumber } = await this.digests.at(head);
    const recalled = [...byNumber.values()].flatMap((files) => (files.wasEverRecalled ? files.number : []));
    return this.store.expire(orgId, this.clock.now(), recalled, ROWS_PER_STEP);
  }
}
