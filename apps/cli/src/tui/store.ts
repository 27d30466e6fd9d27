import type { Event, Request, State } from './state.js';
import { update } from './update.js';

/** Holds the state outside React, so that keys which arrive together each see the one before. */
export class Store {
  private readonly listeners = new Set<() => void>();

  constructor(
    public state: State,
    private readonly send: (request: Request) => Promise<Event>,
  ) {}

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly dispatch = (event: Event): void => {
    const before = this.state;
    if (before.isDone) return;
    this.state = update(before, event);
    const { pending } = this.state;
    if (pending && pending !== before.pending) void this.send(pending).then(this.dispatch);
    for (const listener of this.listeners) listener();
  };
}
