import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { isOutage, queueFull } from '#libs/platform';
import { BatchWriter } from './batch-writer.js';
import type { Proposal } from './proposal.js';

export const MAX_WAITING_WRITES = 1000;
const MAX_BATCH_PROPOSALS = 128;
const MAX_BATCH_BYTES = 8 << 20;

interface Waiting {
  proposal: Proposal;
  resolve: (position: number | undefined) => void;
  reject: (error: unknown) => void;
}

/** Takes from the front of the queue for as long as no proposal depends on one before it. */
function takeBatch(queue: Waiting[]): Waiting[] {
  const claimed = new Set<string>();
  let bytes = 0;
  let count = 0;
  for (const { proposal } of queue) {
    const { streams, events, holds, released, reply, newSlug } = proposal;
    bytes += holds.reduce((sum, { blob }) => sum + blob.bytes.length, 0);
    const depends =
      streams.some(({ name }) => claimed.has(name)) || (!!reply && claimed.has(reply.keyDigest));
    if (count > 0 && (depends || newSlug || bytes > MAX_BATCH_BYTES)) break;
    for (const { stream } of events) claimed.add(stream.name);
    if (reply) claimed.add(reply.keyDigest);
    // Releases are applied after all holds, so nothing may follow one.
    if (++count === MAX_BATCH_PROPOSALS || released.length > 0) break;
  }
  return queue.splice(0, count);
}

/**
 * Group commit. An org's writes wait here, before they take a connection, so that a flood in one org
 * uses one connection and shares its fsyncs.
 */
@Injectable()
export class Appender extends EventEmitter<{ appended: [orgId: string] }> {
  private readonly queues = new Map<string, Waiting[]>();

  constructor(private readonly writer: BatchWriter) {
    super();
  }

  /** The position at which the proposal is durable, or undefined if a stream that it read has moved on. */
  append(orgId: string, proposal: Proposal): Promise<number | undefined> {
    return new Promise((resolve, reject) => {
      const queue = this.queues.get(orgId);
      if (!queue) void this.drain(orgId, [{ proposal, resolve, reject }]);
      else if (queue.length < MAX_WAITING_WRITES) queue.push({ proposal, resolve, reject });
      else reject(queueFull());
    });
  }

  private async drain(orgId: string, queue: Waiting[]): Promise<void> {
    this.queues.set(orgId, queue);
    while (queue.length > 0) {
      const batch = takeBatch(queue);
      await this.commit(orgId, batch);
      // Writers that were just answered get the chance to join the next batch.
      if (queue.length > 0 || batch.length > 1) await nextTurn();
    }
    this.queues.delete(orgId);
  }

  private async commit(orgId: string, batch: Waiting[]): Promise<void> {
    try {
      const written = await this.writer.write(
        orgId,
        batch.map(({ proposal }) => proposal),
      );
      for (const { proposal, resolve } of batch) resolve(written.get(proposal));
    } catch (error) {
      // One faulty command must not fail those that merely shared its batch.
      if (batch.length > 1 && !isOutage(error))
        for (const waiting of batch) await this.commit(orgId, [waiting]);
      else for (const { reject } of batch) reject(error);
      return;
    }
    this.emit('appended', orgId);
  }
}
