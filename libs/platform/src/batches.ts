import { setImmediate as nextTurn } from 'node:timers/promises';
import { isOutage } from './database/outage.js';
import { queueFull } from './turns.js';

export interface Batching<Item, Result> {
  maxWaiting: number;
  /**
   * For items that cost about as much to prepare as to write. Busy writers are then kept in two halves, so
   * that one prepares while the other is written, at the price of more commits.
   */
  overlaps?: boolean;
  /** How many from the front of the queue may be written together. At least one is taken. */
  sizeOfBatch(queue: Iterable<Item>): number;
  /** Writes all or none, and gives one result for each, in order. */
  write(orgId: string, items: Item[]): Promise<Result[]>;
}

/** Below this, a commit's fixed cost outweighs what overlapping saves. */
const MIN_HALF = 8;

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/**
 * Group commit. An org's writes wait here, before they take a connection, so that a flood in one org
 * uses one connection and shares its fsyncs.
 */
export class Batches<Item, Result> {
  private readonly queues = new Map<string, Waiting<Item, Result>[]>();

  constructor(private readonly batching: Batching<Item, Result>) {}

  add(orgId: string, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const queue = this.queues.get(orgId);
      if (!queue) void this.drain(orgId, [{ item, resolve, reject }]);
      else if (queue.length < this.batching.maxWaiting) queue.push({ item, resolve, reject });
      else reject(queueFull());
    });
  }

  private async drain(orgId: string, queue: Waiting<Item, Result>[]): Promise<void> {
    this.queues.set(orgId, queue);
    let batch: Waiting<Item, Result>[] = [];
    while (queue.length > 0) {
      batch = queue.splice(0, this.sizeOfNext(queue, batch.length));
      const answer = await this.commit(orgId, batch);
      if (this.batching.overlaps && queue.length >= MIN_HALF) {
        // The next batch is on its way before these writers get the processor.
        setImmediate(answer);
        continue;
      }
      answer();
      // Writers that were just answered get the chance to join the next batch.
      if (queue.length > 0 || batch.length > 1) await nextTurn();
    }
    this.queues.delete(orgId);
  }

  private sizeOfNext(queue: Waiting<Item, Result>[], sizeOfLast: number): number {
    const most = Math.max(this.batching.sizeOfBatch(queue.map(({ item }) => item)), 1);
    const half = Math.ceil((queue.length + sizeOfLast) / 2);
    return this.batching.overlaps && half >= MIN_HALF ? Math.min(most, half) : most;
  }

  /** Gives the function that answers the batch's writers. */
  private async commit(orgId: string, batch: Waiting<Item, Result>[]): Promise<() => void> {
    try {
      const items = batch.map(({ item }) => item);
      const results = await this.batching.write(orgId, items);
      return () => {
        for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
      };
    } catch (error) {
      // One faulty write must not fail those that merely shared its batch.
      if (batch.length > 1 && !isOutage(error))
        for (const waiting of batch) (await this.commit(orgId, [waiting]))();
      else for (const { reject } of batch) reject(error);
      return () => undefined;
    }
  }
}
