import { Text } from '@mantine/core';
import type { Key } from '#libs/contracts';
import { useOrg } from '../../api/org.js';
import { usePages } from '../../api/reads.js';
import { useSession } from '../../api/session.js';
import { DataTable } from '../../ui/data-table.js';
import { DialogButton } from '../../ui/dialog-button.js';
import { ConfirmButton } from '../../ui/form-dialog.js';
import { Section } from '../../ui/page.js';
import { Empty, Loaded, MoreButton } from '../../ui/states.js';
import { Mono, Time, Visible } from '../../ui/text.js';
import { Tag } from '../../ui/tones.js';
import { Binding, Expiry } from './access-fields.js';
import { KeyDialog } from './key-dialog.js';

function Holder({ of: { id, name, agentId } }: { of: Key }) {
  const { actor } = useSession();
  return (
    <>
      <Text span size="sm" fw={500} title={id} style={{ overflowWrap: 'anywhere' }}>
        <Visible text={name} />
      </Text>{' '}
      {id === actor && <Tag tone="info">you</Tag>}
      {agentId && (
        <Text size="xs" c="dimmed">
          agent <Mono text={agentId} />
        </Text>
      )}
    </>
  );
}

function Revoke({ of: { id, name } }: { of: Key }) {
  const org = useOrg();
  const { actor } = useSession();
  return (
    <ConfirmButton
      title="Revoke this key?"
      verb="Revoke"
      danger
      done="The key is revoked."
      button={{ 'aria-label': `Revoke ${name}` }}
      submit={() => org.revokeKey(id)}
    >
      <Mono text={name} /> stops working at once, and cannot be brought back.
      {id === actor && ' You signed in with it, so you will be signed out.'}
    </ConfirmButton>
  );
}

export function Component() {
  const query = usePages(['keys'], (org, page, options) => org.listKeys(page, options));
  return (
    <Section
      title="Keys"
      description="Agents, scripts and the CLI call the library with a key."
      actions={<DialogButton dialog={(onClose) => <KeyDialog onClose={onClose} />}>New key</DialogButton>}
    >
      <Loaded query={query} empty={<Empty title="No keys">Make one for each agent or script.</Empty>}>
        {(keys) => (
          <DataTable
            label="Keys"
            rows={keys}
            keyOf={({ id }) => id}
            columns={[
              { header: 'Name', cell: (key) => <Holder of={key} /> },
              {
                header: 'Role',
                cell: ({ role, permissions }) => role ?? <Mono text={permissions.join(', ')} />,
              },
              {
                header: 'Scope',
                cell: ({ project, profile }) => <Binding project={project} profile={profile} />,
              },
              { header: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
              { header: 'Expires', cell: ({ expiresAt }) => <Expiry at={expiresAt} /> },
              { header: 'Actions', kind: 'actions', cell: (key) => <Revoke of={key} /> },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </Section>
  );
}
