import { Drawer, Stack, Text } from '@mantine/core';
import type { AutomationRun } from '#libs/shared/contracts';
import { counted, formatDuration, formatNumber } from '../../ui/format.js';
import { Snippet } from '../../ui/snippet.js';
import { Loaded } from '../../ui/states.js';
import { Facts, Mono, monoList, Time } from '../../ui/text.js';
import { useLiveRead } from '../../api/live-read.js';
import { isActive, triggerInWords } from './execution-status.js';
import { ExecutionTag } from './execution-tag.js';

function ExecutionText({ label, text }: { label: string; text: string | null }) {
  if (!text) return null;
  return (
    <Stack gap={4}>
      <Text size="sm" fw={600}>
        {label}
      </Text>
      <Snippet text={text} label={label.toLowerCase()} />
    </Stack>
  );
}

function ExecutionFacts({ execution, zone }: { execution: AutomationRun; zone: string }) {
  const timeOf = (ms: number | null) =>
    ms !== null && <Time at={new Date(ms).toISOString()} exact zone={zone} />;
  const { model, tools, skills, tokens } = execution.usage;
  return (
    <Facts
      facts={{
        Status: <ExecutionTag status={execution.status} />,
        Trigger: triggerInWords(execution),
        'Scheduled for': <Time at={execution.scheduledFor} exact zone={zone} />,
        Started: timeOf(execution.startedAtMs),
        Ended: timeOf(execution.completedAtMs),
        Duration: execution.durationMs !== null && formatDuration(execution.durationMs),
        Missed:
          execution.missedSlots > 0 &&
          `${counted(execution.missedSlots, 'earlier slot')}, while no worker ran`,
        Announced: execution.suppressed && 'No, as its monitor saw nothing new',
        Runner: execution.runner,
        Model: model !== undefined && <Mono text={model} />,
        Skills: monoList(skills?.map(({ key }) => key)),
        Tools: monoList(tools),
        Tokens: tokens !== undefined && formatNumber(tokens),
        Id: <Mono text={execution.id} />,
      }}
    />
  );
}

function ExecutionDetail({ executionId, zone }: { executionId: string; zone: string }) {
  const query = useLiveRead(
    ['automation run', executionId],
    (org, options) => org.automations.run(executionId, options),
    ({ status }) => isActive(status),
  );
  return (
    <Loaded query={query}>
      {(execution) => (
        <Stack>
          <ExecutionFacts execution={execution} zone={zone} />
          <ExecutionText label="Error" text={execution.error} />
          <ExecutionText label="Output" text={execution.output} />
        </Stack>
      )}
    </Loaded>
  );
}

/** Closed while `executionId` is empty. */
export function ExecutionDrawer({
  executionId,
  zone,
  onClose,
}: {
  executionId: string;
  zone: string;
  onClose: () => void;
}) {
  return (
    <Drawer opened={executionId !== ''} onClose={onClose} position="right" size="lg" title="Run">
      {executionId && <ExecutionDetail executionId={executionId} zone={zone} />}
    </Drawer>
  );
}
