import { Injectable } from '@nestjs/common';
import type { Family, Outcome, Provenance, Scope } from '#libs/contracts';
import type { Head } from '#libs/event-store';
import { OrgSettings, type Caller } from '#libs/orgs';
import { Clock, Database } from '#libs/platform';
import { documentIdOf } from './domain/document.js';
import { retentionAt } from './domain/memory-retention.js';
import { readerOf } from './memory/reader.js';
import { anyOf, documentsOf } from './memory/stored-memory.js';
import type { Tx as MemoryTx } from './memory/tables.js';
import type { RunRow, Tx } from './tables.js';

/** What is kept of one run. Its prompt and answer are summaries, and empty if it held a secret. */
export interface RunDocument {
  /** Its place in the org's runs, which commit in this order. */
  seq: number;
  docId: string;
  runId: string;
  agentId: string;
  person: string | null;
  provenance: Provenance;
  heldSecret: boolean;
  outcome: Outcome;
  family: Family;
  prompt: string;
  answer: string;
  tools: string[];
  finishedAt: Date;
  ingestedAt: Date;
}

function toDocument(row: RunRow): RunDocument {
  return {
    seq: row.seq,
    docId: documentIdOf(row.seq),
    runId: row.id,
    agentId: row.agent_id ?? '',
    person: row.person,
    provenance: row.provenance ?? 'private',
    heldSecret: row.held_secret,
    outcome: row.outcome,
    family: row.family,
    prompt: row.prompt ?? '',
    answer: row.answer ?? '',
    tools: row.tools ?? [],
    finishedAt: row.finished_at,
    ingestedAt: row.ingested_at,
  };
}

type Documents = ReturnType<typeof documentsOf>;

/** Stored runs, as the server's own passes read them. It checks no permission. */
@Injectable()
export class RunLog {
  constructor(
    private readonly database: Database,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
  ) {}

  /** An agent's newest documents, newest first. A bound key gets none of another project. */
  newest(caller: Caller, agentId: string, limit: number): Promise<RunDocument[]> {
    const { bound, project } = readerOf(caller);
    return this.read(caller.head, (documents) =>
      documents
        .where('agent_id', '=', agentId)
        .$if(bound, (all) => all.where((where) => where('project', 'is', null).or('project', '=', project)))
        .orderBy('seq', 'desc')
        .limit(limit),
    );
  }

  /** An agent's documents after `seq`, oldest first. None that commits later can come before them. */
  after(head: Head, agentId: string, seq: number, limit: number): Promise<RunDocument[]> {
    return this.read(head, (documents) =>
      documents.where('agent_id', '=', agentId).where('seq', '>', seq).orderBy('seq').limit(limit),
    );
  }

  /** Those of these documents that have been neither erased nor expired. */
  stillKept(head: Head, seqs: number[]): Promise<RunDocument[]> {
    return this.read(head, (documents) => documents.where('seq', '=', anyOf(seqs)).orderBy('seq'));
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
    const rows = await this.database.inOrg(head.orgId, (tx: MemoryTx) =>
      choose(documentsOf(tx, head.orgId, keptAfter)).execute(),
    );
    return rows.map(toDocument);
  }
}
