import { sql, type Selectable, type Updateable } from 'kysely';
import { anyOf } from '#libs/infra/platform';
import { documentIdOf, StoredRuns, type RunRow } from '#libs/learning/runs';
import type { Memory } from './domain/scopes.js';
import { Vocabulary, type IndexEntry } from './domain/terms.js';
import { memoryOfNote, memoryOfRun, notesOf } from './stored-memory.js';
import type { NoteRow, Tables, Tx } from './tables.js';

type HeadRow = Tables['memory_heads'];

/** An org's memory inside a transaction that holds its lock. Text and index rows come and go together. */
export class LockedMemory {
  readonly runs: StoredRuns;

  private constructor(
    readonly tx: Tx,
    readonly orgId: string,
    readonly head: Selectable<HeadRow>,
  ) {
    this.runs = new StoredRuns(tx, orgId);
  }

  static async take(tx: Tx, orgId: string, now: Date): Promise<LockedMemory> {
    const head = await tx
      .insertInto('memory_heads')
      .values({ org_id: orgId, swept_at: now })
      .onConflict((conflict) => conflict.column('org_id').doUpdateSet({ org_id: orgId }))
      .returningAll()
      .executeTakeFirstOrThrow();
    return new LockedMemory(tx, orgId, head);
  }

  async moveHead(changes: Updateable<HeadRow>): Promise<void> {
    await this.tx.updateTable('memory_heads').set(changes).where('org_id', '=', this.orgId).execute();
    Object.assign(this.head, changes);
  }

  async index(memories: Memory[]): Promise<IndexEntry[]> {
    if (memories.length === 0) return [];
    const vocabulary = new Vocabulary(this.orgId);
    const rows = memories.map((memory, index) => ({
      ...vocabulary.entryOf(memory),
      org_id: this.orgId,
      place: this.head.last_place + index + 1,
      id: memory.document.docId,
      ingested_at: memory.document.kind === 'run' ? new Date(memory.document.ingestedAt) : null,
    }));
    await sql`
      INSERT INTO memory_index
      SELECT * FROM json_populate_recordset(NULL::memory_index, ${JSON.stringify(rows)})`.execute(this.tx);
    await this.moveHead({ last_place: this.head.last_place + rows.length });
    return rows;
  }

  /** For a run whose document has changed. One that the index has yet to reach is left to that. */
  async reindex(run: RunRow): Promise<RunRow> {
    const rows = this.tx.deleteFrom('memory_index').where('org_id', '=', this.orgId);
    await rows.where('id', '=', documentIdOf(run.seq)).execute();
    if (run.seq <= this.head.indexed_seq) await this.index([memoryOfRun(run)]);
    return run;
  }

  findNote(id: string): Promise<NoteRow | undefined> {
    return notesOf(this.tx, this.orgId).where('id', '=', id).executeTakeFirst();
  }

  async addNote(note: Omit<NoteRow, 'org_id'>): Promise<void> {
    const row = { ...note, org_id: this.orgId };
    await this.tx.insertInto('memory_notes').values(row).execute();
    await this.index([memoryOfNote(row)]);
  }

  /** Deletes notes, and the documents of runs. The runs themselves still count. */
  async forget(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    const { tx, orgId } = this;
    await this.runs.dropDocuments(ids);
    for (const table of ['memory_notes', 'memory_index'] as const)
      await tx.deleteFrom(table).where('org_id', '=', orgId).where('id', '=', anyOf(ids)).execute();
  }
}
