import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import {
  isMemberId,
  ROLE_PERMISSIONS,
  SESSION_TOKEN_PREFIX,
  type Key,
  type Member,
} from '#libs/shared/contracts';
import { Catalog, Heads, type Changes, type Head } from '#libs/infra/event-store';
import { hasExpired, Refusal, sha256 } from '#libs/shared/kernel';
import { Clock } from '#libs/infra/platform';
import {
  deviceAggregate,
  keyAggregate,
  memberAggregate,
  SSO_STREAM_ID,
  ssoAggregate,
  teamAggregate,
} from './aggregates.js';
import { canIn, isOrgOwner, notForDevices, teamsWith, type Caller } from './caller.js';
import { isDeviceToken } from './device-token.js';
import { accessEnded, Devices } from './devices.js';
import { asAgent } from './domain/device.js';
import { Keys, type KnownKey } from './keys.js';
import { asKey, Members } from './members.js';
import { UUID } from './names.js';
import { MemberChecks, SessionSources, type MemberCheck, type Session } from './session-source.js';

const REMEMBERED_KEYS = 100_000;
/** Each takes a query. With more, a write rests on all teams at once, and so shares no batch. */
const TEAMS_READ_SINGLY = 8;

export interface Principal {
  head: Head;
  key: Key;
  /** The key stands for a person who signed in through the org's provider. */
  isMember?: boolean | undefined;
  session?: Session;
  deviceId?: string;
}

/** Names a key or a member, and the session or device through which it came, if any. */
export interface PrincipalRef {
  orgId: string;
  id: string;
  sessionId?: string | undefined;
  deviceId?: string | undefined;
}

/** What a person has granted to an MCP client. */
export interface AgentSession extends Session {
  isAgent: true;
}

type Holder = Pick<Caller, 'orgId' | 'key' | 'sessionId' | 'deviceId'>;

const unknownKey = () =>
  new Refusal('unauthorized', 'The key is unknown or revoked. Ask an owner for a new one.');
const suspended = () => new Refusal('unauthorized', 'The member is suspended. An owner can restore them.');
const roleEnded = () =>
  new Refusal(
    'unauthorized',
    'The member no longer has a role in this org. They must sign in again, or ask an owner.',
  );

/** An upload can take minutes. No write commits after its key's revocation or its member's suspension. */
export async function confirmUnrevoked(changes: Changes, id: string): Promise<void> {
  const key = await changes.read(keyAggregate, id);
  if (key?.revoked) throw unknownKey();
  if (key) return;
  const member = await changes.read(memberAggregate, id);
  if (member?.suspended) throw suspended();
  if (!member?.label || !(await changes.read(ssoAggregate, SSO_STREAM_ID))) throw roleEnded();
}

function principalOfMember(head: Head, member: Member | undefined): Principal {
  if (!member) throw unknownKey();
  if (member.suspended) throw suspended();
  if (!member.role || member.invited) throw roleEnded();
  return { head, key: asKey(member), isMember: true };
}

const through = (session: Session | undefined, principal: Principal): Principal =>
  session && 'isAgent' in session
    ? { ...principal, key: asAgent(principal.key, principal.isMember) }
    : principal;

@Injectable()
export class Authenticator {
  /** Where a key lives never changes. Whether it still works is checked against a fresh head each time. */
  private readonly refs = new LRUCache<string, PrincipalRef>({ max: REMEMBERED_KEYS });

  constructor(
    private readonly catalog: Catalog,
    private readonly heads: Heads,
    private readonly keys: Keys,
    private readonly members: Members,
    private readonly devices: Devices,
    private readonly clock: Clock,
    private readonly sessions: SessionSources,
    private readonly memberChecks: MemberChecks,
  ) {}

  /** For one request, which a device's token can make too. */
  principalOfBearer(token: string, digest: string): Promise<Principal> {
    if (isDeviceToken(token)) return this.principalOfDevice(token, digest);
    const ref = this.refs.get(digest);
    return ref ? this.principalOfId(ref) : this.principalOf(token, digest);
  }

  private async principalOfDevice(token: string, digest: string): Promise<Principal> {
    const { head, device } = await this.devices.ofToken(token, digest);
    if (device.ended) throw accessEnded(device.ended.cause);
    const ref = { orgId: head.orgId, id: device.person.id, deviceId: device.id };
    return this.lookUpAt(head, ref, this.memberChecks.only);
  }

  /** For a key, or the token of a CLI's login. Sessions, sockets and hive tokens start here, so a device's is refused. */
  async principalOf(token: string, digest = sha256(token)): Promise<Principal> {
    if (isDeviceToken(token)) throw notForDevices('sign in');
    if (token.startsWith(SESSION_TOKEN_PREFIX))
      return this.principalOfSession(await this.sessions.only.ofCliToken(token));
    let ref = this.refs.get(digest);
    if (!ref) {
      ref = await this.catalog.locate(digest);
      if (ref) this.refs.set(digest, ref);
    }
    return this.principalOfId(ref);
  }

