import { Stack } from '@mantine/core';
import { Empty } from '../../../../ui/states.js';
import type { Subject } from '../use-skill.js';
import { HoldoutPanel } from './holdout-panel.js';

export function RolloutTab({ subject }: { subject: Subject }) {
  return (
    <Stack gap="xl">
      <Empty title={`No version of ${subject.key} has been rolled out`}>
        A rollout gives a new version to a share of people first, and takes it back if it does worse.
      </Empty>
      <HoldoutPanel subject={subject} />
    </Stack>
  );
}
