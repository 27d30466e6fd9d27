import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { groupBy, type DomainEvent } from '#libs/shared/kernel';
import { BatchedReads, Database } from '#libs/infra/platform';
import { erased, replayOf, streamName, upcast, type Aggregate, type AnyAggregate } from './aggregate.js';
import type { EventRow } from './tables.js';

const READ_STREAM = { name: 'read_stream_page', text: 'SELECT * FROM read_stream_page($1, $2, $3, $4)' };
const READ_STREAMS = {
  name: 'read_stream_pages',
  text: 'SELECT item, (event).* FROM read_stream_pages($1, $2, $3, $4)',
};
const STREAMS_PER_QUERY = 100;
/** Other requests get their turn between the pages of a long stream. */
const PAGE_SIZE = 1000;
const CACHE_BYTES = 32 << 20;
/** A state keeps no more than its events held. */
const BYTES_PER_EVENT = 600;

export interface Folded<State> {
  state: State;
  version: number;
  hash: string;
}

interface Page {
  name: string;
  from: number;
}

/** Gives a stream's state from the log itself, which never lags. */
@Injectable()
export class Streams {
  private readonly cache = new LRUCache<string, Folded<unknown>>({
    maxSize: CACHE_BYTES,
    // A stream too long for the cache is still kept; reading it whole for each command would cost more.
    sizeCalculation: ({ version }) => Math.min(version * BYTES_PER_EVENT, CACHE_BYTES / 2),
  });

  private readonly pages = new BatchedReads<Page, EventRow[]>({
    idOf: ({ name, from }) => `${from} ${name}`,
    maxKeys: STREAMS_PER_QUERY,
    read: (orgId, pages) => this.readPages(orgId, pages),
  });

  constructor(private readonly database: Database) {}

  async load<State, Command, Event extends DomainEvent>(
    orgId: string,
    aggregate: Aggregate<State, Command, Event>,
    id: string,
    asOfPosition?: number,
  ): Promise<Folded<State>> {
    const name = streamName(aggregate, id);
    const empty = { state: aggregate.initial, version: 0, hash: '' };
    const foldFrom = (start: Folded<unknown>) =>
      this.fold(orgId, erased(aggregate), name, start, asOfPosition);
    if (asOfPosition !== undefined) return (await foldFrom(empty)) as Folded<State>;

    const cacheKey = `${orgId}/${name}`;
    const folded = await foldFrom(this.cache.get(cacheKey) ?? empty);
    if (folded.version > 0) this.cache.set(cacheKey, folded);
    return folded as Folded<State>;
  }

  private async readPages(orgId: string, pages: Page[]): Promise<EventRow[][]> {
    const [names, starts] = [pages.map(({ name }) => name), pages.map(({ from }) => from)];
    if (pages.length === 1)
      return [await this.database.call<EventRow>(READ_STREAM, [orgId, names[0], starts[0], PAGE_SIZE])];
    const rows = await this.database.call<EventRow & { item: number }>(READ_STREAMS, [
      orgId,
      names,
      starts,
      PAGE_SIZE,
    ]);
    const byItem = groupBy(rows, ({ item }) => item);
    return pages.map((_, index) => byItem.get(index + 1) ?? []);
  }

  private async fold(
    orgId: string,
    aggregate: AnyAggregate,
    name: string,
    start: Folded<unknown>,
    lastPosition = Infinity,
  ): Promise<Folded<unknown>> {
    const evolve = replayOf(aggregate);
    let { state, version, hash } = start;
    for (;;) {
      const rows = [...(await this.pages.load(orgId, { name, from: version || 1 }))];
      const isLastPage = rows.length < PAGE_SIZE;
      // The hash shows that the state so far belongs to this log, and not to one from before a restore.
      if (version > 0 && rows.shift()?.hash !== hash) {
        [state, version, hash] = [aggregate.initial, 0, ''];
        continue;
      }
      for (const row of rows) {
        if (row.position > lastPosition) return { state, version, hash };
        const { event, actor, at } = upcast(aggregate, row);
        [state, version, hash] = [evolve(state, event, { actor, at }), row.stream_version, row.hash];
      }
      if (isLastPage) return { state, version, hash };
    }
  }
}
