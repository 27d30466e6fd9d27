const HOUR_MS = 3600_000;
const LONGEST_WAIT_FOR_QUIET_MS = 24 * HOUR_MS;

/** When the background run after the one at `lastRunAt` falls due. Times are epoch milliseconds. */
export const dueAfter = (lastRunAt: number, intervalHours: number): number =>
  lastRunAt + intervalHours * HOUR_MS;

/** A run that is due waits until the agents have been quiet, but not for ever. */
export function startOf(dueAt: number, agentsActiveAt: number, minIdleHours: number): number {
  const quietAt = agentsActiveAt + minIdleHours * HOUR_MS;
  return Math.max(dueAt, Math.min(quietAt, dueAt + LONGEST_WAIT_FOR_QUIET_MS));
}
