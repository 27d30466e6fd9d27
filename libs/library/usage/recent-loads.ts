import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Channel, VersionAddress } from '#libs/shared/contracts';
import { ownActors, type Caller } from '#libs/tenancy/orgs';
import { expanding } from './totals.js';
import { UsageQueries } from './usage-queries.js';

export interface RecentLoad extends VersionAddress {
  channel: Channel;
  lastAt: Date;
}

export interface TimedLoad extends VersionAddress {
  agentId: string;
  /** Loads that were stored together share a row. */
  firstAt: Date;
  lastAt: Date;
}

export interface LoadsQuery {
  key: string;
  agentIds: string[];
  from: Date;
  to: Date;
  /** Also the reads of the skill over REST, which are recorded as downloads and have no index. */
  withReads: boolean;
}

const MAX_LOADS = 20_000;
const dayOf = (time: Date) => time.toISOString().slice(0, 10);

@Injectable()
export class RecentLoads {
  constructor(private readonly queries: UsageQueries) {}

  /** When the server gave a skill to these agents of the caller's key, newest first. A load from disk is none of them. */
  ofSkill(
    caller: Pick<Caller, 'orgId' | 'actor' | 'key'>,
    { key, agentIds, from, to, withReads }: LoadsQuery,
  ): Promise<TimedLoad[]> {
    const { orgId } = caller;
    const isGiven = withReads ? sql`(kind = 'load' OR channel = 'rest')` : sql`kind = 'load'`;
    return this.queries.rows(
      orgId,
      sql<TimedLoad>`
        WITH own AS (
          SELECT * FROM uses
          WHERE org_id = ${orgId} AND ${isGiven} AND agent_id = ANY(${agentIds}) AND last_at >= ${from}
            AND day >= ${dayOf(from)} AND first_at <= ${to} AND actor = ANY(${ownActors(caller)}) AND channel <> 'hook')
        SELECT scope, key, version, agent_id AS "agentId", first_at AS "firstAt", last_at AS "lastAt" FROM (
          SELECT scope, key, version, agent_id, first_at, last_at FROM own WHERE key = ${key}
          UNION ALL
          SELECT v.scope, v.key, v.version, agent_id, first_at, last_at
          FROM own JOIN use_sets s ON s.org_id = ${orgId} AND s.digest = own.digest COLLATE "C" ${expanding(orgId)}
          WHERE own.key IS NULL AND v.key = ${key}) AS loads
        ORDER BY last_at DESC, version DESC LIMIT ${MAX_LOADS}`,
    );
  }

  /** What the caller's key and agent have loaded after that time, oldest first. */
  since({ orgId, actor, agentId }: Caller, after: Date): Promise<RecentLoad[]> {
    return this.queries.rows(
      orgId,
      sql<RecentLoad>`
        WITH own AS (
          SELECT * FROM uses
          WHERE org_id = ${orgId} AND kind = 'load' AND actor = ${actor} AND last_at > ${after}
            AND day >= ${dayOf(after)} AND agent_id = ${agentId})
        SELECT scope, key, version, channel, max(last_at) AS "lastAt" FROM (
          SELECT scope, key, version, channel, last_at FROM own WHERE key IS NOT NULL
          UNION ALL
          SELECT v.scope, v.key, v.version, channel, last_at
          FROM own JOIN use_sets s ON s.org_id = ${orgId} AND s.digest = own.digest COLLATE "C" ${expanding(orgId)}
          WHERE own.key IS NULL) AS loads
        GROUP BY scope, key, version, channel ORDER BY "lastAt", key`,
    );
  }
}
