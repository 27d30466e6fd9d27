import {
  ROLE_PERMISSIONS,
  type Key,
  type MemberRole,
  type Permission,
  type Role,
  type Scope,
} from '#libs/shared/contracts';
import type { Author, Head } from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import type { Preconditions } from '#libs/infra/platform';
import { asTeam, isBound, UNBOUND, viewOf, type View } from './domain/view.js';

export const OPERATOR = 'operator';
export const SYSTEM = 'system';

/** Who asks, in which org and view. Commands and queries take this and never a request. */
export interface Caller extends Author, Preconditions {
  /** Read after the request arrived, so caches that match it hold every acknowledged write. */
  head: Head;
  /** Null for the operator, who holds no permission in the org. */
  key: Key | null;
  /** The id of a signed-in member, whom their runs name. */
  person?: string | undefined;
  /** Whom the agent says it works for, in `X-Skillhive-Person`. It is only a label. */
  namedPerson?: string | undefined;
  /** The session through which they came, if any. */
  sessionId?: string | undefined;
  /** The device through which they came, if any. `key` then has no more than an agent's rights. */
  deviceId?: string | undefined;
  /** Handed on, as on Node 20 an AsyncLocalStorage would slow every promise of the process. */
  requestId?: string | undefined;
  view: View;
  /** Whom loads and downloads are counted for. Only a key's own `agentId` is more than a label. */
  agentId: string;
  /** The opt-in flags that the call asks for. */
  features: readonly string[];
}

export type Origin = Pick<Caller, 'orgId' | 'requestId'>;

/** The fields of every log line that a caller causes. */
export const originOf = ({ orgId, requestId }: Origin): Origin => ({ orgId, requestId });

/** The actors whose work is this caller's own: itself, and the keys that its key took over from. */
export const ownActors = ({ actor, key }: Pick<Caller, 'actor' | 'key'>): string[] =>
  key?.id === actor && key.predecessors ? [actor, ...key.predecessors] : [actor];

export const can = ({ key }: Pick<Caller, 'key'>, permission: Permission): boolean =>
  !!key?.permissions.includes(permission);

export const roleIn = ({ key }: Pick<Caller, 'key'>, team: string): Role | undefined =>
  key?.teams?.find((own) => own.team === team)?.role;

/** Whether the caller's role in this team has the permission. A role in the whole org does not count. */
export const canIn = ({ key }: Pick<Caller, 'key'>, team: string, permission: Permission): boolean =>
  !!key?.teams?.some((own) => own.team === team && ROLE_PERMISSIONS[own.role].includes(permission));

/** The teams in which the caller's role has the permission. */
export const teamsWith = ({ key }: Pick<Caller, 'key'>, permission: Permission): string[] =>
  (key?.teams ?? [])
    .filter(({ role }) => ROLE_PERMISSIONS[role].includes(permission))
    .map(({ team }) => team);

/** Ownership and restriction do not hold against the org's owners. */
export const isOrgOwner = ({ key }: Pick<Caller, 'key'>): boolean =>
  !!key?.permissions.includes('org.admin') && !isBound(key);

/** Gives a view the teams of a key or member, or only the one that they ask for. */
export function withTeamsOf(key: Key | null, view: View, asked?: string | null): View {
  if (asked && !roleIn({ key }, asked) && !isOrgOwner({ key }))
    throw new Refusal(
      'forbidden',
      `Only its people and the org's owners act as the team ${asked}. Leave the team out, or ask to join it.`,
    );
  const team = asked ?? key?.team;
  if (team) return asTeam(view, team);
  return key?.teams ? { ...view, teams: key.teams.map((own) => own.team) } : view;
}

/** A key that is bound learns nothing of the scopes outside its view. */
export const isVisibleTo = ({ key, view }: Caller, scope: Scope): boolean =>
  !key || !isBound(key) || view.scopes.includes(scope);

/** `purpose` begins the sentence "… needs the permission …". */
export function assertPermission(caller: Caller, permission: Permission, purpose = 'This'): void {
  if (can(caller, permission)) return;
  const [team, another] = teamsWith(caller, permission);
  if (team)
    throw new Refusal(
      'forbidden',
      `${purpose} needs the permission ${permission} in the whole org, and you have it only in ${another ? 'your teams' : `the team ${team}`}. Ask an owner of the org.`,
      { permission },
    );
  const role = caller.key?.role;
  const who = role ? `the role ${role}` : 'this key';
  const inTeams = caller.person && caller.key?.teams?.length ? ', as do your roles in teams' : '';
  const remedy = caller.person ? 'role' : 'key';
  throw new Refusal(
    'forbidden',
    `${purpose} needs the permission ${permission}, which ${who} lacks${inTeams}. Ask an owner for a ${remedy} that has it.`,
    { permission },
  );
}

/** For whatever would turn a device's credential into a wider or a longer one. */
export function assertNoDevice({ deviceId }: Pick<Caller, 'deviceId'>, purpose: string): void {
  if (deviceId) throw notForDevices(purpose);
}

export const notForDevices = (purpose: string): Refusal =>
  Refusal.withFix(
    'forbidden',
    `A device's credential cannot ${purpose}.`,
    'Use a key, or run "skillhive login --browser".',
  );

/** Nobody gives a role that holds more than they do. */
export function assertMayGive(caller: Caller, role: MemberRole): void {
  for (const permission of ROLE_PERMISSIONS[role])
    assertPermission(caller, permission, `Giving the role ${role}`);
}

/** For a worker that acts unasked. It holds no permission, and so passes no check that a request must. */
export function systemCaller(head: Head, selection = UNBOUND): Caller {
  const view = viewOf(selection);
  return { orgId: head.orgId, actor: SYSTEM, agentId: SYSTEM, head, key: null, view, features: [] };
}
