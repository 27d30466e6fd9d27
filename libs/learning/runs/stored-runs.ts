import { sql, type RawBuilder } from 'kysely';
import type { Run } from '#libs/shared/contracts';
import { keyHolder, storable } from '#libs/shared/kernel';
import { anyOf, type AnyTx } from '#libs/infra/platform';
import type { ErasureSubject } from '#libs/tenancy/erasure';
import { labelOf } from '#libs/formats/audit';
import { seqsOf, summaryOf } from './domain/document.js';
import { storedIdOf } from './domain/run-record.js';
import { sharedColumnsOf } from './domain/steps.js';
import type { RunRow, Tx } from './tables.js';

/** `runs` has no index by name, which would slow intake, so an erasure walks it in stretches of this many. */
const RUNS_PER_STRETCH = 5000;

const NO_DOCUMENT = {
  provenance: null,
  owner: null,
  session_key: null,
  project: null,
  profile: null,
  prompt: null,
  answer: null,
  tools: null,
  meta: null,
  steps: null,
  task: null,
};

/** A subquery for the number of an org's last run and when it arrived. It has no row for an org without runs. */
export const lastRunOf = (
  orgId: string | RawBuilder<unknown>,
): RawBuilder<{ seq: number; active_at: Date }> =>
  sql`(SELECT seq, active_at FROM run_heads WHERE org_id = ${orgId})`;

/** An expired document is left out, though the worker may not have deleted it yet. */
export const documentsOf = (tx: Tx, orgId: string, keptAfter: Date) =>
  tx
    .selectFrom('runs')
    .selectAll()
    .where('org_id', '=', orgId)
    .where('provenance', 'is not', null)
    .where('ingested_at', '>', keptAfter);

/** An org's runs with their documents, inside a transaction of the feature that indexes those. */
export class StoredRuns {
  private readonly tx: Tx;

  constructor(
    tx: AnyTx,
    private readonly orgId: string,
  ) {
    this.tx = tx as Tx;
  }

  /** Oldest first, with or without a document. */
  after(seq: number, limit: number): Promise<RunRow[]> {
    const runs = this.tx.selectFrom('runs').selectAll().where('org_id', '=', this.orgId);
    return runs.where('seq', '>', seq).orderBy('seq').limit(limit).execute();
  }

  /** Those that still have one of these documents. */
  withDocuments(docIds: string[], keptAfter: Date): Promise<RunRow[]> {
    return documentsOf(this.tx, this.orgId, keptAfter)
      .where('seq', '=', anyOf(seqsOf(docIds)))
      .execute();
  }

  /** Those of a session that still have their document, oldest first. */
  inSession(sessionKey: string, keptAfter: Date, page: { after: number; limit: number }): Promise<RunRow[]> {
    return documentsOf(this.tx, this.orgId, keptAfter)
      .where('seq', '>', page.after)
      .where('session_key', '=', sessionKey)
      .orderBy('seq')
      .limit(page.limit)
      .execute();
  }

  /** A run from before reporters were recorded belongs to its document's owner. */
  reportedBy(owner: string, id: string): Promise<RunRow | undefined> {
    const runs = this.tx.selectFrom('runs').selectAll().where('org_id', '=', this.orgId);
    return runs
      .where('id', '=', storedIdOf(id))
      .where(sql`coalesce(reporter, owner)`, '=', owner)
      .executeTakeFirst();
  }

  /** Synthesis may have passed the run, so it is marked as a late one is. `scope` is for a document that had gone. */
  share(
    run: RunRow,
    text: Pick<Run, 'prompt' | 'answer' | 'steps' | 'task'>,
    scope: Pick<RunRow, 'project' | 'profile'>,
  ): Promise<RunRow> {
    const { steps, task } = sharedColumnsOf(text);
    const { project, profile } = run.provenance ? run : scope;
    const isNews = run.provenance !== 'shared' || steps !== (run.steps && JSON.stringify(run.steps));
    return this.updateOne(run)
      .set({
        provenance: 'shared',
        owner: run.owner ?? run.reporter,
        project,
        profile,
        held_secret: false,
        task,
        prompt: storable(summaryOf(text.prompt ?? '')),
        answer: storable(summaryOf(text.answer ?? '')),
        steps: sql`${steps}::json`,
        late_change: isNews ? sql`coalesce(late_change, 'gained')` : undefined,
      })
      .executeTakeFirstOrThrow();
  }

  unshare(run: RunRow): Promise<RunRow> {
    return this.updateOne(run)
      .set({
        provenance: 'private',
        steps: null,
        task: null,
        late_change: sql`nullif(late_change, 'gained')`,
      })
      .executeTakeFirstOrThrow();
  }

  /** The runs themselves still count. */
  async dropDocuments(docIds: string[]): Promise<void> {
    await this.update()
      .set(NO_DOCUMENT)
      .where('seq', '=', anyOf(seqsOf(docIds)))
      .execute();
  }

  /** Takes the subject's name off its runs in the next stretch, and gives their numbers. Undefined past the last. */
  async anonymise(
    subject: ErasureSubject,
    after: number,
  ): Promise<{ seqs: number[]; end: number } | undefined> {
    const [next] = await this.after(after, 1);
    if (!next) return undefined;
    const end = next.seq + RUNS_PER_STRETCH;
    const theirs = await this.update()
      .set({ agent_id: null, person: null, reporter: null, subject: null, caller_subject: null })
      .where('seq', '>', after)
      .where('seq', '<=', end)
      .where((where) =>
        'person' in subject
          ? where('person', '=', subject.person).or('owner', '=', keyHolder(subject.person))
          : where('agent_id', 'in', [subject.agentId, labelOf(subject.agentId)]),
      )
      .returning('seq')
      .execute();
    const seqs = theirs.map(({ seq }) => seq);
    await this.tx
      .updateTable('run_skills')
      .set({ subject: null, caller_subject: null })
      .where('org_id', '=', this.orgId)
      .where('run_seq', '=', anyOf(seqs))
      .execute();
    return { seqs, end };
  }

  private updateOne({ seq }: RunRow) {
    return this.update().where('seq', '=', seq).returningAll();
  }

  private update() {
    return this.tx.updateTable('runs').where('org_id', '=', this.orgId);
  }
}
