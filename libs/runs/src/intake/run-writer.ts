import { Injectable } from '@nestjs/common';
import { Batches, Clock, Database } from '#libs/platform';
import type { RunRecord } from '../domain/run-record.js';
import { routeSums, versionSums } from '../domain/sums.js';
import { windowStart } from '../domain/window.js';

const MAX_WAITING_REPORTS = 1000;
const MAX_RUNS_PER_BATCH = 1000;

const isoOf = (time: number) => new Date(time).toISOString();

/** In the order of `record_runs`' arguments. */
const COLUMNS: ((run: RunRecord) => unknown)[] = [
  (run) => run.id,
  (run) => isoOf(run.finishedAt),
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
];
const PLACES = Array.from({ length: COLUMNS.length + 6 }, (_, index) => `$${index + 1}`);
const RECORD = { name: 'record_runs', text: `SELECT record_runs(${PLACES.join()}) AS refused` };

/** Why a batch must be sent again. */
interface Refused {
  known: string[];
  routedAfter: number;
}

function sizeOfBatch(reports: Iterable<RunRecord[]>): number {
  let runs = 0;
  let count = 0;
  for (const report of reports) {
    if ((runs += report.length) > MAX_RUNS_PER_BATCH) break;
    count++;
  }
  return count;
}

function firstOfEachId(runs: RunRecord[]): RunRecord[] {
  const seen = new Set<string>();
  return runs.filter(({ id }) => !seen.has(id) && seen.add(id));
}

const routedOnlyAfter = (runs: RunRecord[], start: number) =>
  runs.map((run) => (run.routed && run.finishedAt <= start ? { ...run, routed: false } : run));

const jsonUnlessEmpty = (rows: object[]) => (rows.length > 0 ? JSON.stringify(rows) : null);

/** Stores runs with their sums in one statement. The reports that wait in one org share it. */
@Injectable()
export class RunWriter {
  private readonly batches = new Batches<RunRecord[], boolean[]>({
    maxWaiting: MAX_WAITING_REPORTS,
    sizeOfBatch,
    write: async (orgId, reports) => {
      const stored = await this.store(orgId, firstOfEachId(reports.flat()));
      // Deleting an id leaves its later repeats unclaimed.
      return reports.map((runs) => runs.map(({ id }) => stored.delete(id)));
    },
  });

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Answers once they are durable, and tells for each run whether its id was new. */
  write(orgId: string, runs: RunRecord[]): Promise<boolean[]> {
    return runs.length > 0 ? this.batches.add(orgId, runs) : Promise.resolve([]);
  }

  /** Gives the ids that were stored. */
  private async store(orgId: string, batch: RunRecord[]): Promise<Set<string>> {
    const now = this.clock.now().getTime();
    let runs = routedOnlyAfter(batch, windowStart(now));
    // Each refusal takes a run out of the batch or out of the window, so this ends.
    while (runs.length > 0) {
      const refused = await this.send(orgId, now, runs);
      if (!refused) break;
      const known = new Set(refused.known);
      const unknown = runs.filter(({ id }) => !known.has(id));
      runs = routedOnlyAfter(unknown, refused.routedAfter);
    }
    return new Set(runs.map(({ id }) => id));
  }

  private async send(orgId: string, now: number, runs: RunRecord[]): Promise<Refused | null | undefined> {
    const oldestRouted = Math.min(...runs.map((run) => (run.routed ? run.finishedAt : Infinity)));
    const routes = routeSums(runs).map(({ lastAt, durationMs, ...sum }) => ({
      ...sum,
      org_id: orgId,
      duration_ms: durationMs,
      last_at: isoOf(lastAt),
    }));
    const versions = versionSums(runs).map(({ lastAt, ...sum }) => ({
      ...sum,
      org_id: orgId,
      last_at: isoOf(lastAt),
      unchecked: true,
    }));
    const [answer] = await this.database.call<{ refused: Refused | null }>(RECORD, [
      orgId,
      isoOf(now),
      isoOf(windowStart(now)),
      routes.length > 0 ? isoOf(oldestRouted) : null,
      ...COLUMNS.map((valueOf) => runs.map(valueOf)),
      jsonUnlessEmpty(routes),
      jsonUnlessEmpty(versions),
    ]);
    return answer?.refused;
  }
}
