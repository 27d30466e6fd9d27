import { Group, NativeSelect, TextInput } from '@mantine/core';
import {
  DEFAULT_ROLLOUT_HOURS,
  DEFAULT_ROLLOUT_STEPS,
  MAX_ROLLOUT_HOURS,
  parseHours,
  parseSteps,
  STEPS_RULE,
  type RolloutRequest,
} from '#libs/shared/contracts';
import { useFields } from '../ui/form.js';
import { formatNumber } from '../ui/format.js';
import { Hint } from '../ui/text.js';

/** What the user says about rolling a version out. `wish` goes into the request, once it `isValid`. */
export function useRolloutChoice() {
  const { values, bind } = useFields({
    way: 'default',
    steps: DEFAULT_ROLLOUT_STEPS.join(', '),
    minHours: String(DEFAULT_ROLLOUT_HOURS),
  });
  const plan = { steps: parseSteps(values.steps), minHours: parseHours(values.minHours) };
  const isInSteps = values.way === 'steps';
  const wish: RolloutRequest | false | undefined = isInSteps
    ? plan
    : values.way === 'all'
      ? false
      : undefined;
  return { bind, wish, isValid: !isInSteps || (!!plan.steps && plan.minHours !== undefined) };
}

interface Props {
  choice: ReturnType<typeof useRolloutChoice>;
  /** What decides if the user does not. */
  byDefault: string;
}

export function RolloutFields({ choice: { bind, wish }, byDefault }: Props) {
  const ways = [
    { value: 'default', label: byDefault },
    { value: 'steps', label: 'In steps' },
    { value: 'all', label: 'To everyone at once' },
  ];
  return (
    <div>
      <Group gap="sm" align="flex-start" maw="44rem">
        <NativeSelect label="Roll out" flex="0 1 16rem" data={ways} {...bind('way')} />
        {wish && (
          <Group gap="sm" align="flex-start" flex="1 1 18rem" grow>
            <TextInput
              label="Steps, in percent"
              autoComplete="off"
              error={!wish.steps && STEPS_RULE}
              {...bind('steps')}
            />
            <TextInput
              label="Least hours in a step"
              inputMode="decimal"
              autoComplete="off"
              error={
                wish.minHours === undefined && `Give a number from 0 to ${formatNumber(MAX_ROLLOUT_HOURS)}.`
              }
              {...bind('minHours')}
            />
          </Group>
        )}
      </Group>
      {wish && (
        <Hint mt={6}>
          The share grows while this version does no worse, and a clearly worse one is rolled back by itself.
        </Hint>
      )}
    </div>
  );
}
