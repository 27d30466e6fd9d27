import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { SelectionHolder, SkillAddress } from '#libs/shared/contracts';
import type { RunSums } from '#libs/formats/statistics';
import { anyOf, Database } from '#libs/infra/platform';
import type { Tally } from '#libs/shared/kernel';
import type { Tx } from '../tables.js';

export interface SubjectQuery extends SkillAddress {
  versions: number[];
  /** Rising. Runs that ended before the first are left out, and each starts a bucket. */
  edges: Date[];
  until: Date | null;
  /** The teams and projects whose runs are left out. */
  without: SelectionHolder[];
}

/** The runs of one reporter with one version that ended in one bucket. */
export interface SubjectBucket extends RunSums {
  subject: string;
  callerSubject: string;
  version: number;
  /** The index of the edge at which it starts. */
  bucket: number;
}

export interface SubjectTally extends Tally {
  /** A pseudonym. */
  subject: string;
  version: number;
}

interface Row extends Tally {
  pair: string;
  last_seq: number;
  version: number;
  bucket: number;
  runs: number;
  tokens: number;
  with_tokens: number;
  duration: number;
  with_duration: number;
}

const TALLY = sql`
  count(*) FILTER (WHERE outcome <> 'unknown')::int AS rated,
  count(*) FILTER (WHERE outcome = 'success')::int AS successes`;

const ofVersions = (orgId: string, { scope, key }: SkillAddress, versions: number[]) => sql`
  org_id = ${orgId} AND scope = ${scope} AND key = ${key} AND version = ${anyOf(versions)} AND subject IS NOT NULL`;

function notOf(holders: SelectionHolder[]) {
  const named = (kind: string) =>
    holders.filter((holder) => holder.startsWith(kind)).map((holder) => holder.slice(kind.length));
  const projects = named('project:');
  const inProject = sql`EXISTS (
    SELECT FROM runs r WHERE r.org_id = s.org_id AND r.seq = s.run_seq AND r.project = ${anyOf(projects)})`;
  return sql`NOT teams && ${named('team:')}::text[] AND NOT ${projects.length > 0 ? inProject : sql`false`}`;
}

/** A skill's runs, summed by who counts as one. It checks no permission, so no row may reach a response. */
@Injectable()
export class SubjectSums {
  constructor(private readonly database: Database) {}

  async tallies(orgId: string, address: SkillAddress, versions: number[]): Promise<SubjectTally[]> {
    const query = sql<SubjectTally>`
      SELECT subject, version, ${TALLY} FROM run_skills
      WHERE ${ofVersions(orgId, address, versions)} AND outcome <> 'unknown' GROUP BY subject, version`;
    return (await this.database.inOrg(orgId, (tx: Tx) => query.execute(tx))).rows;
  }

  /** When the newest run with one of these versions ended, in epoch milliseconds. */
  async lastRunOf(orgId: string, address: SkillAddress, versions: number[]): Promise<number | undefined> {
    const query = sql<{ last: Date | null }>`
      SELECT max(finished_at) AS last FROM run_skills WHERE ${ofVersions(orgId, address, versions)}`;
    return (await this.database.inOrg(orgId, (tx: Tx) => query.execute(tx))).rows[0]?.last?.getTime();
  }

  /**
   * Arms follow from subjects' names, which only `runs` has. So a subject is left out once it has been erased, or
   * its last run has been deleted.
   */
  buckets(orgId: string, query: SubjectQuery): Promise<SubjectBucket[]> {
    const { versions, edges, until, without } = query;
    const sums = sql<Row>`
      SELECT subject || caller_subject AS pair, max(run_seq) AS last_seq, version,
        width_bucket(finished_at, ${edges.map((edge) => edge.toISOString())}::timestamptz[]) - 1 AS bucket,
        count(*)::int AS runs, ${TALLY},
        coalesce(sum(tokens), 0)::float8 AS tokens, count(tokens)::int AS with_tokens,
        coalesce(sum(duration_ms), 0)::float8 AS duration, count(duration_ms)::int AS with_duration
      FROM run_skills s
      WHERE ${ofVersions(orgId, query, versions)} AND caller_subject IS NOT NULL AND ${notOf(without)}
        AND finished_at >= ${edges[0]} ${until ? sql`AND finished_at <= ${until}` : sql``}
      GROUP BY pair, version, bucket`;
    return this.database.inOrg(orgId, async (tx: Tx) => {
      const { rows } = await sums.execute(tx);
      const lastSeqs = new Map<string, number>();
      for (const { pair, last_seq } of rows) lastSeqs.set(pair, Math.max(last_seq, lastSeqs.get(pair) ?? 0));
      const lastRuns = await tx
        .selectFrom('runs')
        .select(['seq', 'subject', 'caller_subject'])
        .where('org_id', '=', orgId)
        .where('seq', '=', anyOf([...lastSeqs.values()]))
        .execute();
      const bySeq = new Map(lastRuns.map((run) => [run.seq, run]));
      return rows.flatMap((row) => {
        const named = bySeq.get(lastSeqs.get(row.pair) ?? 0);
        if (!named?.subject || !named.caller_subject) return [];
        const { version, bucket, runs, rated, successes } = row;
        return {
          subject: named.subject,
          callerSubject: named.caller_subject,
          version,
          bucket,
          runs,
          rated,
          successes,
          tokens: { sum: row.tokens, runs: row.with_tokens },
          durationMs: { sum: row.duration, runs: row.with_duration },
        };
      });
    });
  }
}
