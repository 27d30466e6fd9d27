import { LRUCache } from 'lru-cache';
import { Refusal } from '#libs/kernel';
import type { Clock } from '#libs/platform';
import { MINUTE_MS } from './domain/lifetimes.js';

const WINDOW_MS = 10 * MINUTE_MS;
const REMEMBERED = 50_000;

/** Allows each subject so many attempts in ten minutes. Each process counts for itself. */
export class Attempts {
  private readonly windows = new LRUCache<string, { used: number; endsAt: number }>({ max: REMEMBERED });

  constructor(
    private readonly clock: Clock,
    private readonly limit: number,
    /** Ends the sentence "There were too many …". */
    private readonly what: string,
  ) {}

  /** Uses one up, or throws if none is left. What it returns gives the attempt back. */
  take(subject: string): () => void {
    const now = this.clock.now().getTime();
    const known = this.windows.get(subject);
    const window = known && known.endsAt > now ? known : { used: 0, endsAt: now + WINDOW_MS };
    if (window.used >= this.limit) {
      const left = window.endsAt - now;
      throw new Refusal(
        'rate_limited',
        `There were too many ${this.what}. Try again in ${Math.ceil(left / MINUTE_MS)} min.`,
        { retryAfter: Math.ceil(left / 1000) },
      );
    }
    window.used++;
    this.windows.set(subject, window);
    return () => {
      window.used--;
    };
  }
}
