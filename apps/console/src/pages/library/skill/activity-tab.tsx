import { Stack, Text } from '@mantine/core';
import { usePages } from '../../../api/reads.js';
import { DataTable } from '../../../ui/data-table.js';
import { Empty, Loaded, MoreButton } from '../../../ui/states.js';
import { Time, Visible } from '../../../ui/text.js';
import { ScopeTag } from '../../../ui/tones.js';
import type { Subject } from './use-skill.js';

export function ActivityTab({ subject: { key } }: { subject: Subject }) {
  const activity = usePages(['skill activity', key], (org, page, options) =>
    org.listActivity({ ...page, subject: key }, options),
  );
  return (
    <Stack>
      <Loaded
        query={activity}
        empty={<Empty title="No activity yet">Every change to this skill shows here.</Empty>}
      >
        {(entries) => (
          <DataTable
            label="Activity"
            rows={entries}
            keyOf={({ position }) => position}
            columns={[
              {
                header: 'What',
                cell: ({ summary, scope, reason }) => (
                  <>
                    <Visible text={summary} /> <ScopeTag scope={scope} />
                    {reason && (
                      <Text size="sm" c="dimmed">
                        <Visible text={reason} />
                      </Text>
                    )}
                  </>
                ),
              },
              { header: 'Who', cell: ({ actorName }) => <Visible text={actorName} /> },
              { header: 'When', cell: ({ at }) => <Time at={at} /> },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={activity} />
    </Stack>
  );
}
