import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { OUTCOMES } from '#libs/contracts';
import { Clock, Database } from '#libs/platform';
import type { Parts } from '../domain/fingerprint.js';
import { windowStart } from '../domain/window.js';
import type { RouteTotal, Tx } from '../tables.js';

export const PARTS = ['family', 'workspace', 'provider', 'model'] as const;
export const COUNTERS = [...OUTCOMES, 'timed', 'duration_ms'] as const;

export type Total = Omit<RouteTotal, 'org_id'>;

const routedAfter = (orgId: string) => sql<Date>`(SELECT routed_after FROM run_heads WHERE org_id = ${orgId})`;

/** The sums over the runs that ended by `until`, and are still in the stored totals. */
export function overdueSums(tx: Tx, orgId: string, until: Date) {
  return tx
    .selectFrom('runs')
    .select(PARTS)
    .select(OUTCOMES.map((outcome) => sql<number>`count(*) FILTER (WHERE outcome = ${outcome})`.as(outcome)))
    .select([
      sql<number>`count(duration_ms)`.as('timed'),
      sql<number>`coalesce(sum(duration_ms), 0)::bigint`.as('duration_ms'),
    ])
    .where('org_id', '=', orgId)
    .where('routed', '=', true)
    .where('finished_at', '>', routedAfter(orgId))
    .where('finished_at', '<=', until)
    .groupBy(PARTS);
}

export const remainderOf = (counter: (typeof COUNTERS)[number]) =>
  sql<number>`${sql.ref(`route_totals.${counter}`)} - coalesce(${sql.ref(`overdue.${counter}`)}, 0)`;

/** Exact however late the sweep is, as it takes off what the sweep has yet to. */
function inWindow(tx: Tx, orgId: string, start: Date) {
  const totals = tx
    .selectFrom('route_totals')
    .leftJoin(overdueSums(tx, orgId, start).as('overdue'), (join) =>
      PARTS.reduce((on, part) => on.onRef(`overdue.${part}`, '=', `route_totals.${part}`), join),
    )
    .select(PARTS.map((part) => `route_totals.${part}` as const))
    .select(COUNTERS.map((counter) => remainderOf(counter).as(counter)))
    .select('last_at')
    .where('org_id', '=', orgId)
    .where('last_at', '>', start);
  return tx.selectFrom(totals.as('totals'));
}

export interface TotalsQuery {
  parts: Partial<Parts>;
  lastAfter?: Date | undefined;
  slice?: { offset: number; limit: number };
}

/** Each fingerprint's runs of the last 30 days. */
@Injectable()
export class RouteTotals {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  find(orgId: string, { parts, lastAfter, slice }: TotalsQuery): Promise<Total[]> {
    return this.database.inOrg(orgId, (tx: Tx) => {
      let query = inWindow(tx, orgId, this.start()).selectAll();
      for (const part of PARTS) {
        if (parts[part] !== undefined) query = query.where(part, '=', parts[part]);
        query = query.orderBy(part);
      }
      if (lastAfter) query = query.where('last_at', '>=', lastAfter);
      return (slice ? query.offset(slice.offset).limit(slice.limit) : query).execute();
    });
  }

  overall(orgId: string) {
    const start = this.start();
    return this.database.inOrg(orgId, (tx: Tx) => {
      const oldest = tx
        .selectFrom('runs')
        .select('finished_at')
        .where('org_id', '=', orgId)
        .where('routed', '=', true)
        .where('finished_at', '>', start)
        .orderBy('finished_at')
        .limit(1);
      return inWindow(tx, orgId, start)
        .select(OUTCOMES.map((outcome) => sql<number>`coalesce(sum(${sql.ref(outcome)}), 0)::bigint`.as(outcome)))
        .select([sql<number>`count(*)`.as('fingerprints'), sql<Date | null>`max(last_at)`.as('newest'), oldest.as('oldest')])
        .executeTakeFirstOrThrow();
    });
  }

  private start(): Date {
    return new Date(windowStart(this.clock.now().getTime()));
  }
}
