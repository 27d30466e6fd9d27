import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database } from '#libs/infra/platform';
import { DAY_MS } from '#libs/shared/kernel';
import type { RunText } from './domain/judging.js';
import type { Tx } from './tables.js';

export interface JudgeLimits {
  maxPerDay: number;
  delayMinutes: number;
}

/** An org's shared runs that nothing weightier than the agent's word has rated, in the order of their arrival. */
@Injectable()
export class JudgeQueue {
  constructor(private readonly database: Database) {}

  /**
   * Gives each run once, and counts its call before that is made, so that neither a crash nor a second worker
   * can exceed the day's limit. A run that has waited for a day is passed over.
   */
  take(orgId: string, limits: JudgeLimits, now: Date): Promise<(RunText & { id: string }) | undefined> {
    const today = sql<Date>`${now.toISOString().slice(0, 10)}::date`;
    const calls = sql<number>`CASE WHEN judge_day >= ${today} THEN judge_calls ELSE 0 END`;
    return this.database.inOrg(orgId, async (tx: Tx) => {
      const head = await tx
        .selectFrom('run_heads')
        .select('judged_seq')
        .where('org_id', '=', orgId)
        .where(calls, '<', limits.maxPerDay)
        .executeTakeFirst();
      if (!head) return undefined;
      const ripe = tx
        .selectFrom('runs')
        .where('org_id', '=', orgId)
        .where('seq', '>', head.judged_seq)
        .where('ingested_at', '<=', new Date(+now - limits.delayMinutes * 60_000))
        .limit(1);
      const last = await ripe.select('seq').orderBy('seq', 'desc').executeTakeFirst();
      if (!last) return undefined;
      const run = await ripe
        .select(['seq', 'id', 'prompt', 'answer', 'tools'])
        .where('ingested_at', '>', new Date(+now - DAY_MS))
        .where('provenance', '=', 'shared')
        .where('prompt', '<>', '')
        .where('answer', '<>', '')
        .where('reporter', 'is not', null)
        // The text does not show an interruption.
        .where('outcome', '<>', 'aborted')
        .where((where) => where('basis', 'is', null).or('basis', '=', 'agent'))
        .where('seq', '<=', last.seq)
        .orderBy('seq')
        .executeTakeFirst();
      // Intake waits for this lock, so it is taken last.
      const { numUpdatedRows } = await tx
        .updateTable('run_heads')
        .set({ judged_seq: (run ?? last).seq })
        .$if(!!run, (update) => update.set({ judge_day: today, judge_calls: sql`${calls} + 1` }))
        .where((where) => where.and({ org_id: orgId, judged_seq: head.judged_seq }))
        .executeTakeFirstOrThrow();
      return numUpdatedRows > 0 ? run : undefined;
    });
  }
}
