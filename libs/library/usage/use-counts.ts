import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { LoadedSkill, SkillAddress } from '#libs/shared/contracts';
import { Database } from '#libs/infra/platform';
import type { Tables, Tx } from './tables.js';
import { amongSkills, EVERY_VERSION, totalsOf } from './totals.js';
import { UsageQueries } from './usage-queries.js';

export type VersionCount = Omit<Tables['write_errors'], 'org_id'>;
export type VersionLoads = VersionCount & { lastAt: Date };

/** How often skills were loaded, or a write of one failed, over all agents. */
@Injectable()
export class UseCounts {
  constructor(
    private readonly database: Database,
    private readonly queries: UsageQueries,
  ) {}

  /** For each version, for all time. */
  loads(orgId: string, exceptAgentId: string): Promise<VersionLoads[]> {
    const totals = sql<VersionLoads>`
      SELECT scope, key, version, sum(count)::bigint AS count, max(last_at) AS "lastAt"
      FROM ${totalsOf(orgId, 'load', EVERY_VERSION)} AS totals WHERE agent_id <> ${exceptAgentId}
      GROUP BY scope, key, version`;
    return this.queries.rows(orgId, totals);
  }

  writeErrors(orgId: string): Promise<VersionCount[]> {
    return this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('write_errors')
        .select(['scope', 'key', 'version', 'count'])
        .where('org_id', '=', orgId)
        .execute(),
    );
  }

  async countWriteError(orgId: string, version: Omit<VersionCount, 'count'>): Promise<void> {
    await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .insertInto('write_errors')
        .values({ org_id: orgId, ...version, count: 1 })
        .onConflict((conflict) =>
          conflict
            .columns(['org_id', 'scope', 'key', 'version'])
            .doUpdateSet({ count: sql`write_errors.count + 1` }),
        )
        .execute(),
    );
  }

  async loadsByVersion(orgId: string, skill: SkillAddress): Promise<Map<number, number>> {
    const totals = sql<{ version: number; loads: number }>`
      SELECT version, sum(count)::bigint AS loads FROM ${totalsOf(orgId, 'load', amongSkills([skill]))} AS totals
      GROUP BY version`;
    return new Map((await this.queries.rows(orgId, totals)).map(({ version, loads }) => [version, loads]));
  }

  /** How many agents have loaded any version of the skill since then. */
  async usersSince(orgId: string, skill: SkillAddress, since: Date): Promise<number> {
    const users = sql<{ users: number }>`
      SELECT count(DISTINCT agent_id)::integer AS users
      FROM ${totalsOf(orgId, 'load', amongSkills([skill]))} AS totals WHERE last_at >= ${since}`;
    return (await this.queries.rows(orgId, users))[0]?.users ?? 0;
  }

  /** For all time, most first. */
  loadsBySkill(orgId: string): Promise<LoadedSkill[]> {
    const totals = sql<LoadedSkill>`
      SELECT key, scope, sum(count)::bigint AS loads FROM ${totalsOf(orgId, 'load', EVERY_VERSION)} AS totals
      GROUP BY scope, key ORDER BY loads DESC, key, scope`;
    return this.queries.rows(orgId, totals);
  }

  /** Of all skills, on those of these days (UTC) that had any. */
  async loadsByDay(orgId: string, days: string[]): Promise<Map<string, number>> {
    const totals = sql<{ day: string; loads: number }>`
      SELECT to_char(day, 'YYYY-MM-DD') AS day, loads FROM daily_loads
      WHERE org_id = ${orgId} AND day = ANY(${days}::date[])`;
    return new Map((await this.queries.rows(orgId, totals)).map(({ day, loads }) => [day, loads]));
  }
}
