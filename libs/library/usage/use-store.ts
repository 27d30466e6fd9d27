import { Injectable } from '@nestjs/common';
import { Database } from '#libs/infra/platform';
import { addUsePartitions } from './partitions.js';
import { UseSetStore } from './use-set-store.js';
import { isSet, type Use } from './use.js';

const RECORD = { name: 'record_uses', text: 'SELECT record_uses($1, $2)' };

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
    await this.addWith(orgId, uses, (batch) => this.database.call(RECORD, [orgId, batch]));
  }

  /** For uses that must commit with other rows. `send` passes the batch to the SQL function `record_uses`. */
  async addWith<Result>(
    orgId: string,
    uses: readonly Use[],
    send: (batch: string) => Promise<Result>,
  ): Promise<Result> {
    const rows = uses.map(rowOf);
    try {
      for (const { day } of rows) {
        if (this.daysReady.has(day)) continue;
        await addUsePartitions(this.database, [day]);
        this.daysReady.add(day);
      }
      await this.sets.add(orgId, uses.map(({ of }) => of).filter(isSet));
      return await send(JSON.stringify(rows));
    } catch (error) {
      // A failover may have lost a partition.
      this.daysReady.clear();
      throw error;
    }
  }
}
