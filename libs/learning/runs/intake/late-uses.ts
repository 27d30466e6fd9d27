import { Injectable } from '@nestjs/common';
import { anyOf, Database } from '#libs/infra/platform';
import { RecallAlerts, type UseOfFiles } from '#libs/library/skills';
import type { Caller } from '#libs/tenancy/orgs';
import type { Tx } from '../tables.js';

/** Raises the alerts for runs that used recalled files. */
@Injectable()
export class LateUses {
  constructor(
    private readonly alerts: RecallAlerts,
    private readonly database: Database,
  ) {}

  /**
   * Call it before the runs are stored, so that a crash loses no alert. A run that is stored already was judged
   * when it first came, which may have been before the recall.
   */
  async raiseFor(caller: Caller, runs: { id: string; copies: UseOfFiles[] }[]): Promise<void> {
    if (runs.every(({ copies }) => copies.length === 0)) return;
    const judge = await this.alerts.judgeFor(caller);
    const late = runs.flatMap(({ id, copies }) =>
      copies.flatMap((copy) => judge(copy) ?? []).map((use) => ({ id, use })),
    );
    if (late.length === 0) return;
    const stored = await this.database.inOrg(caller.orgId, (tx: Tx) =>
      tx
        .selectFrom('runs')
        .select('id')
        .where('org_id', '=', caller.orgId)
        .where('id', '=', anyOf([...new Set(late.map(({ id }) => id))]))
        .execute(),
    );
    const known = new Set(stored.map(({ id }) => id));
    await this.alerts.raise(
      caller,
      late.flatMap(({ id, use }) => (known.has(id) ? [] : use)),
    );
  }
}
