import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '#libs/shared/backoff';
import { ApiError } from '#libs/shared/client';
import type { Terminal } from '../terminal/terminal.js';

const PAUSE_MS = 2000;
/** A longer `Retry-After` is that of a daily quota, which the operator may raise at any time. */
const LONGEST_PAUSE_MS = 60_000;
const JITTER = 0.5;

export const isOutage = (error: unknown): error is ApiError =>
  error instanceof ApiError && (error.code === 'unreachable' || error.status === 429 || error.status >= 500);

/** Repeats a call until the server responds or the signal ends the wait. An outage is told once. */
export async function throughOutages<Result>(
  call: () => Promise<Result>,
  signal: AbortSignal,
  terminal: Terminal,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      const result = await call();
      if (failures > 0) terminal.note('The server answers again.');
      return result;
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (failures === 0) terminal.error(`${error.message} Trying again until it answers.`);
      const pauseMs = Math.min(Math.max(error.retryAfterMs, PAUSE_MS), LONGEST_PAUSE_MS);
      await sleep(backoffMs({ stepsMs: [pauseMs], jitter: JITTER }, 0, Math.random()), undefined, { signal });
    }
  }
}
