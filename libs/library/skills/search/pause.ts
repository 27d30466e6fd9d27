import { backoffMs } from '#libs/shared/backoff';
import type { Clock } from '#libs/infra/platform';

const BACKOFF = { firstMs: 30_000, longestMs: 600_000 };

/** Keeps calls from a provider that has failed, for twice as long each time. */
export class Pause {
  /** Those in a row. */
  private failures = 0;
  private until = 0;

  constructor(private readonly clock: Clock) {}

  get isOn(): boolean {
    return this.clock.now().getTime() < this.until;
  }

  get endsAt(): Date {
    return new Date(this.until);
  }

  /** Calls that were under way together count as one failure. */
  start(): void {
    if (!this.isOn) this.until = this.clock.now().getTime() + backoffMs(BACKOFF, this.failures++);
  }

  end(): void {
    this.failures = this.until = 0;
  }
}
