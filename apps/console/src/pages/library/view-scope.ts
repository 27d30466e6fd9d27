import type { Scope } from '#libs/contracts';
import { useScope } from '../../api/org.js';
import { isBound, useSession } from '../../api/session.js';

/** The scope that a write from this page's view lands in: a bound key's own, else the URL's. */
export function useViewScope(): Scope {
  const session = useSession();
  const url = useScope();
  const { project, profile } = isBound(session) ? session : url;
  return profile ? `profile:${profile}` : project ? `project:${project}` : 'global';
}

export const nameOfScope = (scope: Scope): string =>
  scope === 'global' ? 'the whole org' : scope.replace(':', ' ');
