import { Injectable } from '@nestjs/common';
import type { Family, Outcome, Provenance, Scope } from '#libs/contracts';
import { Database } from '#libs/platform';
import { documentIdOf } from './domain/document.js';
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

const documentsOf = (tx: Tx, orgId: string) =>
  tx.selectFrom('runs').selectAll().where('org_id', '=', orgId).where('provenance', 'is not', null);

/** Stored runs, as the server's own passes read them. It checks no permission. */
@Injectable()
export class RunLog {
  constructor(private readonly database: Database) {}

  /** An agent's newest documents, newest first. */
  async newest(orgId: string, agentId: string, limit: number): Promise<RunDocument[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      documentsOf(tx, orgId).where('agent_id', '=', agentId).orderBy('seq', 'desc').limit(limit).execute(),
    );
    return rows.map(toDocument);
  }

  /** An agent's documents after `seq`, oldest first. None that commits later can come before them. */
  async after(orgId: string, agentId: string, seq: number, limit: number): Promise<RunDocument[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      documentsOf(tx, orgId)
        .where('agent_id', '=', agentId)
        .where('seq', '>', seq)
        .orderBy('seq')
        .limit(limit)
        .execute(),
    );
    return rows.map(toDocument);
  }

  /** Those of these documents that have been neither erased nor expired. */
  async stillKept(orgId: string, seqs: number[]): Promise<RunDocument[]> {
    if (seqs.length === 0) return [];
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      documentsOf(tx, orgId).where('seq', 'in', seqs).orderBy('seq').execute(),
    );
    return rows.map(toDocument);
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
}
