import { Injectable } from '@nestjs/common';
import { sql, type RawBuilder } from 'kysely';
import { Database } from '#libs/infra/platform';
import { askedRunsOf, lastRunOf, skillsOfRuns, type AskedRun, type SkillOfRun } from '#libs/learning/runs';
import { REQUEST_CHARACTERS } from './domain/request.js';
import type { LessonRow, Tx } from './tables.js';

const LIMITS = { perSkillAndHolder: 20, perSkill: 100, perHolder: 1000, perOrg: 10_000 };

export type NewLesson = Pick<LessonRow, 'run_seq' | 'scope' | 'key' | 'search_id' | 'version'>;

/** A lesson with its run as that is now. */
export type Lesson = LessonRow & Omit<AskedRun, 'prompt'> & { text: string };

/** Whatever its outcome, which may yet be revised. One whose text has gone is left out. */
const lessonsOf = (orgId: string, keptAfter: Date) => sql`
  SELECT l.*, r.seq, r.outcome, r.provenance, r.owner, r.subject, r.caller_subject, r.project, r.finished_at,
    left(coalesce(s.query, r.prompt), ${REQUEST_CHARACTERS}) AS text
  FROM lessons l JOIN ${askedRunsOf(orgId, keptAfter)} r ON r.seq = l.run_seq
  LEFT JOIN searches s ON s.org_id = ${orgId} AND s.id = l.search_id AND s.asked_at > ${keptAfter}
  WHERE l.org_id = ${orgId} AND (s.id IS NOT NULL OR l.search_id = '' AND r.prompt IS NOT NULL)`;

/** Successes go last, and of a skill's the holders take turns, so that nobody can crowd the others out. */
const trim = (orgId: string, keptAfter: Date) => sql`
  WITH live AS (
    SELECT run_seq, scope, key, search_id, owner, outcome <> 'success' AS is_idle,
      row_number() OVER (
        PARTITION BY scope, key, owner, md5(text) ORDER BY outcome <> 'success', provenance <> 'shared', run_seq DESC
      ) AS copy
    FROM (${lessonsOf(orgId, keptAfter)}) AS whole
  ), of_holder AS (
    SELECT *, row_number() OVER (PARTITION BY scope, key, owner ORDER BY is_idle, copy, run_seq DESC) AS turn,
      row_number() OVER (PARTITION BY owner ORDER BY is_idle, copy, run_seq DESC) AS nth
    FROM live
  ), of_skill AS (
    SELECT *, row_number() OVER (PARTITION BY scope, key ORDER BY is_idle, turn, run_seq DESC) AS standing
    FROM of_holder WHERE turn <= ${LIMITS.perSkillAndHolder} AND nth <= ${LIMITS.perHolder}
  )
  DELETE FROM lessons WHERE org_id = ${orgId} AND (run_seq, scope, key, search_id) IN (
    SELECT run_seq, scope, key, search_id FROM lessons WHERE org_id = ${orgId}
    EXCEPT (
      SELECT run_seq, scope, key, search_id FROM of_skill WHERE standing <= ${LIMITS.perSkill}
      ORDER BY is_idle, standing, run_seq DESC LIMIT ${LIMITS.perOrg}))`;

/** Whoever changes an org's lessons holds this, so that places commit in order. */
const lockHead = (tx: Tx, orgId: string) =>
  tx
    .insertInto('lesson_heads')
    .values({ org_id: orgId })
    .onConflict((conflict) => conflict.column('org_id').doUpdateSet({ org_id: orgId }))
    .returningAll()
    .executeTakeFirstOrThrow();

const headOf = (tx: Tx, orgId: string) => tx.updateTable('lesson_heads').where('org_id', '=', orgId);

@Injectable()
export class LessonStore {
  constructor(private readonly database: Database) {}

  async progress(orgId: string): Promise<{ seen: number; last: number; sweepAt: Date | null } | undefined> {
    const [row] = await this.rows(
      orgId,
      sql<{ seen: number; last: number; sweepAt: Date | null }>`
        SELECT coalesce(h.run_seq, 0) AS seen, coalesce(r.seq, 0) AS last, h.sweep_at AS "sweepAt"
        FROM (SELECT * FROM lesson_heads WHERE org_id = ${orgId}) h FULL JOIN ${lastRunOf(orgId)} r ON true`,
    );
    return row;
  }

  /** A row for each skill of each run after `from`, up to `to`. */
  usesIn(orgId: string, from: number, to: number, keptAfter: Date): Promise<(AskedRun & SkillOfRun)[]> {
    return this.rows(
      orgId,
      sql<AskedRun & SkillOfRun>`
        SELECT * FROM ${skillsOfRuns(orgId)} u JOIN ${askedRunsOf(orgId, keptAfter)} r ON r.seq = u.run_seq
        WHERE u.run_seq > ${from} AND u.run_seq <= ${to} AND r.seq > ${from} AND r.seq <= ${to}`,
    );
  }

