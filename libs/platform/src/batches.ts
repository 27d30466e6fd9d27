import { setImmediate as nextTurn } from 'node:timers/promises';
import { isOutage } from './database/outage.js';
import { queueFull } from './turns.js';

export interface Batching<Item, Result> {
  maxWaiting: number;
  /** How many from the front of the queue may be written together. At least one is taken. */
  sizeOfBatch(queue: Iterable<Item>): number;
  /** Writes all or none, and gives one result for each, in order. */
  write(orgId: string, items: Item[]): Promise<Result[]>;
}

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
    while (queue.length > 0) {
      const size = this.batching.sizeOfBatch(queue.map(({ item }) => item));
      const batch = queue.splice(0, Math.max(size, 1));
      await this.commit(orgId, batch);
      // Writers that were just answered get the chance to join the next batch.
      if (queue.length > 0 || batch.length > 1) await nextTurn();
    }
    this.queues.delete(orgId);
  }

  private async commit(orgId: string, batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const items = batch.map(({ item }) => item);
      const results = await this.batching.write(orgId, items);
      batch.forEach(({ resolve }, index) => {
        resolve(results[index] as Result);
      });
    } catch (error) {
      // One faulty write must not fail those that merely shared its batch.
      if (batch.length > 1 && !isOutage(error)) for (const waiting of batch) await this.commit(orgId, [waiting]);
      else for (const { reject } of batch) reject(error);
    }
  }
}
