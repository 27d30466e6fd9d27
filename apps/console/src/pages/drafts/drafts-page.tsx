import { Group } from '@mantine/core';
import { useState } from 'react';
import type { Draft, SynthesisReport } from '#libs/shared/contracts';
import { draftPath } from '../../api/paths.js';
import { usePages } from '../../api/reads.js';
import { useCan } from '../../api/session.js';
import { PagedTable } from '../../ui/data-table.js';
import { DialogButton } from '../../ui/dialog-button.js';
import { counted } from '../../ui/format.js';
import { Page } from '../../ui/page.js';
import { ScopePicker } from '../../ui/scope-picker.js';
import { Empty } from '../../ui/states.js';
import { Hint, RowLink, Time } from '../../ui/text.js';
import { ScopeTag, StatusTag, Tag } from '../../ui/tones.js';
import { GenerateDialog, PassReport } from './generate.js';

function Name({ draft }: { draft: Draft }) {
  return (
    <>
      <Group gap={6}>
        <RowLink to={draftPath(draft)} text={draft.key} />
        <ScopeTag scope={draft.scope} />
        {draft.edits && (
          <Tag tone="info">
            edits {draft.edits.key} v{draft.edits.version}
          </Tag>
        )}
        {draft.incomplete && <Tag tone="warn">incomplete</Tag>}
      </Group>
      <Hint size="xs" lineClamp={2} maw="36rem" text={draft.description} />
    </>
  );
}

function originOf({ evidence }: Draft): string {
  const runs = evidence.filter(({ runId }) => runId !== null).length;
  return runs > 0 ? counted(runs, 'run') : 'Learned';
}

export function Component() {
  const drafts = usePages(['drafts'], (org, page, options) => org.drafts.list(page, options));
  const [report, setReport] = useState<SynthesisReport>();
  const actions = (
    <>
      <ScopePicker />
      {useCan('ai_skill.set') && (
        <DialogButton variant="filled" dialog={<GenerateDialog onSuccess={setReport} />}>
          Generate drafts
        </DialogButton>
      )}
    </>
  );
  const empty = (
    <Empty title="There are no drafts">
      A draft comes from an agent's shared, successful run at a new task, or from the sources given to Learn.
    </Empty>
  );
  return (
    <Page
      title="Drafts"
      description="Those that most people needed come first. No agent gets a draft until someone publishes it."
      actions={actions}
    >
      {report && <PassReport report={report} onClose={() => setReport(undefined)} />}
      <PagedTable
        label="Drafts"
        query={drafts}
        empty={empty}
        keyOf={({ scope, key }) => `${scope} ${key}`}
        columns={{
          Draft: (draft) => <Name draft={draft} />,
          People: { numeric: ({ people }) => people > 0 && people },
          Evidence: originOf,
          Audit: ({ audit }) => <StatusTag status={audit.verdict} />,
          Updated: ({ updatedAt }) => <Time at={updatedAt} />,
          Expires: ({ expiresAt }) => expiresAt && <Time at={expiresAt} />,
        }}
      />
    </Page>
  );
}
