import type pg from 'pg';
import { oneAtATime, within } from '../within.js';

export type DatabaseState = 'up' | 'unreachable' | 'silent' | 'read-only';

const PATIENCE_MS = 2000;
const ASK = "SELECT current_setting('transaction_read_only') = 'on' AS read_only";

/** Asks whether the database takes writes. On Postgres it has a pool of its own, so a busy node is still a ready one. */
export class DatabaseProbe {
  private readonly shared = oneAtATime(() => this.ask().catch(() => 'unreachable' as const));

  constructor(
    private readonly pool: pg.Pool,
    /** The embedded database's only session must never be closed. */
    private readonly canReconnect: boolean,
  ) {}

  /** Never fails, and answers soon. */
  async state(): Promise<DatabaseState> {
    return (await within(PATIENCE_MS, this.shared())) ?? 'silent';
  }

  private async ask(): Promise<DatabaseState> {
    const client = await this.pool.connect();
    let state: DatabaseState = 'unreachable';
    try {
      const asked = client.query<{ read_only: boolean }>(ASK);
      const answer = await (this.canReconnect ? within(PATIENCE_MS, asked) : asked);
      state = !answer ? 'silent' : answer.rows[0]?.read_only ? 'read-only' : 'up';
      return state;
    } finally {
      // Only a new connection finds a new primary.
      client.release(this.canReconnect && state !== 'up');
    }
  }
}