  add(orgId: string, lessons: NewLesson[], to: number, keptAfter: Date, sweepAt: Date): Promise<void> {
    return this.database.inOrg(orgId, async (tx: Tx) => {
      const head = await lockHead(tx, orgId);
      if (head.run_seq >= to) return;
      await headOf(tx, orgId)
        .set({ run_seq: to, sweep_at: head.sweep_at ?? (lessons.length > 0 ? sweepAt : null) })
        .execute();
      if (lessons.length === 0) return;
      const rows = JSON.stringify(lessons.map((lesson) => ({ ...lesson, org_id: orgId })));
      await sql`
        INSERT INTO lessons SELECT * FROM json_populate_recordset(NULL::lessons, ${rows})
        ON CONFLICT DO NOTHING`.execute(tx);
      await trim(orgId, keptAfter).execute(tx);
    });
  }

  /** Also deletes those that have lost their text meanwhile, which would stay due. */
  toPlace(orgId: string, keptAfter: Date, limit: number): Promise<Lesson[]> {
    const unplaced = sql`${lessonsOf(orgId, keptAfter)} AND l.place IS NULL`;
    return this.rows(
      orgId,
      sql<Lesson>`
        WITH live AS (${unplaced}), gone AS (
          DELETE FROM lessons WHERE org_id = ${orgId} AND place IS NULL
            AND (run_seq, scope, key, search_id) NOT IN (SELECT run_seq, scope, key, search_id FROM live))
        SELECT * FROM live ORDER BY run_seq LIMIT ${limit}`,
    );
  }

  /** Gives each the next place, unless its text has been replaced since it was read. */
  place(orgId: string, lessons: Lesson[], keptAfter: Date): Promise<void> {
    return this.database.inOrg(orgId, async (tx: Tx) => {
      let { last_place: place } = await lockHead(tx, orgId);
      for (const { run_seq: seq, scope, key, search_id: searchId, text, model, vector } of lessons) {
        await sql`
          UPDATE lessons SET place = ${++place}, model = ${model}, vector = ${vector}
          WHERE org_id = ${orgId} AND (run_seq, scope, key, search_id) = (${seq}, ${scope}, ${key}, ${searchId})
            AND ${text} IN (
              SELECT text FROM (${lessonsOf(orgId, keptAfter)} AND l.run_seq = ${seq}) AS live)`.execute(tx);
      }
      await headOf(tx, orgId).set({ last_place: place }).execute();
    });
  }

  /** Deletes those that have expired, and has those embedded again that `model` has not. */
  sweep(orgId: string, keptAfter: Date, model: string | undefined, nextAt: Date): Promise<void> {
    return this.database.inOrg(orgId, async (tx: Tx) => {
      await lockHead(tx, orgId);
      await trim(orgId, keptAfter).execute(tx);
      const lessons = tx.updateTable('lessons').where('org_id', '=', orgId);
      if (model) await lessons.set({ place: null }).where('model', '<>', model).execute();
      const next = sql<Date>`CASE WHEN EXISTS (SELECT FROM lessons WHERE org_id = ${orgId})
        OR EXISTS (SELECT FROM searches WHERE org_id = ${orgId}) THEN ${nextAt}::timestamptz END`;
      await headOf(tx, orgId).set({ sweep_at: next }).execute();
    });
  }

  async lastPlace(orgId: string): Promise<number> {
    const head = await this.database.inOrg(orgId, (tx: Tx) =>
      tx.selectFrom('lesson_heads').select('last_place').where('org_id', '=', orgId).executeTakeFirst(),
    );
    return head?.last_place ?? 0;
  }

  after(orgId: string, place: number, keptAfter: Date): Promise<(Lesson & { place: number })[]> {
    return this.rows(orgId, sql`${lessonsOf(orgId, keptAfter)} AND l.place > ${place}`);
  }

  /** The places, of these, whose runs are successes at this moment. */
  async successesAmong(orgId: string, places: number[], keptAfter: Date): Promise<Set<number>> {
    const rows = await this.rows<{ place: number }>(
      orgId,
      sql`
        SELECT place FROM (${lessonsOf(orgId, keptAfter)} AND l.place = ANY(${places})) AS live
        WHERE outcome = 'success'`,
    );
    return new Set(rows.map(({ place }) => place));
  }

  private async rows<Row>(orgId: string, query: RawBuilder<Row>): Promise<Row[]> {
    return (await this.database.inOrg(orgId, (tx: Tx) => query.execute(tx))).rows;
  }
}
