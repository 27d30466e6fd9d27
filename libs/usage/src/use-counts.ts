import { Injectable } from '@nestjs/common';
import { sql, type Transaction } from 'kysely';
import type { Scope } from '#libs/contracts';
import { Database } from '#libs/platform';
import { UsageRecorder, type UseKind } from './usage-recorder.js';

interface Counted {
  org_id: string;
  scope: Scope;
  key: string;
  version: number;
  count: number;
}

type Tx = Transaction<{
  use_totals: Counted & { agent_id: string; kind: UseKind; last_at: Date };
  write_errors: Counted;
}>;

export type VersionCount = Omit<Counted, 'org_id'>;
export type VersionUses = VersionCount & { kind: UseKind; lastAt: Date };

/** Lifetime counts for each version, over all agents. */
@Injectable()
export class UseCounts {
  constructor(
    private readonly database: Database,
    private readonly recorder: UsageRecorder,
  ) {}

  async uses(orgId: string, exceptAgentId: string): Promise<VersionUses[]> {
    await this.recorder.flush(orgId);
    return this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('use_totals')
        .select(['scope', 'key', 'version', 'kind', sql<number>`sum(count)::bigint`.as('count')])
        .select(({ fn }) => fn.max('last_at').as('lastAt'))
        .where('org_id', '=', orgId)
        .where('agent_id', '<>', exceptAgentId)
        .groupBy(['scope', 'key', 'version', 'kind'])
        .execute(),
    );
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
}
