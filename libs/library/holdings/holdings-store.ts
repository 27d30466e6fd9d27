import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { anyOf, Database } from '#libs/infra/platform';
import { REMOVALS_KEPT_FOR_DAYS, type DeviceReportRequest } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import { afterReport, fetchedAt, fingerprintOf, type Holdings, type Reported } from './domain/holdings.js';
import type { Places } from './domain/places.js';
import type { Tx } from './tables.js';

const STATUS = [
  'device_id',
  'contact_at',
  'agents',
  'platform',
  'client_version',
  'client_sha256',
  'spool_waiting',
  'spool_dropped',
  'fingerprint',
] as const;

/** For one device and version. Later ones lengthen the last, or one faulty device could swell every exposure. */
const MAX_SPANS = 10;

/** The platform in the row of a device that has fetched files and never reported. No report can have it. */
const UNREPORTED = '';

export interface Contact {
  orgId: string;
  deviceId: string;
  at: Date;
  report: Omit<DeviceReportRequest, 'copies' | 'copiesDigest'>;
  /** Stands for the copies and for all that the answer to them rests on. */
  stamp?: string | undefined;
}

/** A time during which one device held some files. */
export interface Span {
  deviceId: string;
  number: number;
  places: Places;
  since: Date;
  removedAt: Date | null;
}

export type LastReport = Awaited<ReturnType<typeof statusesIn>>[number];

const statusesIn = (tx: Tx, orgId: string, deviceIds: string[]) =>
  tx
    .selectFrom('device_reports')
    .select(STATUS)
    .where('org_id', '=', orgId)
    .where('device_id', '=', anyOf(deviceIds))
    .where('platform', '<>', UNREPORTED)
    .execute();

const columnsOf = ({ at, report: { agents, platform, client, spool } }: Contact) => ({
  contact_at: at,
  agents: [...new Set(agents)].sort(),
  platform,
  client_version: client.version,
  client_sha256: client.sha256 ?? null,
  spool_waiting: spool.waiting,
  spool_dropped: spool.dropped,
});

const update = (tx: Tx, { orgId, deviceId }: Contact) =>
  tx.updateTable('device_reports').where('org_id', '=', orgId).where('device_id', '=', deviceId);

/** With the fingerprint in it, a stamp is void once anything else has changed the copies. */
const storedStamp = ({ stamp }: Contact, fingerprint: string) => (stamp ? stamp + fingerprint : '');

@Injectable()
export class HoldingsStore {
  constructor(private readonly database: Database) {}

  /** Records a contact if its copies are those of the last one, and tells whether they were. */
  async touch(contact: Contact, reported: Reported): Promise<boolean> {
    const fingerprint = fingerprintOf(reported);
    const { numUpdatedRows } = await this.database.inOrg(contact.orgId, (tx: Tx) =>
      update(tx, contact)
        .where('fingerprint', '=', fingerprint)
        .set({ ...columnsOf(contact), stamp: storedStamp(contact, fingerprint) })
        .executeTakeFirstOrThrow(),
    );
    return numUpdatedRows > 0;
  }

  /** Records a contact if its stamp is that of the last one, and tells whether it was. */
  async touchIfStamped(contact: Contact): Promise<boolean> {
    const { numUpdatedRows } = await this.database.inOrg(contact.orgId, (tx: Tx) =>
      update(tx, contact)
        .where('stamp', '=', sql<string>`${contact.stamp} || fingerprint`)
        .set(columnsOf(contact))
        .executeTakeFirstOrThrow(),
    );
    return numUpdatedRows > 0;
  }

  /** `accept` gives the copies that count, given those held so far. A device's reports take turns. */
  replace(contact: Contact, accept: (before: Holdings) => Reported): Promise<Holdings> {
    const { orgId, deviceId, at } = contact;
    return this.database.inOrg(orgId, async (tx: Tx) => {
      const columns = columnsOf(contact);
      const { copies: before } = await tx
        .insertInto('device_reports')
        .values({ org_id: orgId, device_id: deviceId, ...columns, fingerprint: '', copies: sql`'{}'` })
        .onConflict((conflict) => conflict.columns(['org_id', 'device_id']).doUpdateSet(columns))
        .returning('copies')
        .executeTakeFirstOrThrow();
      const reported = accept(before);
      const { holdings, removals } = afterReport(before, reported, at.getTime());
      const fingerprint = fingerprintOf(reported);
      await update(tx, contact)
        .set({
          fingerprint,
          stamp: storedStamp(contact, fingerprint),
          copies: sql`${JSON.stringify(holdings)}`,
        })
        .execute();
      if (removals.length === 0) return holdings;
      const expiresAt = new Date(at.getTime() + REMOVALS_KEPT_FOR_DAYS * DAY_MS);
      await sql`
        INSERT INTO device_removals AS known (org_id, device_id, number, since, removed_at, expires_at, places)
        SELECT ${orgId}, ${deviceId}, number, coalesce(last_since, to_timestamp(since / 1000)), ${at}, ${expiresAt}, places
        FROM json_to_recordset(${JSON.stringify(removals)}) AS gone (number bigint, since numeric, places integer)
        LEFT JOIN LATERAL (
          SELECT r.since AS last_since FROM device_removals r
          WHERE r.org_id = ${orgId} AND r.number = gone.number AND r.device_id = ${deviceId}
          ORDER BY r.since OFFSET ${MAX_SPANS - 1} LIMIT 1
        ) AS earlier ON true
        ON CONFLICT (org_id, number, device_id, since) DO UPDATE SET removed_at = excluded.removed_at,
          places = excluded.places, expires_at = CASE WHEN known.expires_at IS NOT NULL THEN excluded.expires_at END`.execute(
        tx,
      );
      return holdings;
    });
  }