  sessionInCookie(request: FastifyRequest): Promise<Session | undefined> {
    return this.sessions.only.ofCookie(request);
  }

  async principalOfSession(session: Session): Promise<Principal> {
    const { orgId, actor } = session;
    return {
      ...through(session, await this.principalOfId(orgId ? { orgId, id: actor } : undefined)),
      session,
    };
  }

  /** For the operator, who names an org without a key of it. */
  async headOf(slugOrId: string): Promise<Head | undefined> {
    if (!/^[\w-]{1,64}$/.test(slugOrId)) return undefined;
    const orgId = UUID.test(slugOrId) ? slugOrId : await this.heads.idOfSlug(slugOrId);
    return orgId === undefined ? undefined : this.heads.read(orgId);
  }

  /** For what stands for a key or a member, and ends with it. */
  principalOfId(ref: PrincipalRef | undefined): Promise<Principal> {
    return this.lookUp(ref, this.memberChecks.only);
  }

  private async lookUp(ref: PrincipalRef | undefined, check?: MemberCheck): Promise<Principal> {
    const session = ref?.sessionId ? await this.sessions.only.ofId(ref.orgId, ref.sessionId) : undefined;
    const head = ref && (await this.heads.read(ref.orgId));
    if (!head) throw unknownKey();
    const ended = ref.deviceId && (await this.devices.find(head, ref.deviceId))?.ended;
    if (ended) throw accessEnded(ended.cause);
    return through(session, await this.lookUpAt(head, ref, check));
  }

  /** The caller has checked the device, if there is one. */
  private async lookUpAt(head: Head, ref: PrincipalRef, check?: MemberCheck): Promise<Principal> {
    const { id, deviceId } = ref;
    const known = (await this.keys.known(head)).get(id);
    const principal = known
      ? this.principalOfKey(head, known)
      : principalOfMember(head, (await this.members.at(head)).find(id));
    if (principal.isMember && (await check?.confirm(head, id))) return this.lookUp(ref);
    const { key, isMember } = principal;
    return deviceId ? { head, key: asAgent(key, isMember), isMember, deviceId } : principal;
  }

  private principalOfKey(head: Head, known: KnownKey): Principal {
    if (known.revoked) throw unknownKey();
    if (known.key.expiresAt && hasExpired(known.key, this.clock.now().toISOString())) {
      throw new Refusal(
        'unauthorized',
        `The key expired at ${known.key.expiresAt}. Ask an owner for a new one.`,
      );
    }
    return { head, key: known.key };
  }

  /** A caller's `confirm`. No write commits after they have lost the key, session, role or team that it began with. */
  confirmerOf(caller: Holder & { key: Key }): (changes: Changes) => Promise<void> {
    const { key, sessionId, deviceId } = caller;
    // What an API key holds never changes, and its team cannot be removed before it.
    if (!sessionId && !deviceId && !isMemberId(key.id)) return (changes) => confirmUnrevoked(changes, key.id);
    return async (changes) => {
      const revoked = deviceId && (await changes.read(deviceAggregate, deviceId))?.revoked;
      if (revoked) throw accessEnded(revoked.cause);
      await confirmUnrevoked(changes, key.id);
      const teams = isOrgOwner(caller) ? [] : teamsWith(caller, 'ai_skill.set');
      const isMany = teams.length > TEAMS_READ_SINGLY;
      // Read first: a change before this shows in the look-up, and one after it makes the command decide again.
      if (!isMany) for (const team of teams) await changes.read(teamAggregate, team);
      const { head } = await this.standingOf(caller);
      if (isMany) changes.restOnAll([teamAggregate], head.position);
    };
  }

  /** For a request that has taken a while: its key or session may have ended, or its member's role changed. */
  async confirmStanding({ key, ...holder }: Holder): Promise<Head | undefined> {
    return key ? (await this.standingOf({ ...holder, key })).head : undefined;
  }

  private async standingOf({ orgId, key, sessionId, deviceId }: Holder & { key: Key }): Promise<Principal> {
    // This runs inside commands, which must not wait for the provider.
    const present = await this.lookUp({ orgId, id: key.id, sessionId, deviceId });
    const keepsTeams = (key.teams ?? []).every(({ team, role }) =>
      ROLE_PERMISSIONS[role].every((permission) => canIn(present, team, permission)),
    );
    if (present.key.role !== key.role || !keepsTeams)
      throw new Refusal('conflict', 'Your role changed during this request. Send it again.');
    return present;
  }
}
