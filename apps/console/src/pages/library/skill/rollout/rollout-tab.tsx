import { Stack } from '@mantine/core';
import { Empty, Loaded } from '../../../../ui/states.js';
import type { Subject } from '../use-skill.js';
import { HoldoutPanel } from './holdout-panel.js';
import { Report } from './rollout-report.js';
import { useRollout } from './use-rollout.js';

const REFRESH_MS = 10_000;

const NONE = (
  <Empty title="No rollout yet">
    A rollout gives a new version to a share of people first, and takes it back if it does worse. To start
    one, choose In steps when you save an edit or approve a version.
  </Empty>
);

export function RolloutTab({ subject }: { subject: Subject }) {
  return (
    <Stack gap="xl">
      <Loaded query={useRollout(subject, REFRESH_MS)}>
        {(report) => (report ? <Report subject={subject} report={report} /> : NONE)}
      </Loaded>
      <HoldoutPanel subject={subject} />
    </Stack>
  );
}
