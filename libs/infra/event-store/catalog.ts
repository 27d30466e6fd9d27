import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { DueOrgs } from '#libs/infra/jobs';
import { Database, type AnyTx } from '#libs/infra/platform';
import { idOf, streamName } from './aggregate.js';
import type { Tx } from './tables.js';

export interface Catalogued<Entry> {
  /** The stream's id. */
  id: string;
  /** Where this entry took effect. */
  position: number;
  entry: Entry;
}

/** The part of an aggregate that reading its entries takes. */
export interface CatalogKind<Entry> {
  kind: string;
  section: 'keys' | 'catalog';
  entry: (state: never) => Entry | null;
}

/** Reads the entries that appends write in their own transaction. */
@Injectable()
export class Catalog {
  constructor(private readonly database: Database) {}

  /** The current entries that took effect after `position`. A null entry is a removal. */
  changedSince<Entry>(
    orgId: string,
    kind: CatalogKind<Entry>,
    position: number,
  ): Promise<Catalogued<Entry | null>[]> {
    return this.database.inOrg(orgId, (tx) => entriesSince(tx, orgId, kind, position));
  }

  async asOf<Entry>(
    orgId: string,
    { kind }: CatalogKind<Entry>,
    position: number,
  ): Promise<Catalogued<Entry>[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      entriesOf(tx, orgId, kind)
        .where('entry', 'is not', null)
        .where('from_position', '<=', position)
        .where((where) => where.or([where('to_position', 'is', null), where('to_position', '>', position)]))
        .execute(),
    );
    return rows.map(toCatalogued<Entry>);
  }

  /** The streams whose entry has ever held one of these fragments. It reads the org's whole catalog. */
  async idsEverContaining(
    orgId: string,
    { kind }: CatalogKind<unknown>,
    fragments: object[],
  ): Promise<string[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      entriesOf(tx, orgId, kind)
        .clearSelect()
        .select('stream')
        .distinct()
        .where((where) => where.or(fragments.map((fragment) => where('entry', '@>', fragment))))
        .orderBy('stream')
        .execute(),
    );
    return rows.map(({ stream }) => idOf(stream));
  }

  orgsWithExpired(now: Date): DueOrgs {
    return sql`SELECT DISTINCT org_id FROM catalog WHERE to_position IS NULL AND due_at <= ${now.getTime()}`;
  }

  /** The ids of the streams whose current entry has expired by `now`, the earliest first. */
  async expired(orgId: string, now: Date, limit: number): Promise<string[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('catalog')
        .select('stream')
        .where('org_id', '=', orgId)
        .where('to_position', 'is', null)
        .where('due_at', '<=', now.getTime())
        .orderBy('due_at')
        .limit(limit)
        .execute(),
    );
    return rows.map(({ stream }) => idOf(stream));
  }

  /** Finds a stream in any org, by the alias that its current entry has. */
  async locate(alias: string): Promise<{ orgId: string; id: string } | undefined> {
    const row = await this.database.acrossOrgs((tx: Tx) =>
      tx
        .selectFrom('catalog')
        .select(['org_id', 'stream'])
        .where('alias', '=', alias)
        .where('to_position', 'is', null)
        .executeTakeFirst(),
    );
    return row && { orgId: row.org_id, id: idOf(row.stream) };
  }
}

/** As `Catalog.changedSince`, in the caller's transaction. */
export async function entriesSince<Entry>(
  tx: AnyTx,
  orgId: string,
  { kind }: CatalogKind<Entry>,
  position: number,
): Promise<Catalogued<Entry | null>[]> {
  const rows = await entriesOf(tx as Tx, orgId, kind)
    .where('to_position', 'is', null)
    .where('from_position', '>', position)
    .execute();
  return rows.map(toCatalogued<Entry | null>);
}

/** Each entry that these streams had from one position until another, oldest first, in the caller's transaction. */
export async function entriesBetween<Entry>(
  tx: AnyTx,
  orgId: string,
  kind: CatalogKind<Entry>,
  ids: string[],
  { from, until }: { from: number; until: number },
): Promise<Catalogued<Entry>[]> {
  const rows = await entriesOf((tx as Tx).withoutPlugins(), orgId, kind.kind)
    .where(
      'stream',
      'in',
      ids.map((id) => streamName(kind, id)),
    )
    .where('entry', 'is not', null)
    .where('from_position', '<=', until)
    .where((where) => where.or([where('to_position', 'is', null), where('to_position', '>', from)]))
    .orderBy('from_position')
    .execute();
  return rows.map(toCatalogued<Entry>);
}

function entriesOf(tx: Tx, orgId: string, kind: string) {
  return tx
    .selectFrom('catalog')
    .select(['stream', 'from_position', 'entry'])
    .where('org_id', '=', orgId)
    .where('kind', '=', kind);
}

function toCatalogued<Entry>(row: {
  stream: string;
  from_position: number;
  entry: unknown;
}): Catalogued<Entry> {
  return { id: idOf(row.stream), position: row.from_position, entry: row.entry as Entry };
}
