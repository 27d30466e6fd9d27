import { Injectable } from '@nestjs/common';
import { Database } from '#libs/platform';
import { Aggregates, type RecordedEvent } from './aggregate.js';
import type { EventRow, Tx } from './tables.js';

export interface LogQuery {
  after: number;
  limit: number;
  type?: string | undefined;
}

export function readRows(tx: Tx, orgId: string, { after, limit, type }: LogQuery): Promise<EventRow[]> {
  const rows = tx.selectFrom('events').selectAll().where('org_id', '=', orgId).where('position', '>', after);
  return (type ? rows.where('type', '=', type) : rows).orderBy('position').limit(limit).execute();
}

@Injectable()
export class EventLog {
  constructor(
    private readonly database: Database,
    private readonly aggregates: Aggregates,
  ) {}

  async read(orgId: string, query: LogQuery): Promise<RecordedEvent[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) => readRows(tx, orgId, query));
    return rows.map((row) => this.aggregates.read(row));
  }

  /** The last position up to `last` that was stamped at or before `time`; 0 if none was. */
  positionAt(orgId: string, time: Date, last: number): Promise<number> {
    // Stamps never decrease, so a binary search needs no index on them.
    return this.database.inOrg(orgId, async (tx: Tx) => {
      let [low, high] = [0, last];
      while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        const [row] = await readRows(tx, orgId, { after: middle - 1, limit: 1 });
        if (row && row.at <= time) low = middle;
        else high = middle - 1;
      }
      return low;
    });
  }
}
