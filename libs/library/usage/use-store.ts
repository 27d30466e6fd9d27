import { Injectable } from '@nestjs/common';
import { Database } from '#libs/infra/platform';
import { addUsePartitions } from './partitions.js';
import { UseSetStore } from './use-set-store.js';
import { isSet, type Use } from './use.js';

const RECORD = { name: 'record_uses', text: 'SELECT record_uses($1, $2)' };
const RECORD_IF_SETS_STORED = {
  name: 'record_uses_if_sets_stored',
  text: 'SELECT record_uses($1, $2) WHERE stored_use_sets($1, $3) @> $3',
};

type Send<Result> = (batch: string) => Promise<Result>;

const setsIn = (uses: readonly Use[]) => uses.map(({ of }) => of).filter(isSet);

const rowOf = ({ id, of, kind, channel, agentId, actor, position, count, firstAt, lastAt }: Use) => ({
  ...(isSet(of) ? { digest: of.digest, size: of.versions.length } : of),
  day: firstAt.toISOString().slice(0, 10),
  id,
  kind,
  channel,
  agent_id: agentId,
  actor,
  position,
  count,
  first_at: firstAt,
  last_at: lastAt,
});

@Injectable()
export class UseStore {
  private readonly daysReady = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly sets: UseSetStore,
  ) {}

  /** After a failure the same uses may be sent again, and count once. */
  async add(orgId: string, uses: readonly Use[]): Promise<void> {
    const sets = setsIn(uses);
    const digests = [...new Set(sets.map(({ digest }) => digest))];
    await this.withBatch(uses, async (batch) => {
      // Most downloads are of a set that is stored, and take one statement.
      if (sets.length > 0) {
        const recorded = await this.database.call(RECORD_IF_SETS_STORED, [orgId, batch, digests]);
        if (recorded.length > 0) return;
      }
      await this.sets.add(orgId, sets);
      await this.database.call(RECORD, [orgId, batch]);
    });
  }

  /** For uses that must commit with other rows. `send` passes the batch to the SQL function `record_uses`. */
  addWith<Result>(orgId: string, uses: readonly Use[], send: Send<Result>): Promise<Result> {
    return this.withBatch(uses, async (batch) => {
      await this.sets.add(orgId, setsIn(uses));
      return send(batch);
    });
  }

  private async withBatch<Result>(uses: readonly Use[], send: Send<Result>): Promise<Result> {
    const rows = uses.map(rowOf);
    try {
      for (const { day } of rows) {
        if (this.daysReady.has(day)) continue;
        await addUsePartitions(this.database, [day]);
        this.daysReady.add(day);
      }
      return await send(JSON.stringify(rows));
    } catch (error) {
      // A failover may have lost a partition.
      this.daysReady.clear();
      throw error;
    }
  }
}
