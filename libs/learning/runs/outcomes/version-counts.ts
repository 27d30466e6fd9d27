import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { OUTCOMES, type BasisCounts, type OutcomeCounts, type SkillAddress } from '#libs/shared/contracts';
import { Database } from '#libs/infra/platform';
import { tallyOf } from '#libs/shared/kernel';
import type { Tx } from '../tables.js';

export interface SkillCounts extends SkillAddress {
  byVersion: Map<number, OutcomeCounts>;
}

/** Reads the counts that intake keeps for each version, and tracks which of them have been checked. */
@Injectable()
export class VersionCounts {
  constructor(private readonly database: Database) {}

  async of(orgId: string, { scope, key }: SkillAddress): Promise<SkillCounts['byVersion']> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('version_outcomes')
        .select(['version', ...OUTCOMES])
        .where((where) => where.and({ org_id: orgId, scope, key }))
        .execute(),
    );
    return new Map(rows.map(({ version, ...counts }) => [version, counts]));
  }

  /** Each version's rated runs, by basis. */
  async basesOf(orgId: string, { scope, key }: SkillAddress): Promise<Map<number, BasisCounts>> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('version_outcomes')
        .selectAll()
        .where((where) => where.and({ org_id: orgId, scope, key }))
        .execute(),
    );
    return new Map(
      rows.map((row) => {
        const { by_person: person, by_reply: reply, by_check: check, by_judge: judge } = row;
        const agent = tallyOf(row).rated - person - reply - check - judge;
        return [row.version, { person, reply, check, judge, agent }];
      }),
    );
  }

  /** Skills in constant use come last, as they are unchecked again at once and would crowd out the rest. */
  async skillsWithNewRuns(orgId: string, limit: number): Promise<SkillCounts[]> {
    const due = sql<SkillAddress & { versions: (OutcomeCounts & { version: number })[] }>`
      SELECT scope, key, (
        SELECT json_agg(v) FROM version_outcomes v WHERE org_id = ${orgId} AND scope = due.scope AND key = due.key
      ) AS versions
      FROM (
        SELECT scope, key FROM version_outcomes WHERE org_id = ${orgId} AND unchecked
        GROUP BY scope, key ORDER BY min(last_at) LIMIT ${limit}
      ) AS due`;
    const { rows } = await this.database.inOrg(orgId, (tx: Tx) => due.execute(tx));
    return rows.map(({ versions, ...address }) => ({
      ...address,
      byVersion: new Map(versions.map((counts) => [counts.version, counts])),
    }));
  }

  /**
   * A version that has had a run or a revision since it was read stays unchecked. So does one that intake is writing:
   * waiting for that lock while holding others could deadlock with it.
   */
  async markChecked(orgId: string, skills: SkillCounts[]): Promise<void> {
    const seen = skills.flatMap(({ scope, key, byVersion }) =>
      [...byVersion].map(([version, counts]) => ({
        scope,
        key,
        version,
        ...tallyOf(counts),
        unrated: counts.unknown,
      })),
    );
    const mark = sql`
      UPDATE version_outcomes SET unchecked = false
      WHERE org_id = ${orgId} AND (scope, key, version) IN (
        SELECT scope, key, version FROM version_outcomes v
        JOIN json_to_recordset(${JSON.stringify(seen)}) 
          AS seen (scope text, key text, version integer, successes bigint, rated bigint, unrated bigint)
          USING (scope, key, version)
        WHERE org_id = ${orgId} AND unchecked AND (v.success, v.success + v.partial + v.failure + v.aborted, v.unknown)
          = (seen.successes, seen.rated, seen.unrated)
        FOR NO KEY UPDATE OF v SKIP LOCKED)`;
    await this.database.inOrg(orgId, (tx: Tx) => mark.execute(tx));
  }
}
