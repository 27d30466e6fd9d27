import { notifications } from '@mantine/notifications';
import { queryOptions } from '@tanstack/react-query';
import { createContext, use, useMemo } from 'react';
import { ApiError, SkillhiveClient } from '#libs/shared/client';
import { ROLE_PERMISSIONS, type Permission, type Scope, type Session } from '#libs/shared/contracts';
import { queryClient, SESSION_KEY } from './query-client.js';
import { awaitResend } from './lost-responses.js';
import { hasUnsaved } from './unsaved.js';

/** The cookie is the credential, so no key is ever kept where a script could read it. */
export const clientFor = (csrfToken?: string): SkillhiveClient =>
  new SkillhiveClient({ url: location.origin, csrfToken, retries: 1, onUnanswered: awaitResend });

const ENDED = {
  id: 'session ended',
  color: 'red',
  autoClose: false,
  message: 'Your session has ended. Sign in again in another tab, then save here.',
};

async function readSession(): Promise<Session | null> {
  const session = await clientFor()
    .signIn.session({ idle: true })
    .catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 401) return null;
      throw error;
    });
  const earlier = queryClient.getQueryData<Session | null>(SESSION_KEY);
  // The page stays in place, and with it what the user typed.
  if (earlier && !session && hasUnsaved()) {
    notifications.show(ENDED);
    return earlier;
  }
  notifications.hide(ENDED.id);
  // Another tab has signed in as somebody else, and this one's pages hold what is not theirs.
  if (earlier && session && earlier.actor !== session.actor) location.reload();
  return session;
}

const RECHECK_MS = 5000;

/** Null when nobody is signed in. It is read again and again, as a role can change at any time. */
export const sessionQuery = queryOptions({
  queryKey: SESSION_KEY,
  queryFn: readSession,
  refetchInterval: ({ state }) => (state.data ? RECHECK_MS : false),
});

/** After a sign-in. What was read for one caller is never shown to the next. */
export function beginSession(session: Session): void {
  void queryClient.cancelQueries();
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  queryClient.setQueryData(SESSION_KEY, session);
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('This page lies outside the signed-in part of the console.');
  return session;
}

export function useClient(): SkillhiveClient {
  const { csrfToken } = useSession();
  return useMemo(() => clientFor(csrfToken), [csrfToken]);
}

/** An action that the caller may not take is left out of the page, not greyed. */
export function useCan(permission: Permission): boolean {
  return useSession().permissions.includes(permission);
}

/** The teams in which the caller's role has the permission. */
export const teamsWith = ({ teams = [] }: Session, permission: Permission): string[] =>
  teams.filter(({ role }) => ROLE_PERMISSIONS[role].includes(permission)).map(({ team }) => team);

/** In the whole org, or in any team. */
export const holdsAnywhere = (session: Session, permission: Permission): boolean =>
  session.permissions.includes(permission) || teamsWith(session, permission).length > 0;

export const useCanAnywhere = (permission: Permission): boolean => holdsAnywhere(useSession(), permission);

/** In the whole org, or in this team. For reads: the server says who may change a skill, in its `allowed`. */
export function useCanIn(team: string | undefined, permission: Permission): boolean {
  const session = useSession();
  return (
    session.permissions.includes(permission) || teamsWith(session, permission).some((own) => own === team)
  );
}

export const isOrgOwner = (session: Session): boolean =>
  session.permissions.includes('org.admin') && !isBound(session);

/** Anyone else sees only their own. */
export const seesAllDevices = (session: Session): boolean =>
  session.permissions.includes('skill.approve') && !isBound(session);

/** A key that is bound to a project or a profile is refused whatever concerns the whole org. */
export const isBound = ({ project, profile }: Session): boolean => project !== null || profile !== null;

/** A bound key reads the wider scopes of its view, but acts in its own alone. */
export function useMayActIn(scope: Scope): boolean {
  const session = useSession();
  const { project, profile } = session;
  return !isBound(session) || scope === (profile ? `profile:${profile}` : `project:${project}`);
}
