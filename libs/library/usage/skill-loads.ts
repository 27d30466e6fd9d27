import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { LoadedSkill } from '#libs/shared/contracts';
import { expanding } from './totals.js';
import { UsageQueries } from './usage-queries.js';

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

/** How often each skill was loaded on whole days (UTC), also on those whose single records have expired. */
@Injectable()
export class SkillLoads {
  constructor(private readonly queries: UsageQueries) {}

  between(orgId: string, { from, until }: { from: number; until: number }): Promise<LoadedSkill[]> {
    const loads = sql<LoadedSkill>`
      WITH counted AS (
        SELECT scope, key, set_digest, sum(loads) AS loads FROM daily_skill_loads
        WHERE org_id = ${orgId} AND day >= ${dayOf(from)} AND day < ${dayOf(until)} GROUP BY scope, key, set_digest)
      SELECT scope, key, sum(loads)::bigint AS loads FROM (
        SELECT scope, key, loads FROM counted WHERE set_digest = ''
        UNION ALL
        SELECT v.scope, v.key, c.loads
        FROM counted c JOIN use_sets s ON s.org_id = ${orgId} AND s.digest = c.set_digest ${expanding(orgId)}
      ) AS each GROUP BY scope, key`;
    return this.queries.rows(orgId, loads);
  }
}
