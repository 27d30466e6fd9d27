import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#libs/shared/kernel';
import { Database, GroupCommit, KeyedMutex } from '#libs/infra/platform';
import type { Turn } from '../domain/turn.js';
import type { TurnRow } from '../tables.js';

const SWAP = { name: 'swap_turns', text: 'SELECT place, turn FROM swap_turns($1, $2)' };
const MAX_WAITING = 10_000;
const MAX_PER_STATEMENT = 200;
/** The last known rows are only guesses. They hold people's text, so they are not kept for long. */
const GUESSES = { maxSize: 16 << 20, ttl: 10 * 60_000, ttlAutopurge: true };
/** A transaction holds the row, or other nodes keep changing it. These tries take about three seconds. */
const RETRIES = { atOnce: 2, atMost: 50, pauseStepMs: 2.5 };

export type TurnAddress = Pick<TurnRow, 'org_id' | 'key_id' | 'id'>;

/** Undefined if the row was changed. Otherwise it has the row as it is. */
type Conflict = { row: TurnRow | undefined } | undefined;

type JsonRow = Omit<TurnRow, 'opened_at' | 'due_at'> & Record<'opened_at' | 'due_at', string>;

const rowOf = (json: JsonRow): TurnRow => ({
  ...json,
  opened_at: new Date(json.opened_at),
  due_at: new Date(json.due_at),
});

/**
 * Changes a turn by compare-and-swap, starting from the row that this node wrote last. So an event is one statement
 * and no transaction, and the events that wait in one org share it.
 */
@Injectable()
export class TurnWriter {
  private readonly guesses = new LRUCache<string, TurnRow>(GUESSES);
  private readonly mutex = new KeyedMutex();
  private readonly swaps = new GroupCommit<string, Conflict>({
    maxWaiting: MAX_WAITING,
    sizeOfBatch: () => MAX_PER_STATEMENT,
    write: (orgId, swaps) => this.write(orgId, swaps),
  });

  constructor(private readonly database: Database) {}

  /**
   * `next` may be called several times, and gives undefined to leave a missing turn missing. `known` is a row that
   * the caller has read.
   */
  change<Next extends TurnRow | undefined>(
    { org_id: orgId, key_id, id }: TurnAddress,
    next: (row: TurnRow | undefined) => Next,
    known?: TurnRow,
  ): Promise<{ before: Turn | undefined; row: Next }> {
    const name = `${orgId} ${key_id} ${id}`;
    return this.mutex.take(name, async () => {
      let current = known ?? this.guesses.get(name);
      this.guesses.delete(name);
      for (let retry = 0; retry <= RETRIES.atMost; retry++) {
        if (retry > RETRIES.atOnce) await sleep(retry * RETRIES.pauseStepMs);
        const [before, row] = [current?.state, next(current)];
        if (!row) return { before, row };
        const swap = JSON.stringify({ ...row, expected: before });
        const conflict = await this.swaps.add(orgId, swap);
        if (!conflict) {
          this.guesses.set(name, row, { size: swap.length });
          return { before, row };
        }
        current = conflict.row;
      }
      throw new Refusal('unavailable', 'The turn is being changed by other requests. Retry shortly.');
    });
  }

  private async write(orgId: string, swaps: string[]): Promise<Conflict[]> {
    const refused = await this.database.call<{ place: number; turn: JsonRow | null }>(SWAP, [
      orgId,
      `[${swaps.join()}]`,
    ]);
    const conflicts = swaps.map((): Conflict => undefined);
    for (const { place, turn } of refused) conflicts[place] = { row: turn ? rowOf(turn) : undefined };
    return conflicts;
  }
}
