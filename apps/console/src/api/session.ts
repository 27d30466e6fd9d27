import { queryOptions } from '@tanstack/react-query';
import { createContext, use, useMemo } from 'react';
import { ApiError, SkillhiveClient } from '#libs/client';
import type { Permission, Session } from '#libs/contracts';
import { SESSION_KEY } from './query-client.js';

/** The cookie is the credential, so no key is ever kept where a script could read it. */
export const clientFor = (csrfToken?: string): SkillhiveClient =>
  new SkillhiveClient({ url: location.origin, csrfToken, retries: 1 });

/** Null when nobody is signed in. */
export const sessionQuery = queryOptions({
  queryKey: SESSION_KEY,
  queryFn: () =>
    clientFor()
      .signIn.session()
      .catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
});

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

/** A key that is bound to a project or a profile is refused whatever concerns the whole org. */
export const isBound = ({ project, profile }: Session): boolean => project !== null || profile !== null;
