import { Button, Group, List, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useLayoutEffect, useState } from 'react';
import { Navigate, useLocation } from 'react-router';
import type { McpAuthorization, McpRedirect, Permission, Session } from '#libs/shared/contracts';
import { clientFor, sessionQuery } from '../../api/session.js';
import { Failure, Loading } from '../../ui/states.js';
import { Facts, Mono, Visible } from '../../ui/text.js';
import { Notice } from '../../ui/tones.js';
import { AuthLayout } from './auth-layout.js';
import { dropRequest, heldRequest, holdRequest, signInPathFor } from './consent-request.js';

/** Those that MCP's tools need. */
const ABILITIES: Partial<Record<Permission, string>> = {
  'skill.use': 'Read the skills that you are served',
  'run.report': 'Report runs, and use your private memory',
  'skill.author': 'Write skills as an agent',
};

const REDIRECTS: Record<McpRedirect['kind'], { place: string; warning: string }> = {
  loopback: { place: 'A program on this computer', warning: 'Any program here can use this name.' },
  app: { place: 'An app on this computer', warning: 'Any app here can use this name.' },
  site: { place: 'A web site', warning: "That site will get your org's skills." },
};

interface Props {
  session: Session;
  query: string;
}

function Decision({ session, query, asked }: Props & { asked: McpAuthorization }) {
  const { client, publisher, redirect, endpoint, permissions } = asked;
  const decide = useMutation({
    mutationFn: (allow: boolean) => clientFor(session.csrfToken).signIn.decideMcpConsent(query, allow),
    onSuccess({ url }) {
      dropRequest();
      location.replace(url);
    },
  });
  // The page stays when the response goes to an app.
  if (decide.isSuccess) {
    return (
      <Notice tone={decide.variables ? 'good' : 'neutral'} title={decide.variables ? 'Allowed' : 'Refused'}>
        You can go back to <Visible text={client} />.
      </Notice>
    );
  }
  const { place, warning } = REDIRECTS[redirect.kind];
  return (
    <>
      <Facts
        facts={{
          Client: <Visible text={client} />,
          Publisher: publisher ? <Mono text={publisher} /> : 'Not verified',
          'Returns to': (
            <>
              <Mono text={redirect.place} />
              <div>{place}</div>
            </>
          ),
          'Acts as': <Visible text={session.name} />,
          Org: session.org?.slug,
          Project: endpoint.project,
          Profile: endpoint.profile,
        }}
      />
      <div>
        <Text size="sm" fw={500}>
          It will be able to
        </Text>
        <List size="sm">
          {permissions.map((held) => ABILITIES[held] && <List.Item key={held}>{ABILITIES[held]}</List.Item>)}
        </List>
      </div>
      <Notice tone="warn">{warning} Allow it only if you began this sign-in yourself, just now.</Notice>
      <Failure error={decide.error} />
      <Group grow gap="xs">
        <Button size="sm" disabled={decide.isPending} onClick={() => decide.mutate(false)}>
          Refuse
        </Button>
        <Button variant="filled" size="sm" disabled={decide.isPending} onClick={() => decide.mutate(true)}>
          Allow
        </Button>
      </Group>
    </>
  );
}

function Consent({ session, query }: Props) {
  const { signIn } = clientFor(session.csrfToken);
  const {
    data: asked,
    error,
    refetch,
  } = useQuery({
    queryKey: ['mcp consent', query],
    queryFn: ({ signal }) => signIn.describeMcpConsent(query, { signal }),
    staleTime: Infinity,
  });
  const signOut = useMutation({
    mutationFn: () => signIn.end(),
    onSuccess: () => location.replace(`/manage${signInPathFor(query)}`),
  });
  return (
    <>
      {asked && <Decision session={session} query={query} asked={asked} />}
      {!asked && (error ? <Failure error={error} retry={refetch} /> : <Loading rows={3} />)}
      <Failure error={signOut.error} />
      <Button variant="subtle" loading={signOut.isPending} onClick={() => signOut.mutate()}>
        Use another account
      </Button>
    </>
  );
}

/** OAuth's authorization endpoint. */
export function Component() {
  const { search } = useLocation();
  const [query] = useState(() => search || heldRequest());
  useLayoutEffect(() => holdRequest(query), [query]);
  const { data: session, error, refetch } = useQuery(sessionQuery);
  if (query && session === null) return <Navigate to={signInPathFor(query)} replace />;
  return (
    <AuthLayout title="Connect an MCP client" foot="You can revoke it in the console, under Your sessions.">
      {!query ? (
        <Text size="sm">No client is waiting. Begin the sign-in in your MCP client.</Text>
      ) : session ? (
        <Consent session={session} query={query} />
      ) : error ? (
        <Failure error={error} retry={refetch} />
      ) : (
        <Loading rows={3} />
      )}
    </AuthLayout>
  );
}
