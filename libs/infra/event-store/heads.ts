import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { sql, type RawBuilder } from 'kysely';
import { LRUCache } from 'lru-cache';
import type pg from 'pg';
import type { Org } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import { Database } from '#libs/infra/platform';
import type { HeadRow, Tx } from './tables.js';

const COLUMNS = ['org_id', 'slug', 'position', 'catalog_position', 'keys_position', 'hash', 'epoch'] as const;
const READ_HEADS = {
  name: 'read_heads',
  text: `SELECT ${COLUMNS.map((name) => `(head).${name}`).join(', ')}, seen_hash FROM read_heads($1, $2)`,
};
type ReadRow = Pick<HeadRow, (typeof COLUMNS)[number]> & { seen_hash: string | null };

const REMEMBERED_HEADS = 50_000;
/** How long callers wait for the query before theirs, which may be stuck on a dead connection. */
const PATIENCE_MS = 1000;

export interface Head {
  orgId: string;
  slug: string;
  position: number;
  /** The last position that changed each section of the catalog. */
  sections: { catalog: number; keys: number };
  /**
   * Positions can be compared within one epoch alone. It belongs to this process, and grows after a
   * rebuild, and when a restore or a failover has replaced the end of the log.
   */
  epoch: number;
}

/** The orgs whose heads one query will read. */
interface Batch {
  byOrg: Map<string, Promise<Head | undefined>>;
  heads: Promise<Map<string, Head>>;
}

/** The position of the org's head, as a subquery for another feature's statement. */
export const headPosition = (orgId: string): RawBuilder<number> =>
  sql`(SELECT position FROM heads WHERE org_id = ${orgId})`;

/** For a transaction of the database's owner. It needs only the first migrations, so it works before an upgrade. */
export async function allHeadSignatures(client: pg.Client): Promise<string[]> {
  await client.query('SET LOCAL ROLE skillhive_sweeper');
  const orgs = await client.query<Pick<HeadRow, 'org_id'>>('SELECT org_id FROM heads');
  await client.query('SET LOCAL ROLE skillhive_app');
  const { rows } = await client.query<Pick<HeadRow, 'signature'>>(
    "SELECT (head).signature FROM read_heads($1, '{}')",
    [orgs.rows.map(({ org_id }) => org_id)],
  );
  return rows.flatMap(({ signature }) => signature ?? []);
}

@Injectable()
export class Heads {
  private readonly seen = new LRUCache<string, { row: ReadRow; epoch: number }>({ max: REMEMBERED_HEADS });
  private lastEpoch = 0;
  private next: Batch | undefined;
  private running: Promise<unknown> = Promise.resolve();

  constructor(private readonly database: Database) {}

  /**
   * The head, by a query that begins after this call, so it shows every write acknowledged before it
   * on any node. All callers who wait share one query.
   */
  read(orgId: string): Promise<Head | undefined> {
    const { byOrg, heads } = (this.next ??= this.nextBatch());
    return getOrInsert(byOrg, orgId, async () => (await heads).get(orgId));
  }

  /** For a command that may have waited for others since its request read `head`. */
  async latest(head: Head): Promise<Head> {
    return (await this.read(head.orgId)) ?? head;
  }

  /** For the operator, who belongs to no org. */
  async idOfSlug(slug: string): Promise<string | undefined> {
    const row = await this.database.acrossOrgs((tx: Tx) =>
      tx.selectFrom('heads').select('org_id').where('slug', '=', slug).executeTakeFirst(),
    );
    return row?.org_id;
  }

  list(afterSlug: string, limit: number, containing = ''): Promise<Org[]> {
    return this.database.acrossOrgs((tx: Tx) =>
      tx
        .selectFrom('heads')
        .select(['org_id as id', 'slug'])
        .where('slug', '>', afterSlug)
        .where((row) => row.fn('strpos', ['slug', row.val(containing)]), '>', 0)
        .orderBy('slug')
        .limit(limit)
        .execute(),
    );
  }

  private nextBatch(): Batch {
    const byOrg: Batch['byOrg'] = new Map();
    const heads = this.running.then(async () => {
      // The requests that have arrived with this one are still being read, and can share the query.
      await setImmediate();
      this.next = undefined;
      return this.query([...byOrg.keys()]);
    });
    this.running = new Promise((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS);
      const done = () => {
        clearTimeout(timer);
        resolve(undefined);
      };
      heads.then(done, done);
    });
    return { byOrg, heads };
  }

  private async query(orgIds: string[]): Promise<Map<string, Head>> {
    const earlier = new Map(orgIds.map((orgId) => [orgId, this.seen.get(orgId)]));
    const positions = [...earlier.values()].map((seen) => seen?.row.position ?? 0);
    const rows = await this.database.callAcrossOrgs<ReadRow>(READ_HEADS, [orgIds, positions]);
    return new Map(
      rows.map((row) => {
        const { org_id: orgId, slug, position, catalog_position: catalog, keys_position: keys } = row;
        const seen = earlier.get(orgId);
        const epoch =
          seen?.row.hash === row.seen_hash && seen.row.epoch === row.epoch ? seen.epoch : ++this.lastEpoch;
        this.seen.set(orgId, { row, epoch });
        return [orgId, { orgId, slug, position, sections: { catalog, keys }, epoch }];
      }),
    );
  }
}
