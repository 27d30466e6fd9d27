import { setImmediate } from 'node:timers';
import { getOrInsert } from '#libs/shared/kernel';

/** While the event loop has other things to do, work that can wait rests so many times as long as it ran. */
const REST_FACTOR = 3;
const LONGEST_REST_MS = 100;
/** A turn of the loop that was quicker than this accepted no connection and read no request. */
const EMPTY_TURN_MS = 0.04;

/**
 * Hands out the event loop's spare time. Node accepts one connection in each turn of the loop, so long turns keep
 * every new client waiting, however small its request. Work that can wait therefore gets one step in a turn, and
 * a quarter of the time while anything else wants the loop. It gets all of the time when nothing does.
 */
class SpareTurns {
  /** In the order in which they are served next. */
  private readonly lines = new Map<string, Set<() => void>>();
  private isRunning = false;
  private restsUntil = 0;
  private leftAt = 0;
  private grantedAt: number | undefined;

  next(key: string): Promise<void> {
    return new Promise((resolve) => {
      getOrInsert(this.lines, key, () => new Set()).add(resolve);
      if (!this.isRunning) this.schedule();
    });
  }

  /** Promises settle between the two callbacks, so the second one sees how long the granted step took. */
  private schedule(): void {
    this.isRunning = true;
    setImmediate(this.grant);
    setImmediate(this.settle);
    this.leftAt = performance.now();
  }

  private readonly grant = (): void => {
    const now = performance.now();
    const [first] = this.lines;
    if (!first || (now < this.restsUntil && now - this.leftAt > EMPTY_TURN_MS)) return;
    const [key, line] = first;
    const [start] = line;
    if (start) line.delete(start);
    this.lines.delete(key);
    if (line.size > 0) this.lines.set(key, line);
    this.grantedAt = now;
    start?.();
  };

  private readonly settle = (): void => {
    if (this.grantedAt !== undefined) {
      const now = performance.now();
      this.restsUntil = now + Math.min(REST_FACTOR * (now - this.grantedAt), LONGEST_REST_MS);
      this.grantedAt = undefined;
    }
    if (this.lines.size > 0) this.schedule();
    else this.isRunning = false;
  };
}

const turns = new SpareTurns();

/** Resolves when the next step of work that can wait may run. Keys, such as orgs, take turns. */
export const spareTurn = (key = ''): Promise<void> => turns.next(key);
