import { LRUCache } from 'lru-cache';
import { Refusal, sha256 } from '#libs/shared/kernel';
import type { Clock } from '#libs/infra/platform';
import type { SharedCounts } from './shared-counts.js';

const MINUTE_MS = 60_000;
const REMEMBERED = 50_000;

/** Gives 0 and the window's end if an attempt was left, else 1 and its end. */
const TAKE = `
  local now, length, limit = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
  local ends = tonumber(redis.call('HGET', KEYS[1], 'ends')) or 0
  if ends <= now then
    ends = now + length
    redis.call('HSET', KEYS[1], 'ends', ends, 'used', 0)
    redis.call('PEXPIRE', KEYS[1], length)
  end
  if tonumber(redis.call('HGET', KEYS[1], 'used')) >= limit then return {1, ends} end
  redis.call('HINCRBY', KEYS[1], 'used', 1)
  return {0, ends}`;

const GIVE_BACK = `
  if redis.call('HGET', KEYS[1], 'ends') == ARGV[1] then redis.call('HINCRBY', KEYS[1], 'used', -1) end
  return {}`;

/** Allows each subject so many attempts in a window, over all nodes. Each also counts for itself, for when Redis is down. */
export class AttemptLimiter {
  private readonly windows = new LRUCache<string, { used: number; endsAt: number }>({ max: REMEMBERED });

  constructor(
    private readonly clock: Clock,
    private readonly counts: SharedCounts,
    private readonly limit: number,
    /** Ends the sentence "There were too many …". */
    private readonly what: string,
    private readonly windowMs = 10 * MINUTE_MS,
  ) {}

  /** Uses one up, or throws if none is left. What it returns gives the attempt back. */
  async take(subject: string, limit = this.limit): Promise<() => Promise<void>> {
    const now = this.clock.now().getTime();
    const known = this.windows.get(subject);
    const window = known && known.endsAt > now ? known : { used: 0, endsAt: now + this.windowMs };
    if (window.used >= limit) throw this.tooMany(window.endsAt - now);
    window.used++;
    this.windows.set(subject, window);

    const keys = [`attempts:${sha256(`${this.what} ${subject}`)}`];
    const [isRefused, endsAt = 0] = (await this.counts.run(TAKE, keys, [now, this.windowMs, limit])) ?? [];
    if (isRefused) {
      window.used--;
      throw this.tooMany(endsAt - now);
    }
    return async () => {
      window.used--;
      await this.counts.run(GIVE_BACK, keys, [endsAt]);
    };
  }

  private tooMany(leftMs: number): Refusal {
    return new Refusal(
      'rate_limited',
      `There were too many ${this.what}. Try again in ${Math.ceil(leftMs / MINUTE_MS)} min.`,
      { retryAfter: Math.ceil(leftMs / 1000) },
    );
  }
}
