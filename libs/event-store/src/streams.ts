import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { DomainEvent } from '#libs/kernel';
import { Database } from '#libs/platform';
import { erased, streamName, upcast, type Aggregate, type AnyAggregate } from './aggregate.js';
import type { EventRow } from './tables.js';

const READ_STREAM = { name: 'read_stream', text: 'SELECT * FROM read_stream($1, $2, $3)' };
const CACHE_BYTES = 32 << 20;
/** A state keeps no more than its events held. */
const BYTES_PER_EVENT = 600;

export interface Folded<State> {
  state: State;
  version: number;
  hash: string;
}

function fold(aggregate: AnyAggregate, start: Folded<unknown>, rows: EventRow[]): Folded<unknown> {
  return rows.reduce(({ state }: Folded<unknown>, row) => {
    const { event, actor, at } = upcast(aggregate, row);
    return {
      state: aggregate.evolve(state, event, { actor, at }),
      version: row.stream_version,
      hash: row.hash,
    };
  }, start);
}

/** Gives a stream's state from the log itself, which never lags. */
@Injectable()
export class Streams {
  private readonly cache = new LRUCache<string, Folded<unknown>>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ version }) => version * BYTES_PER_EVENT,
  });

  constructor(private readonly database: Database) {}

  async load<State, Command, Event extends DomainEvent>(
    orgId: string,
    aggregate: Aggregate<State, Command, Event>,
    id: string,
    asOfPosition?: number,
  ): Promise<Folded<State>> {
    const name = streamName(aggregate, id);
    const read = (fromVersion: number) =>
      this.database.call<EventRow>(READ_STREAM, [orgId, name, fromVersion]);
    const empty = { state: aggregate.initial, version: 0, hash: '' };
    if (asOfPosition !== undefined) {
      const earlier = (await read(1)).filter(({ position }) => position <= asOfPosition);
      return fold(erased(aggregate), empty, earlier) as Folded<State>;
    }

    const cacheKey = `${orgId}/${name}`;
    const cached = this.cache.get(cacheKey);
    const [overlap, ...newer] = cached ? await read(cached.version) : [];
    // The hash shows that the cached state belongs to this log, and not to one from before a restore.
    const folded =
      cached && overlap?.hash === cached.hash
        ? fold(erased(aggregate), cached, newer)
        : fold(erased(aggregate), empty, await read(1));
    if (folded.version > 0) this.cache.set(cacheKey, folded);
    return folded as Folded<State>;
  }
}
