import { HOLDOUT_SETTLES_AFTER_DAYS } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import type { RunSums } from '#libs/formats/statistics';

/** Whether a run's prompt was about the skill. */
export type Fit = 'yes' | 'no' | 'no_prompt';

/** The sums of one person's runs of one fit. */
export interface PersonTotal extends RunSums {
  subject: string;
  heldOut: boolean;
  fit: Fit;
  /** How many of the runs loaded the skill. */
  loaded: number;
}

/** A run is noted before it is stored, and must not settle in between. */
const LEAST_WAIT_MS = 3_600_000;

export const settlesAt = (finishedAt: number, now: number): number =>
  Math.max(finishedAt + HOLDOUT_SETTLES_AFTER_DAYS * DAY_MS, now + LEAST_WAIT_MS);
