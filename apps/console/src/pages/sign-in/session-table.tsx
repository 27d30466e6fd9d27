import { Group } from '@mantine/core';
import type { SessionRecord } from '#libs/shared/contracts';
import { ifGone } from '../../api/errors.js';
import { Actor } from '../../ui/actor.js';
import { DataTable } from '../../ui/data-table.js';
import { ConfirmButton } from '../../ui/form-dialog.js';
import { Hint, Time, Visible } from '../../ui/text.js';
import { Tag } from '../../ui/tones.js';

interface Props {
  sessions: SessionRecord[];
  showsActor?: boolean;
  revoke: (id: string) => Promise<unknown>;
}

const placeOf = ({ kind, client }: SessionRecord) =>
  ({ browser: client, cli: `CLI on ${client}`, mcp: `MCP client ${client}` })[kind];

/** A session that is gone  has ended as was asked, perhaps by an earlier try whose response was lost. */
const unlessEnded = ifGone(null);

export function SessionTable({ sessions, showsActor = false, revoke }: Props) {
  return (
    <DataTable
      label="Sessions"
      rows={sessions}
      keyOf={({ id }) => id}
      columns={{
        Who: showsActor && (({ actor }) => <Actor id={actor} />),
        Where: (session) => (
          <Group gap="xs">
            <div style={{ overflowWrap: 'anywhere' }}>
              <Visible text={placeOf(session)} />
              {session.resource && (
                <Hint size="xs">
                  <Visible text={session.resource} />
                </Hint>
              )}
            </div>
            {session.current && <Tag tone="info">this one</Tag>}
          </Group>
        ),
        Began: ({ createdAt }) => <Time at={createdAt} />,
        'Last used': ({ lastUsedAt }) => <Time at={lastUsedAt} />,
      }}
      actions={(session) =>
        !session.current && (
          <ConfirmButton
            title="Revoke this session?"
            verb="Revoke"
            danger
            done="The session has ended."
            button={{ 'aria-label': `Revoke ${placeOf(session)}` }}
            submit={() => revoke(session.id).catch(unlessEnded)}
          >
            <Visible text={placeOf(session)} /> is signed out at once.
          </ConfirmButton>
        )
      }
    />
  );
}
