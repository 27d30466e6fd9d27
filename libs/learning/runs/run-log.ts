import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { ALL_AGENTS, type Scope } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { GLOBAL_SCOPE, isBound, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { anyOf, Clock, Database } from '#libs/infra/platform';
import { documentIdOf, seqsOf } from './domain/document.js';
import { retentionAt } from './domain/retention.js';
import { documentsOf } from './stored-runs.js';
import type { LateChange, RunRow, Tx } from './tables.js';

/** The project comes first: keys of many projects may share a profile. */
const SCOPE = sql<Scope>`coalesce('project:' || project, 'profile:' || profile, ${GLOBAL_SCOPE})`;

const toDocument = (row: RunRow & { scope: Scope }) => ({
  /** Its place in the org's runs, which commit in this order. */
  seq: row.seq,
  docId: documentIdOf(row.seq),
  runId: row.id,
  /** Where it was reported, and so where whatever is made from its text belongs. */
  scope: row.scope,
  agentId: row.agent_id ?? '',
  person: row.person,
  provenance: row.provenance ?? 'private',
  heldSecret: row.held_secret,
  outcome: row.outcome,
  family: row.family,
  prompt: row.prompt ?? '',
  answer: row.answer ?? '',
  tools: row.tools ?? [],
  ...(row.steps && { steps: row.steps }),
  /** The prompt that began the task, if this run went on with it. Its steps are then the whole task's. */
  ...(row.task && { task: row.task }),
  finishedAt: row.finished_at,
  ingestedAt: row.ingested_at,
});

/** What is kept of one run. Its prompt and answer are summaries, and empty if it held a secret. */
export type RunDocument = ReturnType<typeof toDocument>;

type Documents = ReturnType<typeof documentsOf>;

/** One agent's, or the shared ones of all. */
const ofAgent = (documents: Documents, agentId: string) =>
  agentId === ALL_AGENTS
    ? documents.where('provenance', 'in', ['shared', 'legacy'])
    : documents.where('agent_id', '=', agentId);

const updateOf = (tx: Tx, orgId: string, docIds: string[]) =>
  tx
    .updateTable('runs')
    .where('org_id', '=', orgId)
    .where('seq', '=', anyOf(seqsOf(docIds)));

/** For a job's `due`: the orgs in which a run that may be a draft's evidence is no longer a success. */
export const ORGS_WITH_LOST_SUCCESSES = sql`SELECT DISTINCT org_id FROM runs WHERE late_change = 'lost'`;

/** Stored runs, as the server's own passes read them. It checks no permission. */
@Injectable()
export class RunLog {
  constructor(
    private readonly database: Database,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
  ) {}

  /** An agent's newest documents, newest first. A caller in a project or a profile gets none of another. */
  newest({ head, view }: Caller, agentId: string, limit: number): Promise<RunDocument[]> {
    return this.read(head, (documents) =>
      ofAgent(documents, agentId)
        .$if(isBound(view), (all) => all.where(SCOPE, 'in', view.scopes))
        .orderBy('seq', 'desc')
        .limit(limit),
    );
  }

  /** An agent's documents after `seq`, oldest first. None that commits later can come before them. */
  after(head: Head, agentId: string, seq: number, limit: number): Promise<RunDocument[]> {
    return this.read(head, (documents) =>
      ofAgent(documents, agentId).where('seq', '>', seq).orderBy('seq').limit(limit),
    );
  }

  /** An agent's unrated documents that have steps, up to `seq`, newest first. */
  newestUnrated(head: Head, agentId: string, seq: number, limit: number): Promise<RunDocument[]> {
    return this.read(head, (documents) =>
      ofAgent(documents, agentId)
        .where('seq', '<=', seq)
        .where('outcome', '=', 'unknown')
        .where('steps', 'is not', null)
        .orderBy('seq', 'desc')
        .limit(limit),
    );
  }

  /** The number of the org's last run. */
  async lastSeq(orgId: string): Promise<number> {
    const head = await this.database.inOrg(orgId, (tx: Tx) =>
      tx.selectFrom('run_heads').select('seq').where('org_id', '=', orgId).executeTakeFirst(),
    );
    return head?.seq ?? 0;
  }

  /** An agent's documents that became a success after they had arrived, and are not settled, oldest first. */
  lateSuccesses(head: Head, agentId: string, limit: number): Promise<RunDocument[]> {
    return this.read(head, (documents) =>
      ofAgent(documents, agentId).where('late_change', '=', 'gained').orderBy('seq').limit(limit),
    );
  }

  /** The documents' ids of the runs that are no longer a success, and are not settled. Their text may be gone. */
  async lostSuccesses(orgId: string, limit: number): Promise<string[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('runs')
        .select('seq')
        .where((where) => where.and({ late_change: 'lost', org_id: orgId }))
        .orderBy('seq')
        .limit(limit)
        .execute(),
    );
    return rows.map(({ seq }) => documentIdOf(seq));
  }

  /** Notes that this change has been taken in. A run that has changed back since is left as it is. */
  async settle(orgId: string, change: LateChange, docIds: string[]): Promise<void> {
    await this.database.inOrg(orgId, (tx: Tx) =>
      updateOf(tx, orgId, docIds).where('late_change', '=', change).set({ late_change: null }).execute(),
    );
  }

  /** Has those of these that are shared successes read once more, as late ones are. */
  async offerAgain(orgId: string, docIds: string[]): Promise<void> {
    await this.database.inOrg(orgId, (tx: Tx) =>
      updateOf(tx, orgId, docIds)
        .where((where) => where.and({ outcome: 'success', provenance: 'shared' }))
        .set({ late_change: 'gained' })
        .execute(),
    );
  }

  /** Those of these documents that have been neither erased nor expired. */
  stillKept(head: Head, docIds: string[]): Promise<RunDocument[]> {
    return this.read(head, (documents) => documents.where('seq', '=', anyOf(seqsOf(docIds))).orderBy('seq'));
  }

  /** When the org's last run arrived. */
  async activeAt(orgId: string): Promise<Date | undefined> {
    const head = await this.database.inOrg(orgId, (tx: Tx) =>
      tx.selectFrom('run_heads').select('active_at').where('org_id', '=', orgId).executeTakeFirst(),
    );
    return head?.active_at;
  }

  /** For each skill, the end of the last run that used it. */
  lastUses(orgId: string): Promise<{ scope: Scope; key: string; lastAt: Date }[]> {
    return this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('version_outcomes')
        .select(({ fn }) => ['scope', 'key', fn.max('last_at').as('lastAt')])
        .where('org_id', '=', orgId)
        .groupBy(['scope', 'key'])
        .execute(),
    );
  }

  private async read(head: Head, choose: (documents: Documents) => Documents): Promise<RunDocument[]> {
    const { keptAfter } = retentionAt(this.clock.now(), (await this.settings.tuning(head)).memory);
    const rows = await this.database.inOrg(head.orgId, (tx: Tx) =>
      choose(documentsOf(tx, head.orgId, keptAfter))
        .select(SCOPE.as('scope'))
        .execute(),
    );
    return rows.map(toDocument);
  }
}
