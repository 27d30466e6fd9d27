import type { RolloutRequest } from '#libs/shared/contracts';
import type { InputOf } from '../commands/action.js';
import { UsageError } from '../failure.js';

/** What the options ask of a request's `rollout`. Undefined leaves it to the policy. */
export function rolloutWishOf({
  rollout,
  minHours,
}: Partial<Pick<InputOf<'skill install'>, 'rollout' | 'minHours'>>): RolloutRequest | false | undefined {
  if (minHours === undefined) return rollout && { steps: rollout };
  if (rollout === false)
    throw new UsageError('--min-hours is for a rollout, so it cannot go with --no-rollout.');
  return { steps: rollout, minHours };
}
