import { sql, type RawBuilder } from 'kysely';
import type { Outcome, Provenance } from '#libs/shared/contracts';

/** A run with its document, as far as it tells what was asked for. */
export interface AskedRun {
  seq: number;
  outcome: Outcome;
  provenance: Provenance;
  owner: string;
  subject: string | null;
  caller_subject: string | null;
  project: string | null;
  prompt: string | null;
  finished_at: Date;
}

/** A subquery for the org's runs that still have their document. */
export const askedRunsOf = (orgId: string, keptAfter: Date): RawBuilder<AskedRun> =>
  sql`(
    SELECT seq, outcome, provenance, owner, subject, caller_subject, project, prompt, finished_at FROM runs
    WHERE org_id = ${orgId} AND provenance IS NOT NULL AND ingested_at > ${keptAfter})`;

export interface SkillOfRun {
  run_seq: number;
  scope: string;
  key: string;
  version: number;
  started_at: Date;
}

/** A subquery for the skills that the org's runs used. */
export const skillsOfRuns = (orgId: string): RawBuilder<SkillOfRun> =>
  sql`(SELECT run_seq, scope, key, version, started_at FROM run_skills WHERE org_id = ${orgId})`;

/** A subquery for the number of each org's last run, for a job's `due`. */
export const LAST_RUNS: RawBuilder<{ org_id: string; seq: number }> =
  sql`(SELECT org_id, seq FROM run_heads)`;
