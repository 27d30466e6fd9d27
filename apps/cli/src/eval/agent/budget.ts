import { setMaxListeners } from 'node:events';
import type { TrialError } from '#libs/shared/contracts';
import type { Limits } from './types.js';

/** The longest that a timer can wait. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const timerMs = (seconds: number): number => Math.min(Math.ceil(seconds * 1000), MAX_TIMER_MS);

/** Why a trial was ended. */
export class TrialFault extends Error {
  constructor(
    readonly code: TrialError,
    message: string,
  ) {
    super(message);
  }
}

/** What one skill's trials may spend together. Its clock starts with the first of them. */
export class Budget {
  private readonly over = new AbortController();
  readonly signal = this.over.signal;
  /** A trial was ended or left out for want of it. */
  hasCutShort = false;
  private tokens = 0;
  private costUsd = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(private readonly limits: Limits) {
    setMaxListeners(0, this.signal);
    const { totalSeconds } = limits;
    this.timer = setTimeout(() => this.end(`${totalSeconds} seconds`, '--max-time'), timerMs(totalSeconds));
  }

  spend(tokens: number, costUsd = 0): void {
    const { limits } = this;
    this.tokens += tokens;
    this.costUsd += costUsd;
    if (this.tokens >= limits.tokens) this.end(`${limits.tokens} tokens`, '--max-tokens');
    if (this.costUsd >= limits.costUsd) this.end(`$${limits.costUsd}`, '--max-cost');
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private end(limit: string, option: string): void {
    const message = `The suite's budget of ${limit} is used up. Run the command again to go on, or raise ${option}.`;
    this.over.abort(new TrialFault('budget_exhausted', message));
  }
}
