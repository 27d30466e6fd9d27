import { sql } from 'kysely';
import type { DomainEvent, Stamp } from '#libs/shared/kernel';
import { erased, streamName, type Aggregate } from './aggregate.js';
import type { Proposal, ReadStream, SideWrite } from './append/proposal.js';
import type { Blob } from './blobs.js';
import { entriesSince, type CatalogKind } from './catalog.js';
import type { Streams } from './streams.js';

/** Another write has come between a command's reading and its commit. */
export class ConcurrencyConflict extends Error {}

export interface Decision<State, Event> {
  before: State;
  /** Its times are provisional: the real ones are stamped when the events are appended. */
  after: State;
  events: Event[];
}

/** What one command reads and decides, over any number of an org's streams. Nothing is written until it returns. */
export class Changes {
  readonly proposal: Proposal;
  private readonly loaded = new Map<string, { found: ReadStream; state: unknown }>();

  constructor(
    private readonly streams: Streams,
    readonly orgId: string,
    private readonly stamp: Stamp,
  ) {
    this.proposal = { actor: stamp.actor, streams: [], events: [], holds: [], released: [] };
  }

  /** If the stream changes before this command commits, the command runs again. */
  async read<State, Command, Event extends DomainEvent>(
    aggregate: Aggregate<State, Command, Event>,
    id: string,
  ): Promise<State> {
    return (await this.load(aggregate, id)).state as State;
  }

  async decide<State, Command, Event extends DomainEvent>(
    aggregate: Aggregate<State, Command, Event>,
    id: string,
    command: NoInfer<Command>,
  ): Promise<Decision<State, Event>> {
    const stream = await this.load(aggregate, id);
    const before = stream.state as State;
    const events = aggregate.decide(command, before);
    const after = events.reduce((state, event) => aggregate.evolve(state, event, this.stamp), before);
    stream.state = after;
    this.proposal.events.push(...events.map((event) => ({ stream: stream.found, event })));
    return { before, after, events };
  }

  /** Stores blobs for as long as `holder` is not released. */
  hold(holder: string, blobs: Blob[]): void {
    for (const blob of blobs) this.proposal.holds.push({ holder, blob });
  }

  release(holder: string): void {
    this.proposal.released.push({ holder });
  }

  /** Ends the hold of `holder` on these blobs alone, unless this command renews it. */
  releaseSome(holder: string, digests: string[]): void {
    this.proposal.released.push(...digests.map((digest) => ({ holder, digest })));
  }

  /**
   * For a decision that rests on every stream of these kinds, as they were at `position`: the command decides
   * again if any has been started or changed since. It then shares no batch.
   */
  restOnAll(kinds: readonly { kind: string }[], position: number): void {
    this.alongside(async (tx) => {
      const { rows } = await sql`SELECT FROM events
        WHERE org_id = ${this.orgId} AND position > ${position}
          AND split_part(stream, '/', 1) = ANY (${kinds.map(({ kind }) => kind)})
          AND stream <> ALL (${this.proposal.events.map(({ stream }) => stream.name)})
        LIMIT 1`.execute(tx);
      if (rows.length > 0) throw new ConcurrencyConflict();
    });
  }

  /**
   * For a decision that rests on there being no such entry, as at `position`. Unlike `restOnAll`, it lets the kind's
   * other streams move, so it ends however busy they are. It then shares no batch.
   */
  restOnNone<Entry>(kind: CatalogKind<Entry>, position: number, isSuch: (entry: Entry) => boolean): void {
    this.alongside(async (tx) => {
      const changed = await entriesSince(tx, this.orgId, kind, position);
      if (changed.some(({ entry }) => entry !== null && isSuch(entry))) throw new ConcurrencyConflict();
    });
  }

  /**
   * Runs `work` once the events are appended, in their transaction, so an error in it undoes them too. The
   * org's log is locked meanwhile: keep it short, and await nothing but `tx`.
   */
  alongside(work: SideWrite): void {
    (this.proposal.alongside ??= []).push(work);
  }

  private async load<State, Command, Event extends DomainEvent>(
    aggregate: Aggregate<State, Command, Event>,
    id: string,
  ) {
    const name = streamName(aggregate, id);
    const known = this.loaded.get(name);
    if (known) return known;
    const { state, version } = await this.streams.load(this.orgId, aggregate, id);
    const stream = this.loaded.get(name) ?? {
      found: { aggregate: erased(aggregate), name, version, state },
      state,
    };
    if (!this.loaded.has(name)) this.proposal.streams.push(stream.found);
    this.loaded.set(name, stream);
    return stream;
  }
}
