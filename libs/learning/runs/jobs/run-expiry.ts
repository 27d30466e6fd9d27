import { sql } from 'kysely';
import { OUTCOMES, RUN_SKILLS_KEPT_FOR_DAYS } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Clock, Database, Extends } from '#libs/infra/platform';
import { keptAfter, windowStart } from '../domain/window.js';
import { COUNTERS, overdueSums, PARTS } from '../route-totals.js';
import type { Tx } from '../tables.js';

/** Routing takes off by itself what the sweep has not reached, so this bounds that work. */
const MAX_LAG_MS = 5 * 60_000;
/** Intake waits for the lock that a step holds. */
const RUNS_PER_STEP = 5000;

/** Takes runs out of the routing totals as they leave the window, and later deletes them. */
@Extends(JobRunner)
export class RunExpiry extends Job {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    super({ queue: 'run-expiry', everyMs: 5000 });
  }

  override due(now: Date): DueOrgs {
    const overdue = new Date(windowStart(now.getTime()) - MAX_LAG_MS);
    return sql`SELECT org_id FROM run_heads WHERE next_end < ${overdue} ORDER BY next_end`;
  }

  step(orgId: string): Promise<boolean> {
    const now = this.clock.now().getTime();
    return this.database.inOrg(orgId, async (tx: Tx) => {
      const { routed_after: from } = await tx
        .selectFrom('run_heads')
        .select('routed_after')
        .where('org_id', '=', orgId)
        .forUpdate()
        .executeTakeFirstOrThrow();
      const start = new Date(Math.max(windowStart(now), from.getTime()));
      const until = (await endOfStep(tx, orgId, from, start)) ?? start;
      await sql`SELECT sum_new_runs(${orgId})`.execute(tx);
      await takeOutOfTotals(tx, orgId, until);
      const deleted = await deleteUpTo(tx, orgId, new Date(Math.min(keptAfter(now), until.getTime())));
      const forgotten = await deleteSkillsUpTo(tx, orgId, new Date(now - RUN_SKILLS_KEPT_FOR_DAYS * DAY_MS));
      const isDone = until === start && Math.max(deleted, forgotten) < RUNS_PER_STEP;
      if (isDone) await planNextStep(tx, orgId, start);
      return !isDone;
    });
  }
}

async function endOfStep(tx: Tx, orgId: string, from: Date, start: Date): Promise<Date | undefined> {
  const last = await tx
    .selectFrom('runs')
    .select('finished_at')
    .where('org_id', '=', orgId)
    .where('finished_at', '>', from)
    .where('finished_at', '<', start)
    .orderBy('finished_at')
    .offset(RUNS_PER_STEP)
    .limit(1)
    .executeTakeFirst();
  return last?.finished_at;
}

const remainderOf = (counter: string) =>
  sql<number>`${sql.ref(`route_totals.${counter}`)} - ${sql.ref(`overdue.${counter}`)}`;

async function takeOutOfTotals(tx: Tx, orgId: string, until: Date): Promise<void> {
  const lowered = tx
    .updateTable('route_totals')
    .from(overdueSums(tx, orgId, until).as('overdue'))
    .set(Object.fromEntries(COUNTERS.map((counter) => [counter, remainderOf(counter)])))
    .where('org_id', '=', orgId);
  const { numUpdatedRows } = await PARTS.reduce(
    (query, part) => query.whereRef(`overdue.${part}`, '=', `route_totals.${part}`),
    lowered,
  ).executeTakeFirstOrThrow();
  if (numUpdatedRows > 0) {
    const samples = sql.join(
      OUTCOMES.map((outcome) => sql.ref(outcome)),
      sql` + `,
    );
    await tx.deleteFrom('route_totals').where('org_id', '=', orgId).where(samples, '=', 0).execute();
  }
  await tx.updateTable('run_heads').set({ routed_after: until }).where('org_id', '=', orgId).execute();
}

/** A run that still has its document stays until that expires. */
async function deleteUpTo(tx: Tx, orgId: string, end: Date): Promise<number> {
  const old = tx
    .selectFrom('runs')
    .select('seq')
    .where('org_id', '=', orgId)
    .where('finished_at', '<=', end)
    .where('provenance', 'is', null)
    .limit(RUNS_PER_STEP);
  const { numDeletedRows } = await tx
    .deleteFrom('runs')
    .where('org_id', '=', orgId)
    .where('seq', 'in', old)
    .executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}

async function deleteSkillsUpTo(tx: Tx, orgId: string, end: Date): Promise<number> {
  const old = tx
    .selectFrom('run_skills')
    .select('run_seq')
    .where('org_id', '=', orgId)
    .where('finished_at', '<=', end)
    .limit(RUNS_PER_STEP);
  const { numDeletedRows } = await tx
    .deleteFrom('run_skills')
    .where('org_id', '=', orgId)
    .where('run_seq', 'in', old)
    .executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}

/** When the next run leaves the window, and daily for deletions. An org without runs costs nothing. */
async function planNextStep(tx: Tx, orgId: string, start: Date): Promise<void> {
  const runs = tx.selectFrom('runs').where('org_id', '=', orgId);
  const firstEnd = runs.select(({ fn }) => fn.min('finished_at').as('at')).where('finished_at', '>', start);
  const tomorrow = new Date(start.getTime() + DAY_MS);
  const skills = tx.selectFrom('run_skills').select('run_seq').where('org_id', '=', orgId);
  const next = sql<Date>`CASE WHEN EXISTS ${runs.select('seq')} OR EXISTS ${skills} THEN least(${firstEnd}, ${tomorrow}) END`;
  await tx.updateTable('run_heads').set({ next_end: next }).where('org_id', '=', orgId).execute();
}
