import { Group } from '@mantine/core';
import { useNavigate } from 'react-router';
import { allPages } from '#libs/shared/client';
import type { AutomationStatus } from '#libs/shared/contracts';
import { automationPath } from '../../api/paths.js';
import { useCan } from '../../api/session.js';
import { DataTable, type Columns } from '../../ui/data-table.js';
import { DialogButton } from '../../ui/dialog-button.js';
import { Page } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Mono, Muted, RowLink, Time } from '../../ui/text.js';
import { Tag } from '../../ui/tones.js';
import { AutomationDialog } from './automation-dialog.js';
import { useLiveRead } from '../../api/live-read.js';
import { failingFirst, isActive } from './execution-status.js';
import { ExecutionTag } from './execution-tag.js';
import { scheduleInWords } from '../../automation/schedule-words.js';

const COLUMNS: Columns<AutomationStatus> = {
  Automation: ({ id, name }) => <RowLink to={automationPath(id)} text={name} />,
  Schedule: scheduleInWords,
  Profile: ({ profileId }) => <Mono text={profileId} />,
  'Next run': ({ nextRunAt }) => (nextRunAt ? <Time at={nextRunAt} /> : <Tag>disabled</Tag>),
  'Last run': ({ lastRun }) => (
    <Group gap="xs" wrap="nowrap">
      {lastRun && <ExecutionTag status={lastRun.status} />}
      <Muted>{lastRun ? <Time at={lastRun.scheduledFor} /> : 'Never'}</Muted>
    </Group>
  ),
};

function NewAutomation() {
  const navigate = useNavigate();
  const open = ({ id }: { id: string }) => void navigate(automationPath(id));
  return (
    <DialogButton variant="filled" dialog={<AutomationDialog onSaved={open} />}>
      New automation
    </DialogButton>
  );
}

export function Component() {
  const mayManage = useCan('org.admin');
  const automations = useLiveRead(
    ['automations', 'failing first'],
    async (org, options) =>
      failingFirst((await allPages((page) => org.automations.list(page, options))).items),
    (items) => items.some(({ lastRun }) => isActive(lastRun?.status)),
  );
  return (
    <Page
      title="Automations"
      description="Prompts that go to a profile's agent, and evals of skills, on a schedule. Failing ones come first."
      actions={mayManage && <NewAutomation />}
    >
      <Loaded
        query={automations}
        empty={
          <Empty title="No automations yet">An owner makes one here, or by activating a blueprint.</Empty>
        }
      >
        {(items) => <DataTable label="Automations" rows={items} keyOf={({ id }) => id} columns={COLUMNS} />}
      </Loaded>
    </Page>
  );
}
