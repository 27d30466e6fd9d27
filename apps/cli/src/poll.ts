import { setTimeout as sleep } from 'node:timers/promises';

const INTERVAL_MS = 100;

/** Calls `check` until it gives something, or gives undefined when the time is up. */
export async function poll<Result>(
  timeoutMs: number,
  check: () => Promise<Result | undefined>,
  pauseMs = () => INTERVAL_MS,
): Promise<Result | undefined> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const result = await check();
    if (result !== undefined || Date.now() >= deadline) return result;
    await sleep(Math.min(pauseMs(), deadline - Date.now()));
  }
}
