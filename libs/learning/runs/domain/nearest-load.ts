import type { Run } from '#libs/shared/contracts';
import { TOLERANCE_MS } from './reporter-clock.js';

/** A load that is older than this belongs to another task. */
export const JUST_LOADED_MS = 3_600_000;

/** Epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

export function spanOf({ finishedAt, durationMs }: Run, now: number): Span {
  const to = finishedAt ? Math.min(Date.parse(finishedAt), now) : now;
  return { from: to - (durationMs ?? 0), to };
}

/** When a run's loads may have been recorded. A reporter's clock may be a little behind without being corrected. */
export const reachOf = ({ from, to }: Span): Span => ({ from: from - JUST_LOADED_MS, to: to + TOLERANCE_MS });

/**
 * The load that a run followed, among loads given newest first: its last, or else the nearest. Where others share the
 * loads' key and agent, `isOwn` tells which of them the run's subject would have been given.
 */
export function loadOfRun<Load extends { firstAt: Date; lastAt: Date }>(
  loads: readonly Load[],
  run: Span,
  isOwn?: (load: Load) => boolean,
): Load | undefined {
  const gapTo = ({ from, to }: Span, { firstAt, lastAt }: Load) => Math.max(0, from - +lastAt, +firstAt - to);
  const near = loads.filter((load) => gapTo(reachOf(run), load) === 0);
  const during = near.filter((load) => gapTo(run, load) === 0);
  // A run that gives no duration has begun at some earlier time, so a later load is likelier to be the next run's.
  const isLater = ({ firstAt }: Load) => Number(run.from === run.to && +firstAt > run.to);
  const likely =
    during.length > 0
      ? during
      : near.sort((left, right) => isLater(left) - isLater(right) || gapTo(run, left) - gapTo(run, right));
  return (isOwn && likely.find(isOwn)) ?? likely[0];
}
