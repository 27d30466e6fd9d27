import { upcast, type Aggregates } from '../aggregate.js';
import { CatalogRows } from '../catalog-rows.js';
import type { Tx } from '../tables.js';

const EVENTS_PER_PAGE = 500;
const ROWS_PER_INSERT = 1000;

/**
 * Replaces the catalog rows of the next few streams with those that their events give. A stream's rows
 * depend on no other stream, so the catalog stays whole and in service between pages.
 * Gives the last stream done, or undefined at the end.
 */
export async function rebuildCatalogPage(
  tx: Tx,
  aggregates: Aggregates,
  orgId: string,
  after: string,
): Promise<string | undefined> {
  // Appends wait for this page, and so cannot write to a stream between its reading and its rewriting.
  await tx.selectFrom('heads').select('org_id').where('org_id', '=', orgId).forNoKeyUpdate().execute();

  const following = tx
    .selectFrom('events')
    .where('org_id', '=', orgId)
    .where('stream', '>', after)
    .orderBy('stream')
    .orderBy('stream_version');
  const outdated = tx.deleteFrom('catalog').where('org_id', '=', orgId).where('stream', '>', after);
  const last = (await following.select('stream').limit(EVENTS_PER_PAGE).execute()).at(-1)?.stream;
  if (last === undefined) {
    await outdated.execute();
    await tx
      .updateTable('heads')
      .set((head) => ({ epoch: head('epoch', '+', 1) }))
      .where('org_id', '=', orgId)
      .execute();
    return undefined;
  }

  const streams = new Map<string, CatalogRows>();
  for (const row of await following.selectAll().where('stream', '<=', last).execute()) {
    const aggregate = aggregates.of(row);
    const catalog = streams.get(row.stream) ?? new CatalogRows(aggregate, row.stream, aggregate.initial);
    streams.set(row.stream, catalog);
    const { event, actor, at } = upcast(aggregate, row);
    catalog.apply(event, { actor, at }, row.position);
  }

  await outdated.where('stream', '<=', last).execute();
  const rows = [...streams.values()].flatMap((catalog) =>
    catalog.rows.map((row) => ({ ...row, org_id: orgId })),
  );
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    await tx
      .insertInto('catalog')
      .values(rows.slice(start, start + ROWS_PER_INSERT))
      .execute();
  }
  return last;
}
