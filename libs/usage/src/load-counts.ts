import { Injectable } from '@nestjs/common';
import { sql, type Transaction } from 'kysely';
import type { LoadedSkill } from '#libs/contracts';
import { Database } from '#libs/platform';
import { UsageRecorder, type UsedVersion } from './usage-recorder.js';

/** How often skills were loaded, by all agents. */
@Injectable()
export class LoadCounts {
  constructor(
    private readonly database: Database,
    private readonly recorder: UsageRecorder,
  ) {}

  async byVersion(
    orgId: string,
    { scope, key }: Pick<UsedVersion, 'scope' | 'key'>,
  ): Promise<Map<number, number>> {
    await this.recorder.flush(orgId);
    const totals = sql<{ version: number; loads: number }>`
      SELECT version, sum(count)::bigint AS loads FROM use_totals
      WHERE org_id = ${orgId} AND scope = ${scope} AND key = ${key} AND kind = 'load'
      GROUP BY version`;
    const { rows } = await this.database.inOrg(orgId, (tx: Transaction<unknown>) => totals.execute(tx));
    return new Map(rows.map(({ version, loads }) => [version, loads]));
  }

  /** For all time, most first. */
  async bySkill(orgId: string): Promise<LoadedSkill[]> {
    await this.recorder.flush(orgId);
    const totals = sql<LoadedSkill>`
      SELECT key, scope, sum(count)::bigint AS loads FROM use_totals
      WHERE org_id = ${orgId} AND kind = 'load'
      GROUP BY scope, key ORDER BY loads DESC, key, scope`;
    return (await this.database.inOrg(orgId, (tx: Transaction<unknown>) => totals.execute(tx))).rows;
  }

  /** Of all skills, on those of these days (UTC) that had any. */
  async byDay(orgId: string, days: string[]): Promise<Map<string, number>> {
    await this.recorder.flush(orgId);
    const totals = sql<{ day: string; loads: number }>`
      SELECT to_char(day, 'YYYY-MM-DD') AS day, loads FROM daily_loads
      WHERE org_id = ${orgId} AND day = ANY(${days}::date[])`;
    const { rows } = await this.database.inOrg(orgId, (tx: Transaction<unknown>) => totals.execute(tx));
    return new Map(rows.map(({ day, loads }) => [day, loads]));
  }
}
