import { Injectable } from '@nestjs/common';
import { Clock, Database, GroupCommit } from '#libs/infra/platform';
import { UseStore, type Use } from '#libs/library/usage';
import type { RunRecord } from '../domain/run-record.js';
import { pseudonymOf } from '../domain/subjects.js';
import { versionSums } from '../domain/sums.js';
import { windowStart } from '../domain/window.js';

const MAX_WAITING_REPORTS = 1000;
const MAX_RUNS_PER_BATCH = 1000;

/** A run, and the loads that are stored only if it is. */
export interface RunToStore extends RunRecord {
  loads: Use[];
}

const isoOf = (time: number) => new Date(time).toISOString();

/** A column that no run of a batch has is not sent. */
const sparse = (values: unknown[]) => (values.some(Boolean) ? values : null);

/** In the order of `record_runs`' arguments. */
const COLUMNS: ((run: RunRecord) => unknown)[] = [
  (run) => run.id,
  (run) => new Date(run.finishedAt),
  (run) => run.durationMs,
  (run) => run.routed,
  (run) => run.heldSecret,
  (run) => run.outcome,
  (run) => run.family,
  (run) => run.workspace,
  (run) => run.provider,
  (run) => run.model,
  (run) => run.agentId,
  (run) => run.person,
  (run) => run.document?.provenance,
  (run) => run.document?.owner,
  (run) => run.document?.sessionKey,
  (run) => run.document?.project,
  (run) => run.document?.prompt,
  (run) => run.document?.answer,
  (run) => run.document?.tools,
  (run) => run.document?.meta,
  (run) => run.document?.profile,
];
/** These follow the sums, the tokens and the loads. */
const LATER_COLUMNS: typeof COLUMNS = [
  (run) => run.basis,
  (run) => (run.ratedAt === null ? null : new Date(run.ratedAt)),
  (run) => run.owner,
  (run) => run.subject,
  (run) => run.callerSubject,
];
const PLACES = Array.from(
  { length: COLUMNS.length + LATER_COLUMNS.length + 9 },
  (_, index) => `$${index + 1}`,
);
const RECORD = { name: 'record_runs', text: `SELECT record_runs(${PLACES.join()}) AS known` };

/** The run's rows of `run_skills`. `place` is its place in the batch, from 1. */
function skillRowsOf(orgId: string, run: RunRecord, place: number) {
  if (run.versions.length === 0) return [];
  const subject = pseudonymOf(orgId, run.subject);
  const callerSubject = run.callerSubject === run.subject ? subject : pseudonymOf(orgId, run.callerSubject);
  return run.versions.map(({ scope, key, version }) => ({
    run_seq: place,
    run_id: run.id,
    scope,
    key,
    version,
    subject,
    caller_subject: callerSubject,
    teams: run.teams,
    started_at: isoOf(run.finishedAt - (run.durationMs ?? 0)),
    finished_at: isoOf(run.finishedAt),
    outcome: run.outcome,
    basis: run.basis,
    tokens: run.totalTokens,
    duration_ms: run.durationMs,
  }));
}

function sizeOfBatch(reports: Iterable<RunToStore[]>): number {
  let runs = 0;
  let count = 0;
  for (const report of reports) {
    if ((runs += report.length) > MAX_RUNS_PER_BATCH) break;
    count++;
  }
  return count;
}

function firstOfEachId(runs: RunToStore[]): RunToStore[] {
  const seen = new Set<string>();
  return runs.filter(({ id }) => !seen.has(id) && seen.add(id));
}

/** Stores runs with their sums and loads in one statement. The reports that wait in one org share it. */
@Injectable()
export class RunWriter {
  private readonly batches = new GroupCommit<RunToStore[], boolean[]>({
    maxWaiting: MAX_WAITING_REPORTS,
    overlaps: true,
    sizeOfBatch,
    write: async (orgId, reports) => {
      const stored = await this.store(orgId, firstOfEachId(reports.flat()));
      // Deleting an id leaves its later repeats unclaimed.
      return reports.map((runs) => runs.map(({ id }) => stored.delete(id)));
    },
  });

  constructor(
    private readonly database: Database,
    private readonly uses: UseStore,
    private readonly clock: Clock,
  ) {}

  /** Resolves once they are durable, and tells for each run whether its id was new. */
  write(orgId: string, runs: RunToStore[]): Promise<boolean[]> {
    return runs.length > 0 ? this.batches.add(orgId, runs) : Promise.resolve([]);
  }

  /** Gives the ids that were stored. */
  private async store(orgId: string, batch: RunToStore[]): Promise<Set<string>> {
    let runs = batch;
    while (runs.length > 0) {
      const refusal = await this.send(orgId, runs);
      if (!refusal) break;
      if (refusal.length === 0)
        throw new Error('A batch of runs broke a unique index, and none of its ids is known.');
      const known = new Set(refusal);
      runs = runs.filter(({ id }) => !known.has(id));
    }
    return new Set(runs.map(({ id }) => id));
  }

  /** Stores all, or gives the ids that are taken. */
  private async send(orgId: string, runs: RunToStore[]): Promise<string[] | null | undefined> {
    const now = this.clock.now().getTime();
    const versions = versionSums(runs).map(({ lastAt, ...sum }) => ({
      ...sum,
      last_at: isoOf(lastAt),
    }));
    const skills = runs.flatMap((run, index) => skillRowsOf(orgId, run, index + 1));
    const loads = runs.flatMap((run) => run.loads);
    const [result] = await this.uses.addWith(orgId, loads, (batch) =>
      this.database.call<{ known: string[] | null }>(RECORD, [
        orgId,
        isoOf(now),
        isoOf(windowStart(now)),
        ...COLUMNS.map((valueOf) => runs.map(valueOf)),
        versions.length > 0 ? JSON.stringify(versions) : null,
        sparse(runs.map(({ tokens }) => tokens)),
        loads.length > 0 ? batch : null,
        ...LATER_COLUMNS.map((valueOf) => runs.map(valueOf)),
        skills.length > 0 ? JSON.stringify(skills) : null,
        sparse(runs.map(({ document }) => document?.shared?.steps)),
        sparse(runs.map(({ document }) => document?.shared?.task)),
      ]),
    );
    return result?.known;
  }
}