  /** Adds files until the device's next report. Its id as the fingerprint equals no report's and no other device's. */
  async addFetched(orgId: string, deviceId: string, numbers: number[], at: Date): Promise<void> {
    const query = sql`
      INSERT INTO device_reports AS known
        (org_id, device_id, contact_at, agents, platform, client_version, spool_waiting, spool_dropped, fingerprint, copies)
      VALUES (${orgId}, ${deviceId}, ${at}, '{}', ${UNREPORTED}, '', 0, 0, ${deviceId},
        ${JSON.stringify(fetchedAt(numbers, at.getTime()))})
      ON CONFLICT (org_id, device_id) DO UPDATE
      SET copies = excluded.copies || known.copies, fingerprint = excluded.fingerprint
      WHERE NOT known.copies ?& ${numbers.map(String)}::text[]`;
    await this.database.inOrg(orgId, (tx) => query.execute(tx));
  }

  /** By device, for those that have reported. */
  async lastReports(orgId: string, deviceIds: string[]): Promise<Map<string, LastReport>> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) => statusesIn(tx, orgId, deviceIds));
    return new Map(rows.map((row) => [row.device_id, row]));
  }

  /** By device, for those that have reported or fetched. */
  async holdingsOf(orgId: string, deviceIds: string[]) {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('device_reports')
        .select(['device_id', 'fingerprint', 'copies'])
        .where('org_id', '=', orgId)
        .where('device_id', '=', anyOf(deviceIds))
        .execute(),
    );
    return new Map(rows.map(({ device_id, ...held }) => [device_id, held]));
  }

  /** Oldest first. One statement, so that a removal shows either before or after. */
  async spansOf(orgId: string, numbers: number[], { withPast }: { withPast: boolean }): Promise<Span[]> {
    // The concatenation unpacks each device's copies once, however many numbers are looked up.
    const query = sql<Span>`
      SELECT device_id AS "deviceId", number, (copy ->> 0)::integer AS places,
        to_timestamp((copy ->> 1)::numeric / 1000)::timestamptz(3) AS since, NULL AS "removedAt"
      FROM (
        SELECT device_id, ${numbers.length > 1 ? sql`copies || '{}'` : sql`copies`} AS copies
        FROM device_reports WHERE org_id = ${orgId} OFFSET 0
      ) AS reports, LATERAL (
        SELECT number, copies -> number::text AS copy FROM unnest(${numbers}::bigint[]) AS number OFFSET 0
      ) AS wanted
      WHERE copy IS NOT NULL
      UNION ALL
      SELECT device_id, number, places, since, removed_at FROM device_removals
      WHERE ${withPast} AND org_id = ${orgId} AND number = ANY (${numbers})
      ORDER BY since, "removedAt", "deviceId"`;
    return (await this.database.inOrg(orgId, (tx) => query.execute(tx))).rows;
  }

  /** Deletes some of the removals that are due, but keeps those of `kept` for good. Tells whether there were any. */
  async expire(orgId: string, now: Date, kept: number[], limit: number): Promise<boolean> {
    const query = sql`
      WITH due AS (
        SELECT ctid, number = ANY (${kept}) AS is_kept FROM device_removals
        WHERE org_id = ${orgId} AND expires_at <= ${now} LIMIT ${limit} FOR UPDATE
      ), kept AS (
        UPDATE device_removals SET expires_at = NULL WHERE ctid = ANY (ARRAY(SELECT ctid FROM due WHERE is_kept))
      ), gone AS (
        DELETE FROM device_removals WHERE ctid = ANY (ARRAY(SELECT ctid FROM due WHERE NOT is_kept)))
      SELECT FROM due LIMIT 1`;
    return (await this.database.inOrg(orgId, (tx) => query.execute(tx))).rows.length > 0;
  }
}
