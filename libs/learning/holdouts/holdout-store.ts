import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sql, type Insertable, type RawBuilder, type Selectable } from 'kysely';
import { anyOf, Database } from '#libs/infra/platform';
import { figuresOfRun } from '#libs/learning/runs';
import type { PersonTotal } from './domain/totals.js';
import type { Tables, Tx } from './tables.js';

export type NotedRun = Insertable<Tables['holdout_runs']>;

const PARTS = sql`holdout_id, subject, held_out, fit`;

/** The counters of `holdout_totals` in its order, each with what one run adds to it. */
const COUNTERS = {
  runs: sql`1`,
  rated: sql`(run.outcome <> 'unknown')::int`,
  successes: sql`(run.outcome = 'success')::int`,
  loaded: sql`noted.loaded::int`,
  tokens: sql`coalesce(run.tokens, 0)`,
  runs_with_tokens: sql`(run.tokens IS NOT NULL)::int`,
  duration_ms: sql`coalesce(run.duration_ms, 0)::float8`,
  runs_with_duration: sql`(run.duration_ms IS NOT NULL)::int`,
};

/** Sums the rows of `noted` into rows like those of `holdout_totals`. */
const sumsOfNoted = (orgId: string) => sql`
  SELECT org_id, ${PARTS}, ${sql.join(Object.values(COUNTERS).map((term) => sql`sum(${term})`))}
  FROM noted JOIN LATERAL ${figuresOfRun(orgId, sql`noted.run_id`)} AS run ON run.ingested_at >= noted.noted_at
  GROUP BY org_id, ${PARTS}`;

const ADDITIONS = Object.keys(COUNTERS).map((name) => sql.raw(`${name} = total.${name} + excluded.${name}`));

/** One statement, so that a reader finds each run in exactly one of the two tables. Gives how many it moved. */
async function settle(tx: Tx, orgId: string, which: RawBuilder<unknown>): Promise<number> {
  // Two sweeps, or a sweep and an erasure, would lock the totals in different orders.
  await sql`SELECT pg_advisory_xact_lock(hashtextextended(${`holdouts ${orgId}`}, 0))`.execute(tx);
  const { rows } = await sql<{ moved: number }>`
    WITH noted AS (DELETE FROM holdout_runs WHERE org_id = ${orgId} AND ${which} RETURNING *),
    added AS (
      INSERT INTO holdout_totals AS total ${sumsOfNoted(orgId)}
      ON CONFLICT (org_id, ${PARTS}) DO UPDATE SET ${sql.join(ADDITIONS)})
    SELECT count(*) AS moved FROM noted`.execute(tx);
  return rows[0]?.moved ?? 0;
}

/** Keeps a holdout's runs one by one while their outcomes may change, and then as sums for each person. */
@Injectable()
export class HoldoutStore {
  constructor(private readonly database: Database) {}

  /** The first report of a run stands. */
  async note(orgId: string, runs: NotedRun[]): Promise<void> {
    await this.database.inOrg(orgId, (tx: Tx) =>
      // In one order, so that two reports of the same runs cannot deadlock.
      sql`INSERT INTO holdout_runs
        SELECT * FROM json_populate_recordset(NULL::holdout_runs, ${JSON.stringify(runs)}) ORDER BY holdout_id, run_id
        ON CONFLICT DO NOTHING`.execute(tx),
    );
  }

  /** A person may have two totals of one fit: the settled and the recent. */
  async totalsOf(orgId: string, holdoutId: string): Promise<PersonTotal[]> {
    const ofHoldout = sql`org_id = ${orgId} AND holdout_id = ${holdoutId}`;
    const { rows } = await this.database.inOrg(orgId, (tx: Tx) =>
      sql<Selectable<Tables['holdout_totals']>>`
        WITH noted AS (SELECT * FROM holdout_runs WHERE ${ofHoldout})
        SELECT * FROM holdout_totals WHERE ${ofHoldout} UNION ALL ${sumsOfNoted(orgId)}`.execute(tx),
    );
    return rows.map(({ subject, fit, runs, rated, successes, loaded, ...row }) => ({
      subject,
      heldOut: row.held_out,
      fit,
      runs,
      rated,
      successes,
      loaded,
      tokens: { sum: row.tokens, runs: row.runs_with_tokens },
      durationMs: { sum: row.duration_ms, runs: row.runs_with_duration },
    }));
  }

  /** Gives how many runs it settled. */
  settleDue(orgId: string, now: Date, limit: number): Promise<number> {
    const due = sql`(holdout_id, run_id) IN (
      SELECT holdout_id, run_id FROM holdout_runs WHERE org_id = ${orgId} AND settles_at <= ${now} LIMIT ${limit})`;
    return this.database.inOrg(orgId, (tx: Tx) => settle(tx, orgId, due));
  }

  /** They still count as one person, but nothing leads from the sums to them or to their runs. */
  async anonymise(orgId: string, pseudonyms: string[]): Promise<void> {
    await this.database.inOrg(orgId, async (tx: Tx) => {
      await settle(tx, orgId, sql`subject = ${anyOf(pseudonyms)}`);
      await tx
        .updateTable('holdout_totals')
        .set({ subject: sql`md5(${randomUUID()} || holdout_id || subject)` })
        .where('org_id', '=', orgId)
        .where('subject', '=', anyOf(pseudonyms))
        .execute();
    });
  }
}
