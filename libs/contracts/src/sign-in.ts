import type { Org, Permission, Role } from './access.js';

/** Whom a session cookie, or the request's bearer token, stands for. */
export interface Session {
  kind: 'key' | 'member' | 'operator';
  /** Null for the operator. */
  org: Org | null;
  /** The `actor` of the events that it writes. */
  actor: string;
  name: string;
  role: Role | null;
  permissions: Permission[];
  project: string | null;
  profile: string | null;
  /** With a cookie, each write must send it as `X-CSRF-Token`. */
  csrfToken?: string;
}

export interface SignInAnswers {
  Session: Session;
}
