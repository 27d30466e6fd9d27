import { MAX_ROLLOUT_STEPS } from '#libs/shared/contracts';
import { integerOf, listOf, type Rule } from '#libs/infra/platform';

const PERCENTAGES = listOf(integerOf({ min: 1, max: 100 }), { min: 1, max: MAX_ROLLOUT_STEPS });

export const ROLLOUT_STEPS: Rule<number[]> = {
  test: (value): value is number[] =>
    PERCENTAGES.test(value) &&
    value[0] !== 100 &&
    value.every((percent, at) => percent > (value[at - 1] ?? 0)),
  schema: PERCENTAGES.schema,
  expects: `a list of 1 to ${MAX_ROLLOUT_STEPS} rising whole percentages that starts below 100, such as [10, 25, 50]`,
};
