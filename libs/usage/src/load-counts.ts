import { Injectable } from '@nestjs/common';
import { sql, type Transaction } from 'kysely';
import { Database } from '#libs/platform';
import { UsageRecorder, type UsedVersion } from './usage-recorder.js';

/** How often each version was loaded, by all agents and for all time. */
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
}
