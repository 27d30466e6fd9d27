import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database } from '#libs/platform';
import { UsageRecorder } from './usage-recorder.js';

/** No agent can have this id. */
const ERASED_AGENT = '(erased)';

/** Takes an agent's name off its loads and downloads. Their counts stay. */
@Injectable()
export class UsageErasure {
  constructor(
    private readonly database: Database,
    private readonly recorder: UsageRecorder,
  ) {}

  async erase(orgId: string, agentId: string): Promise<void> {
    await this.recorder.flush(orgId);
    await this.database.inOrg(orgId, async (tx) => {
      await sql`UPDATE uses SET agent_id = ${ERASED_AGENT} WHERE org_id = ${orgId} AND agent_id = ${agentId}`.execute(
        tx,
      );
      // The order in which `record_uses` locks, so that the two cannot deadlock.
      await sql`
        SELECT FROM use_totals WHERE org_id = ${orgId} AND agent_id = ${agentId}
        ORDER BY scope, key, version, kind FOR UPDATE`.execute(tx);
      await sql`
        WITH named AS (DELETE FROM use_totals WHERE org_id = ${orgId} AND agent_id = ${agentId} RETURNING *)
        INSERT INTO use_totals AS total (org_id, scope, key, version, agent_id, kind, digest, channels, count, first_at, last_at)
        SELECT org_id, scope, key, version, ${ERASED_AGENT}, kind, digest, channels, count, first_at, last_at FROM named
        ON CONFLICT (org_id, scope, key, version, agent_id, kind) DO UPDATE SET
          channels = ARRAY(SELECT DISTINCT unnest(total.channels || excluded.channels) ORDER BY 1),
          count = total.count + excluded.count,
          first_at = least(total.first_at, excluded.first_at),
          last_at = greatest(total.last_at, excluded.last_at)`.execute(tx);
    });
  }
}
