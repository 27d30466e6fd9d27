import { Box, Text } from '@mantine/core';
import { allPages } from '#libs/client';
import type { Policy, PolicyEffect } from '#libs/contracts';
import { useRead } from '../../api/reads.js';
import { DataTable } from '../../ui/data-table.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { counted, formatNumber } from '../../ui/format.js';
import { Loaded } from '../../ui/states.js';
import { Visible } from '../../ui/text.js';
import { Notice, ScopeTag, Tag } from '../../ui/tones.js';
import type { Draft } from './use-settings.js';

const MOST_SHOWN = 200;

function Effects({ effects }: { effects: PolicyEffect[] }) {
  const blocked = effects.filter(({ effect }) => effect === 'block');
  const held = effects.filter(({ effect }) => effect === 'hold');
  return (
    <>
      <Notice
        tone="warn"
        title={`Of the served skills, ${formatNumber(blocked.length)} would be blocked and ${formatNumber(held.length)} held.`}
      >
        That is if they were submitted now. Only a blocking rule reaches back: what it blocks is withdrawn
        from agents, and does not return by itself when the policy is relaxed.
      </Notice>
      <Box mah="45dvh" role="group" aria-label="Skills" tabIndex={0} style={{ overflowY: 'auto' }}>
        <DataTable
          label="Dry run"
          rows={[...blocked, ...held].slice(0, MOST_SHOWN)}
          keyOf={({ scope, key }) => `${scope}/${key}`}
          columns={[
            {
              header: 'Skill',
              cell: ({ key, version, scope }) => (
                <>
                  <Visible text={key} /> v{version} <ScopeTag scope={scope} />
                </>
              ),
            },
            {
              header: 'Would be',
              cell: ({ effect }) =>
                effect === 'block' ? <Tag tone="bad">blocked</Tag> : <Tag tone="warn">held</Tag>,
            },
            { header: 'Because', cell: ({ reasons }) => <Visible text={reasons.join(', ')} /> },
          ]}
        />
      </Box>
      {effects.length > MOST_SHOWN && (
        <Text size="sm" c="dimmed">
          And {counted(effects.length - MOST_SHOWN, 'other')}.
        </Text>
      )}
    </>
  );
}

/** The dry run of the draft. It must have been seen before the policy can be saved. */
export function PolicyDialog({ draft, onClose }: { draft: Draft<Policy>; onClose: () => void }) {
  const query = useRead(['policy dry run', draft.values], (org, options) =>
    allPages((page) => org.dryRunPolicy(draft.values, page, options)),
  );
  return (
    <FormDialog
      title="What this policy would do"
      verb="Save policy"
      size="xl"
      done="The policy is saved."
      danger={query.data?.items.some(({ effect }) => effect === 'block')}
      disabled={!query.data}
      submit={draft.save}
      onClose={onClose}
    >
      <Loaded query={query} empty={<Notice tone="good">No served skill would be held or blocked.</Notice>}>
        {({ items }) => <Effects effects={items} />}
      </Loaded>
    </FormDialog>
  );
}
