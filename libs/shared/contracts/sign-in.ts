import type { Key, Org, Permission, Role, TeamMembership } from './access.js';
import type { Page } from './common.js';
import type { SsoRequest } from './generated/requests.js';

/** Whom a session cookie, or the request's bearer token, stands for. */
export interface Session extends Pick<Key, 'team' | 'teams'> {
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

/** How the tokens of sessions begin, the CLI's among them. No key does. */
export const SESSION_TOKEN_PREFIX = 'shs_';

export interface SessionRecord {
  id: string;
  /** `mcp` is what a person has granted to an MCP client, by OAuth. */
  kind: 'browser' | 'cli' | 'mcp';
  actor: string;
  /** The browser, the machine or the MCP client, by its own account. */
  client: string;
  /** The path of the one endpoint that an MCP client may use. */
  resource?: string;
  createdAt: string;
  /** To the minute. */
  lastUsedAt: string;
  /** When it ends unless it is used before. */
  expiresAt: string;
  /** The request came through this session. */
  current: boolean;
}
export interface SessionPage extends Page<SessionRecord> {}

export interface SessionEnd {
  /** False if the request came with a key, which only its revocation ends. */
  ended: boolean;
}

export interface SignInLink {
  /**
   * It works once. Its secret is the fragment, which a browser sends to no server. It is a path on this server
   * unless SKILLHIVE_PUBLIC_URL is set.
   */
  url: string;
  expiresAt: string;
}

export interface DeviceLogin {
  /** The CLI's secret, with which it asks for its token. */
  deviceCode: string;
  /** What the person types at `url`. */
  userCode: string;
  /** A path on this server unless SKILLHIVE_PUBLIC_URL is set. */
  url: string;
  expiresAt: string;
  intervalSeconds: number;
}

/** What a person sees before they confirm a code. */
export interface DeviceRequest {
  /** The machine, by its own account. */
  client: string;
  /** The network address that the server saw. */
  address: string;
  createdAt: string;
}

export interface DeviceToken {
  /** Null until the person has confirmed. It is given once. */
  token: string | null;
}

/** The roles that a person can hold, highest first. */
export const MEMBER_ROLES = ['owner', 'reviewer', 'author', 'viewer', 'member'] as const;
export type MemberRole = (typeof MEMBER_ROLES)[number];

export const highestRole = (roles: readonly (MemberRole | undefined)[]): MemberRole | undefined =>
  MEMBER_ROLES.find((role) => roles.includes(role));

export interface SsoProvider extends Required<Omit<SsoRequest, 'clientSecret'>> {
  hasClientSecret: boolean;
}

/** Whether two URLs differ at most in how they are spelt: the host's case, a default port, a trailing slash. */
export function isSameAddress(left: string, right: string): boolean {
  const plain = (url: string) => (URL.canParse(url) ? new URL(url).href : url).replace(/\/$/, '');
  return plain(left) === plain(right);
}

export interface SsoSettings {
  /** Null while single sign-on is not set up. */
  provider: SsoProvider | null;
  /** To register with the provider. */
  redirectUri: string;
}

export interface SsoCheck {
  /** Why the issuer's discovery document cannot be used; null if it can. */
  fault: string | null;
}

export interface SsoStart {
  /** The provider's page, to which the browser goes. */
  url: string;
}

export interface SsoFinish {
  session: Session;
  /** The console's path at which the sign-in began. */
  next: string;
}

/** A path within the console: no other host, and no way up out of `/manage`. */
export const CONSOLE_PATH = /^(?=.{1,1500}$)(?![^?]*\/(?:\/|\.|%2[eE]))\/[\w.~%/:@+-]*(?:\?[!-~]*)?$/;

export interface Member {
  /** The `actor` of their events, and the `person` of their runs. */
  id: string;
  name: string;
  email: string | null;
  /** The provider has verified that the address is theirs. */
  emailVerified: boolean;
  /** Null: they cannot enter. */
  role: MemberRole | null;
  /** The role that an owner gave them. It takes the place of their groups'. */
  givenRole: MemberRole | null;
  /** As the provider last gave them. */
  groups: string[];
  /** By name or by their groups. Absent if there are none. */
  teams?: TeamMembership[];
  /** They were given a role, and have yet to sign in. One who was invited by address then gets another id. */
  invited: boolean;
  suspended: boolean;
  erased: boolean;
  joinedAt: string;
}
export interface MemberPage extends Page<Member> {}

export const MAX_ACTOR_IDS = 100;

export interface ActorName {
  id: string;
  name: string;
}
export interface ActorNames {
  /** An id that is no key's or member's is left out. */
  items: ActorName[];
}
