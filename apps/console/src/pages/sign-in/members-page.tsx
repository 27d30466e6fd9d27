import { Stack } from '@mantine/core';
import { useOrg } from '../../api/org.js';
import { useMembers, usePages } from '../../api/reads.js';
import { DialogButton } from '../../ui/dialog-button.js';
import { LinkButton } from '../../ui/link-button.js';
import { Section } from '../../ui/page.js';
import { SearchInput, useSearch } from '../../ui/search-input.js';
import { Empty, Loaded, LoadedPages } from '../../ui/states.js';
import { MemberTable } from './member-table.js';
import { InviteDialog } from './role-dialogs.js';
import { SessionTable } from './session-table.js';

function Members() {
  const members = useMembers();
  const matches = useSearch();
  const setUp = <LinkButton to="/settings/sign-in">Go to single sign-on</LinkButton>;
  const search = !!members.data?.items.length && <SearchInput label="Find a member" />;
  return (
    <Section
      title="People"
      description="Their roles follow from their groups at your provider, unless you give them one."
      actions={
        <>
          {search}
          <DialogButton variant="filled" dialog={<InviteDialog />}>
            Add a person
          </DialogButton>
        </>
      }
    >
      <Loaded
        query={members}
        empty={
          <Empty title="Nobody has signed in yet" action={setUp}>
            A person becomes a member when they first sign in through your identity provider.
          </Empty>
        }
      >
        {({ items }) => {
          const found = items
            .filter(({ name, email, teams = [] }) => matches(name, email, ...teams.map(({ team }) => team)))
            .sort((left, right) => left.name.localeCompare(right.name));
          if (found.length === 0)
            return <Empty title="No member matches">Try a part of a name, an address or a team.</Empty>;
          return <MemberTable members={found} />;
        }}
      </Loaded>
    </Section>
  );
}

function Sessions() {
  const { members } = useOrg();
  const sessions = usePages(['sessions'], (org, page, options) => org.members.listSessions(page, options));
  return (
    <Section
      title="Sessions"
      description="Every browser, CLI and MCP client that is signed in to this org, as a member or with a key."
    >
      <LoadedPages query={sessions} empty={<Empty title="No sessions">Each sign-in makes one.</Empty>}>
        {(items) => <SessionTable sessions={items} showsActor revoke={(id) => members.revokeSession(id)} />}
      </LoadedPages>
    </Section>
  );
}

export function Component() {
  return (
    <Stack gap="xl">
      <Members />
      <Sessions />
    </Stack>
  );
}
