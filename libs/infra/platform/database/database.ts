import {
  Kysely,
  PostgresDialect,
  sql,
  type QueryExecutorProvider,
  type RawBuilder,
  type Transaction,
} from 'kysely';
import type pg from 'pg';
import { KeyedSemaphore } from '../keyed-semaphore.js';
import { explainAbsentOrg } from './absent-org.js';

interface Statement {
  /** Statements are prepared once per connection, under this name, unless a pooler is in between. */
  name: string;
  text: string;
}

/** The arguments of an SQL function whose first one is the org. */
type OrgValues = [orgId: string, ...others: unknown[]];

/** A transaction of whichever feature. It runs raw SQL, and whoever joins it casts it to their own `Tx`. */
export type AnyTx = QueryExecutorProvider & { readonly isTransaction: true };

/** To the right of `=`. Unlike `in`, it takes an empty list, and is one parameter however long the list is. */
export const anyOf = <Value>(values: Value[]): RawBuilder<Value> => sql`ANY (${values})`;

export const APP_ROLE = 'skillhive_app';

/** Of a pool's connections, one org holds at most this part. */
const ORG_SHARE = 0.7;
/** The part that bulk reads hold at most: those of one org, and those of all. */
const BULK_SHARE = { org: 0.2, all: 0.4 };
/** Worded as the pool's own timeout, which counts as an outage. */
const SHARE_TIMEOUT = {
  ms: 10_000,
  message: "timeout exceeded when trying to get one of the org's connections",
};

/** The server's way to the database. Its connections have a role that row-level security binds. */
export class Database {
  private readonly kysely: Kysely<unknown>;
  /** An org's work past its share waits here, so that the pool's own queue stays short for the others. */
  private readonly shares: KeyedSemaphore;
  private readonly bulkLane: KeyedSemaphore;

  constructor(private readonly pool: pg.Pool) {
    this.kysely = new Kysely({ dialect: new PostgresDialect({ pool }) });
    const part = (share: number) => Math.max(1, Math.floor(share * pool.options.max));
    this.shares = new KeyedSemaphore({ permits: part(ORG_SHARE), timeout: SHARE_TIMEOUT });
    this.bulkLane = new KeyedSemaphore({ permits: part(BULK_SHARE.org), totalPermits: part(BULK_SHARE.all) });
  }

  /**
   * A transaction that sees one org's rows, in the tables that the caller names. Await nothing but
   * `tx` inside it: the embedded database has a single connection.
   */
  inOrg<Schema, Result>(orgId: string, work: (tx: Transaction<Schema>) => Promise<Result>): Promise<Result> {
    return this.shares.take(orgId, () => this.transaction(sql`SELECT enter_org(${orgId})`, work));
  }

  /** As `inOrg`, but it only reads, and every statement sees the same moment. */
  inSnapshot<Schema, Result>(
    orgId: string,
    work: (tx: Transaction<Schema>) => Promise<Result>,
  ): Promise<Result> {
    return this.shares.take(orgId, () =>
      this.transaction(
        sql`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY`,
        async (tx: Transaction<Schema>) => {
          await sql`SELECT enter_org(${orgId})`.execute(tx);
          return work(tx);
        },
      ),
    );
  }

  /** A transaction under the sweeper's role, which sees a few columns of every org. */
  acrossOrgs<Schema, Result>(work: (tx: Transaction<Schema>) => Promise<Result>): Promise<Result> {
    return this.transaction(sql`SET LOCAL ROLE skillhive_sweeper`, work);
  }

  /** One prepared statement, for SQL functions that take their org as the first argument. */
  call<Row extends pg.QueryResultRow>(statement: Statement, values: OrgValues): Promise<Row[]> {
    return this.shares.take(values[0], () => this.callAcrossOrgs<Row>(statement, values));
  }

  /** As `call`, for a statement that serves many orgs at once, or none. It counts against no share. */
  callAcrossOrgs<Row extends pg.QueryResultRow>(statement: Statement, values: unknown[]): Promise<Row[]> {
    return this.withConnection(async (client) => (await client.query<Row>({ ...statement, values })).rows);
  }

  /**
   * Wraps one `call` or `inOrg` that reads many rows or bytes. Such reads take turns in a lane of their own, so a
   * small call finds a free connection, or with a single connection waits for one of them at most. Do not nest it.
   */
  inBulk<Result>(orgId: string, read: () => Promise<Result>): Promise<Result> {
    return this.bulkLane.take(orgId, read);
  }

  /** A connection out of the org's share. The work names the org to the database itself. */
  withOrgConnection<Result>(
    orgId: string,
    work: (client: pg.PoolClient) => Promise<Result>,
  ): Promise<Result> {
    return this.shares.take(orgId, () => this.withConnection(work));
  }

  /**
   * For work that belongs to no single org. Unlike `pool.query`, this keeps the connection after an SQL error.
   * The pool drops broken ones.
   */
  async withConnection<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    try {
      return await work(client);
    } catch (error) {
      return explainAbsentOrg(error);
    } finally {
      client.release();
    }
  }

  poolUse(): { busy: number; idle: number; waiting: number } {
    const { totalCount, idleCount, waitingCount } = this.pool;
    return { busy: totalCount - idleCount, idle: idleCount, waiting: waitingCount };
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  private transaction<Schema, Result>(
    opening: RawBuilder<unknown>,
    work: (tx: Transaction<Schema>) => Promise<Result>,
  ): Promise<Result> {
    return (this.kysely as Kysely<Schema>)
      .transaction()
      .execute(async (tx) => {
        await opening.execute(tx);
        return work(tx);
      })
      .catch(explainAbsentOrg);
  }
}
