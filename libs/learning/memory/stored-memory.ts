import { anyOf } from '#libs/infra/platform';
import { basisOf, documentIdOf, seqsOf, StoredRuns, summaryOf, type RunRow } from '#libs/learning/runs';
import { passes, type Memory } from './domain/scopes.js';
import type { NoteRow, Tx } from './tables.js';
import type { Visible } from './index-queries.js';

export function memoryOfRun(row: RunRow): Memory {
  return {
    owner: row.owner ?? '',
    body: row.answer ?? '',
    document: {
      docId: documentIdOf(row.seq),
      kind: 'run',
      runId: row.id,
      sessionKey: row.session_key,
      agentId: row.agent_id ?? '',
      workspaceKey: row.workspace || null,
      project: row.project,
      scope: row.workspace ? 'workspace' : 'session',
      provenance: row.provenance ?? 'private',
      startedAt: new Date(row.finished_at.getTime() - (row.duration_ms ?? 0)).toISOString(),
      ingestedAt: row.ingested_at.toISOString(),
      promptSummary: row.prompt ?? '',
      answerSummary: row.answer ?? '',
      heldSecret: row.held_secret,
      toolsUsed: row.tools ?? [],
      ...(row.steps && { steps: row.steps }),
      ...(row.task && { task: row.task }),
      ...(row.tokens && { tokens: row.tokens }),
      provider: row.provider || null,
      model: row.model || null,
      outcome: row.outcome,
      basis: basisOf(row.outcome, row.basis),
      meta: row.meta ?? {},
    },
  };
}

export function memoryOfNote(row: NoteRow): Memory {
  return {
    owner: row.owner,
    teacher: row.meta?.confirmedBy as string | undefined,
    body: row.content,
    document: {
      docId: row.id,
      kind: row.kind,
      runId: null,
      sessionKey: row.session_key,
      agentId: row.agent_id,
      workspaceKey: null,
      project: row.project,
      scope: 'agent',
      provenance: 'private',
      startedAt: row.written_at.toISOString(),
      ingestedAt: row.written_at.toISOString(),
      promptSummary: row.title,
      answerSummary: summaryOf(row.content),
      heldSecret: false,
      toolsUsed: [],
      provider: null,
      model: null,
      outcome: 'unknown',
      basis: null,
      meta: row.meta ?? {},
    },
  };
}

export const notesOf = (tx: Tx, orgId: string) =>
  tx.selectFrom('memory_notes').selectAll().where('org_id', '=', orgId);

/** Those of these that are visible, in their order. It checks each: the index knows only hashes, and privacy rests on none. */
export async function readVisible(
  tx: Tx,
  { orgId, filter, keptAfter }: Visible,
  rows: { id: string }[],
): Promise<Memory[]> {
  const ids = rows.map(({ id }) => id);
  if (ids.length === 0) return [];
  const runs = await new StoredRuns(tx, orgId).withDocuments(ids, keptAfter);
  const notes =
    seqsOf(ids).length < ids.length ? await notesOf(tx, orgId).where('id', '=', anyOf(ids)).execute() : [];
  const found = [...runs.map(memoryOfRun), ...notes.map(memoryOfNote)];
  const byId = new Map(found.map((memory) => [memory.document.docId, memory]));
  return ids.flatMap((id) => byId.get(id) ?? []).filter((memory) => passes(memory, filter));
}
