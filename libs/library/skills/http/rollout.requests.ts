import {
  DEFAULT_ROLLOUT_HOURS,
  DEFAULT_ROLLOUT_STEPS,
  MAX_HOLDOUT_DAYS,
  MAX_HOLDOUT_PERCENT,
  MAX_ROLLOUT_HOURS,
} from '#libs/shared/contracts';
import { Decimal, Field, Integer, OneOf, optional, Text } from '#libs/infra/platform';
import { ROLLOUT_STEPS } from '#libs/tenancy/orgs';

export class RolloutRequest {
  @Field(
    `The shares of people who get the new version, one after the other. Default: ${DEFAULT_ROLLOUT_STEPS.join(', ')}.`,
    ROLLOUT_STEPS,
    optional,
  )
  steps?: number[];

  @Decimal(`How long each step lasts at least. Default: ${DEFAULT_ROLLOUT_HOURS}.`, {
    min: 0,
    max: MAX_ROLLOUT_HOURS,
    ...optional,
  })
  minHours?: number;
}

export class StopRolloutRequest {
  @Integer('The candidate that you mean. It is refused if another is being rolled out.', {
    min: 1,
    ...optional,
  })
  version?: number;

  @Text('Why. It shows in the activity feed.', { max: 2000, ...optional })
  reason?: string;
}

export class PromoteRequest extends StopRolloutRequest {
  @OneOf(
    '`next` takes one step. Default: `all`, which gives everyone the candidate.',
    ['next', 'all'],
    optional,
  )
  step?: 'next' | 'all';
}

export class HoldoutRequest {
  @Integer('The share of people from whom the skill is withheld.', { min: 1, max: MAX_HOLDOUT_PERCENT })
  percent!: number;

  @Decimal('For how long.', { min: 0.001, max: MAX_HOLDOUT_DAYS })
  days!: number;
}
