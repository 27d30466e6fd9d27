import { sql } from 'kysely';
import { upcast, type Aggregates } from '../aggregate.js';
import { CatalogRows } from '../catalog-rows.js';
import type { CatalogRow, EventRow, Tx } from '../tables.js';

const EVENTS_PER_PAGE = 500;

/** A stream that is longer than a page, as far as it has been read. */
export interface LongStream {
  last: EventRow;
  catalog: CatalogRows;
  /** Its rows before this position have been replaced. */
  replacedTo: number;
}

/** The last stream that is done, a stream that the next page must go on with, or neither at the end. */
export interface CatalogPage {
  done?: string;
  unfinished?: LongStream;
}

/**
 * Replaces the catalog rows of the next few streams with those that their events give. A stream's rows
 * depend on no other stream, so the catalog stays whole and in service between pages.
 */
export async function rebuildCatalogPage(
  tx: Tx,
  aggregates: Aggregates,
  orgId: string,
  after: string,
  long?: LongStream,
): Promise<CatalogPage> {
  // Appends wait for this page, and so cannot write to a stream between its reading and its rewriting.
  await tx.selectFrom('heads').select('org_id').where('org_id', '=', orgId).forNoKeyUpdate().execute();

  const page = await readPage(tx, orgId, after, long?.last);
  const outdated = tx.deleteFrom('catalog').where('org_id', '=', orgId);
  const end = page.at(-1);
  if (!end && !long) {
    await outdated.where('stream', '>', after).execute();
    await tx
      .updateTable('heads')
      .set((head) => ({ epoch: head('epoch', '+', 1) }))
      .where('org_id', '=', orgId)
      .execute();
    return {};
  }

  // A full page may end within a stream. Unless that is its only one, the next page reads it from its start.
  const cut = page.length === EVENTS_PER_PAGE ? end?.stream : undefined;
  const isWithinOne = cut === page[0]?.stream && cut !== undefined;
  const streams = new Map<string, CatalogRows>(long && [[long.last.stream, long.catalog]]);
  for (const row of isWithinOne ? page : page.filter(({ stream }) => stream !== cut)) {
    const aggregate = aggregates.of(row);
    const catalog = streams.get(row.stream) ?? new CatalogRows(aggregate, row.stream, aggregate.initial);
    streams.set(row.stream, catalog);
    const { event, actor, at } = upcast(aggregate, row);
    catalog.apply(event, { actor, at }, row.position);
  }

  const done = [...streams.keys()].at(-1) ?? after;
  const replaced = long
    ? outdated.where('stream', '=', done).where('from_position', '>=', long.replacedTo)
    : outdated.where('stream', '>', after).where('stream', '<=', done);
  const catalog = isWithinOne && streams.get(done);
  if (!catalog || !end) {
    await replaced.execute();
    await insert(
      tx,
      orgId,
      [...streams.values()].flatMap(({ rows }) => rows),
    );
    return { done };
  }

  // The open row waits for the event that closes it. Until then, the stream's later rows stay as they are.
  const closed = catalog.rows.splice(0, catalog.rows.length - 1);
  const replacedTo = catalog.rows[0]?.from_position ?? 0;
  if (!long) await replaced.where('stream', '<', done).execute();
  await replaced.where('from_position', '<', replacedTo).execute();
  await insert(tx, orgId, closed);
  return { unfinished: { last: end, catalog, replacedTo } };
}

/** Rebuilds an org's whole catalog in one transaction. */
export async function replayCatalog(tx: Tx, aggregates: Aggregates, orgId: string): Promise<void> {
  let after = '';
  for (let page: CatalogPage = { done: after }; page.done !== undefined || page.unfinished;) {
    after = page.done ?? after;
    page = await rebuildCatalogPage(tx, aggregates, orgId, after, page.unfinished);
  }
}

async function readPage(tx: Tx, orgId: string, after: string, within?: EventRow): Promise<EventRow[]> {
  // With statistics from before the org grew, the planner would sort the rest of its log for each page.
  await sql`SET LOCAL enable_sort = off`.execute(tx);
  const events = tx.selectFrom('events').selectAll().where('org_id', '=', orgId);
  const following = within
    ? events.where('stream', '=', within.stream).where('stream_version', '>', within.stream_version)
    : events.where('stream', '>', after);
  return following.orderBy('stream').orderBy('stream_version').limit(EVENTS_PER_PAGE).execute();
}

async function insert(tx: Tx, orgId: string, rows: CatalogRow[]): Promise<void> {
  await sql`
    INSERT INTO catalog (org_id, stream, from_position, to_position, kind, alias, entry)
    SELECT ${orgId}, * FROM json_to_recordset(${JSON.stringify(rows)}) AS x (
      stream text, from_position bigint, to_position bigint, kind text, alias text, entry jsonb)`.execute(tx);
}
