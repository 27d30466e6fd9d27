import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import {
  RUN_SKILLS_KEPT_FOR_DAYS,
  UNKNOWN_VERSION,
  type Basis,
  type Outcome,
  type SkillAddress,
  type VersionAddress,
} from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import { Clock, Database } from '#libs/infra/platform';
import type { Tx } from './tables.js';

/** In epoch milliseconds. `until` is outside it. */
interface Span {
  from: number;
  until: number;
}

interface Summed {
  /** `metered` counts the runs that reported tokens. */
  sums: { outcome: Outcome; basis: Basis | null; runs: number; metered: number; tokens: number }[];
  /** The pseudonyms of those with any run, with a rated one, and with one that reported tokens. */
  people: Record<'all' | 'rated' | 'metered', string[]>;
}

/** Of everyone who was in exactly these teams. */
export type RunsOfTeams = Summed & { teams: string[] };

export interface PeriodSums {
  /** Each run is in one of them. */
  teams: RunsOfTeams[];
  /** A run is in that of each skill that it used, once. Their `people` are cut short. */
  skills: (Summed & SkillAddress & { users: number })[];
}

const endedIn = (orgId: string, { from, until }: Span) =>
  sql`org_id = ${orgId} AND finished_at >= ${new Date(from)} AND finished_at < ${new Date(until)}`;

/** Sums and people for each group of the rows in `source`, as a JSON array. */
function summed(source: string, group: string, mostPeople: number | null) {
  const [rows, columns] = [sql.raw(source), sql.raw(group)];
  const some = (test: string) =>
    sql`coalesce((array_agg(subject) FILTER (WHERE ${sql.raw(test)}))${mostPeople ? sql`[1:${sql.lit(mostPeople)}]` : sql``}, '{}')`;
  return sql`(
    SELECT coalesce(json_agg(each), '[]') FROM (
      SELECT ${columns}, json_agg(json_build_object(
        'outcome', outcome, 'basis', basis, 'runs', runs, 'metered', metered, 'tokens', tokens)) AS sums
      FROM (
        SELECT ${columns}, outcome, basis, count(*) AS runs, count(tokens) AS metered, coalesce(sum(tokens), 0) AS tokens
        FROM ${rows} GROUP BY ${columns}, outcome, basis) AS by_outcome
      GROUP BY ${columns}
    ) AS s JOIN (
      SELECT ${columns}, count(subject) AS users, json_build_object(
        'all', ${some('subject IS NOT NULL')},
        'rated', ${some('subject IS NOT NULL AND is_rated')},
        'metered', ${some('subject IS NOT NULL AND is_metered')}) AS people
      FROM (
        SELECT ${columns}, subject, bool_or(outcome <> 'unknown') AS is_rated, bool_or(tokens IS NOT NULL) AS is_metered
        FROM ${rows} GROUP BY ${columns}, subject) AS by_person
      GROUP BY ${columns}
    ) AS p USING (${columns}) AS grouped, LATERAL (SELECT grouped.*, sums, users, people) AS each)`;
}

/** The runs that used a skill and ended in a period. They are known for longer than the runs themselves. */
@Injectable()
export class PeriodRuns {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** One statement, so that the teams and the skills are of one moment. */
  sums(orgId: string, span: Span, mostPeople: number): Promise<PeriodSums> {
    const query = sql<PeriodSums>`
      WITH used AS MATERIALIZED (
        SELECT scope, key, subject, teams, outcome, basis, tokens,
          run_seq IS DISTINCT FROM lag(run_seq) OVER in_order AS starts_run,
          scope IS DISTINCT FROM lag(scope) OVER in_order OR key IS DISTINCT FROM lag(key) OVER in_order AS starts_skill
        FROM run_skills WHERE ${endedIn(orgId, span)} WINDOW in_order AS (ORDER BY run_seq, scope, key))
      SELECT ${summed('used WHERE starts_run', 'teams', null)} AS teams,
        ${summed('used WHERE starts_run OR starts_skill', 'scope, key', mostPeople)} AS skills`;
    return this.database.inOrg(orgId, async (tx: Tx) => {
      await sql`SELECT set_config('work_mem', '64MB', true), set_config('jit', 'off', true),
        set_config('enable_nestloop', 'off', true)`.execute(tx);
      return (await query.execute(tx)).rows[0] ?? { teams: [], skills: [] };
    });
  }

  /**
   * How many people rated runs of each version, and for how many of them fewer than half succeeded.
   * A run of an unknown version counts if it ended after `since`.
   */
  async ratersOf(
    orgId: string,
    span: Span,
    versions: readonly (VersionAddress & { since: Date })[],
  ): Promise<(SkillAddress & { people: number; failed: number })[]> {
    if (versions.length === 0) return [];
    const query = sql<SkillAddress & { people: number; failed: number }>`
      SELECT scope, key, count(*) AS people, count(*) FILTER (WHERE 2 * successes < rated) AS failed FROM (
        SELECT scope, key, count(*) AS rated, count(*) FILTER (WHERE outcome = 'success') AS successes
        FROM run_skills r JOIN json_to_recordset(${JSON.stringify(versions)})
          AS wanted (scope text, key text, version integer, since timestamptz) USING (scope, key)
        WHERE ${endedIn(orgId, span)} AND outcome <> 'unknown' AND subject IS NOT NULL
          AND (r.version = wanted.version OR r.version = ${UNKNOWN_VERSION} AND finished_at >= since)
        GROUP BY scope, key, subject) AS by_person
      GROUP BY scope, key`;
    return (await this.database.inOrg(orgId, (tx: Tx) => query.execute(tx))).rows;
  }

  /** No run that ended since is missing. Earlier ones have expired, or may have gone to an earlier release. */
  async completeFrom(orgId: string): Promise<Date | null> {
    const first = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('run_skills')
        .select('ingested_at')
        .where('org_id', '=', orgId)
        .orderBy('run_seq')
        .limit(1)
        .executeTakeFirst(),
    );
    const keptFrom = this.clock.now().getTime() - RUN_SKILLS_KEPT_FOR_DAYS * DAY_MS;
    return first ? new Date(Math.max(first.ingested_at.getTime(), keptFrom)) : null;
  }
}
