import { Modal, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { allPages } from '#libs/shared/client';
import { useClient } from '../../api/session.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Hint } from '../../ui/text.js';
import { SessionTable } from './session-table.js';

export default function OwnSessions({ onClose }: { onClose: () => void }) {
  const { signIn } = useClient();
  const sessions = useQuery({
    queryKey: ['own sessions'],
    queryFn: ({ signal }) => allPages((page) => signIn.listSessions(page, { signal })),
    staleTime: 0,
  });
  return (
    <Modal opened onClose={onClose} title="Your sessions" size="44rem">
      <Stack gap="sm">
        <Hint>The browsers, CLIs and MCP clients that act as you. Revoke any that you do not know.</Hint>
        <Loaded query={sessions} empty={<Empty title="No sessions">Each sign-in makes one.</Empty>}>
          {({ items }) => <SessionTable sessions={items} revoke={(id) => signIn.revokeSession(id)} />}
        </Loaded>
      </Stack>
    </Modal>
  );
}
