import { isDeepStrictEqual } from 'node:util';
import { isMemberId, type Invitation, type MemberRole, type Receipt } from '#libs/shared/contracts';
import { Blobs, EventStore, saltedBlob, type Changes } from '#libs/infra/event-store';
import { foldCase, quote, Refusal } from '#libs/shared/kernel';
import {
  admissionOf,
  assertMayGive,
  DeviceCommands,
  memberAggregate,
  Members,
  noSuchMember,
  Owners,
  PastAccess,
  SYSTEM,
  UUID,
  type Caller,
  type IdentityProvider,
  type Person,
  type RevocationCause,
} from '#libs/tenancy/orgs';
import { Extends } from '#libs/infra/platform';
import { ErasureSteps, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import { personIn, provenAddressIn } from '../domain/claims.js';
import { denialText } from '../domain/denials.js';
import { SessionStore } from '../sessions/session-store.js';
import type { Vouched } from '../sso/issuers.js';
import { ConfirmationStore } from './confirmation-store.js';
import { MemberIds } from './member-ids.js';
import { TeamInvitations } from './team-invitations.js';

const labelHolder = (digest: string) => `person/${digest}`;

@Extends(ErasureSteps)
export class MemberCommands {
  constructor(
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly sessions: SessionStore,
    private readonly confirmations: ConfirmationStore,
    private readonly devices: DeviceCommands,
    private readonly ids: MemberIds,
    private readonly members: Members,
    private readonly owners: Owners,
    private readonly pastAccess: PastAccess,
    private readonly teamInvitations: TeamInvitations,
  ) {}

  /** Records what the provider says of a person, and gives their id if they may enter. */
  async signIn(
    orgId: string,
    provider: IdentityProvider,
    { claims, subject, grant }: Vouched,
  ): Promise<string> {
    const { issuer } = provider;
    const person = personIn(claims, provider);
    const address = provenAddressIn(claims, issuer);
    const id = await this.ids.of(orgId, issuer, subject);
    const invitationId = address && (await this.ids.ofInvitation(orgId, issuer, address));
    const { suspended, denial } = await this.store.execute({ orgId, actor: id }, id, async (changes) => {
      if (invitationId) await this.acceptInvitation(changes, invitationId, id);
      return this.record(changes, id, provider, person);
    });
    if (suspended)
      throw new Refusal('forbidden', 'You are suspended from this org. An owner can restore you.');
    if (denial)
      throw new Refusal('forbidden', denialText(denial, { ...person, id }), { denial, memberId: id });
    await this.confirmations.record({ orgId, memberId: id }, provider, grant);
    return id;
  }

  /** Records the provider's later word, and tells whether they may still enter. Without `person`, it has dropped them. */
  async revise(
    orgId: string,
    id: string,
    provider: IdentityProvider,
    person: Person | undefined,
  ): Promise<boolean> {
    const { mayEnter } = await this.store.execute({ orgId, actor: SYSTEM }, id, async (changes) => {
      const earlier = await this.personOf(changes, id);
      // An erasure that came meanwhile must not be undone.
      if (!earlier) return { mayEnter: false };
      return this.record(changes, id, provider, person ?? { ...earlier, lapsed: true });
    });
    return mayEnter;
  }

  change(caller: Caller, id: string, type: 'suspend' | 'restore', force = false): Promise<Receipt> {
    if (!UUID.test(id)) throw noSuchMember();
    if (id === caller.actor) throw new Refusal('conflict', `You cannot ${type} yourself. Ask another owner.`);
    return this.store.execute(caller, id, async (changes) => {
      const { events } = await changes.decide(memberAggregate, id, { type });
      if (type === 'suspend' && !force)
        await this.owners.assertOneRemains(changes, caller, ({ members }) => ({
          members: members.filter((one) => one.id !== id),
        }));
      if (events.length > 0) await this.signOut(changes, [id], 'suspended');
    });
  }

  /** The id may be one that a refused sign-in has shown. Null leaves the role to their groups. */
  async giveRole(caller: Caller, id: string, role: MemberRole | null, force = false): Promise<Receipt> {
    if (!isMemberId(id)) throw noSuchMember();
    await this.providerOf(caller);
    return this.store.execute(caller, id, async (changes) => {
      const known = await changes.read(memberAggregate, id);
      if (known?.awaited && !role) {
        await this.endInvitation(changes, id);
        return;
      }
      await changes.decide(memberAggregate, id, { type: 'give', memberId: id, role });
      // Taking a role back may leave them a higher one.
      const resulting =
        role ?? (await this.members.at(caller.head)).giving(id, role).find((one) => one.id === id)?.role;
      if (resulting) assertMayGive(caller, resulting);
      if (!force)
        await this.owners.assertOneRemains(changes, caller, (_, directory) => ({
          members: directory.giving(id, role),
        }));
    });
  }

  /** Gives a role to whoever first signs in with this address, if the provider has verified it. */
  async invite(caller: Caller, { email, role }: Invitation): Promise<Receipt> {
    assertMayGive(caller, role);
    const { issuer } = await this.providerOf(caller);
    const address = foldCase(email);
    const namesake = (await this.members.at(caller.head))
      .all()
      .find((member) => member.role && member.emailVerified && foldCase(member.email ?? '') === address);
    if (namesake)
      throw new Refusal(
        'conflict',
        `${quote(address)} is a member already. Give the role to their id, ${namesake.id}.`,
      );
    const memberId = await this.ids.ofInvitation(caller.orgId, issuer, address);
    return this.store.execute(caller, memberId, async (changes) => {
      const label = saltedBlob({ issuer, name: address, email: address, groups: [] } satisfies Person);
      const { events } = await changes.decide(memberAggregate, memberId, {
        type: 'invite',
        memberId,
        label: label.digest,
      });
      if (events.length > 0) changes.hold(labelHolder(label.digest), [label]);
      await changes.decide(memberAggregate, memberId, { type: 'give', memberId, role });
    });
  }

  /** The subject is a member's id, or an address that teams name. A suspension, a given role and places in teams outlast it. */
  async erase({ orgId, actor }: Caller, subject: ErasureSubject): Promise<Erased> {
    if (!('person' in subject)) return {};
    const { person } = subject;
    if (person.includes('@'))
      await this.store.execute({ orgId, actor }, 'teams', (changes) =>
        this.teamInvitations.erase(changes, person),
      );
    if (!UUID.test(person)) return {};
    await this.store.execute({ orgId, actor }, person, async (changes) => {
      const known = await changes.read(memberAggregate, person);
      const { email } = (await this.personOf(changes, person)) ?? {};
      if (email) await this.teamInvitations.erase(changes, email);
      if (known?.awaited) await this.endInvitation(changes, person);
      else if (known?.label) {
        await changes.decide(memberAggregate, person, { type: 'erase' });
        changes.release(labelHolder(known.label));
        await this.pastAccess.eraseClaims(changes, person);
        await this.signOut(changes, [person]);
      }
    });
    return {};
  }

  /** Their sessions, devices and refresh tokens go as the command commits. */
  async signOut(changes: Changes, ids: string[], cause: RevocationCause = 'left'): Promise<void> {
    await this.devices.revokeAllIn(changes, ids, cause);
    this.sessions.endAlongside(changes, ids);
    this.confirmations.forgetAlongside(changes, ids);
  }

  private async record(changes: Changes, id: string, provider: IdentityProvider, person: Person) {
    const known = await changes.read(memberAggregate, id);
    const { isInTeam, accept } = await this.teamInvitations.of(changes, id, person);
    const { denial } = admissionOf(person, known, provider, isInTeam);
    const mayEnter = !denial && !known?.suspended;
    // A stranger who is turned away leaves no trace. A member's lost groups reach their other sessions.
    const isNews = (mayEnter || !!known?.label) && (await this.describe(changes, id, known?.label, person));
    if (mayEnter) await accept(isNews);
    if (known && !mayEnter) await this.signOut(changes, [id]);
    return { mayEnter, denial, suspended: known?.suspended };
  }

  private async acceptInvitation(changes: Changes, invitationId: string, memberId: string): Promise<void> {
    const invitation = await changes.read(memberAggregate, invitationId);
    if (!invitation?.role || invitation.suspended) return;
    await this.endInvitation(changes, invitationId);
    await changes.decide(memberAggregate, memberId, { type: 'give', memberId, role: invitation.role });
  }

  private async endInvitation(changes: Changes, id: string): Promise<void> {
    const { before } = await changes.decide(memberAggregate, id, { type: 'endInvitation' });
    if (before?.label) changes.release(labelHolder(before.label));
  }

  private async providerOf({ head }: Caller): Promise<IdentityProvider> {
    const { provider } = await this.members.at(head);
    if (provider) return provider;
    throw new Refusal(
      'conflict',
      'Members sign in through single sign-on, which is not set up. Set it up first.',
    );
  }

  private async personOf(changes: Changes, id: string): Promise<Person | undefined> {
    const label = (await changes.read(memberAggregate, id))?.label;
    const stored = label && (await this.blobs.findJson<Person & { salt: string }>(changes.orgId, label));
    if (!stored) return undefined;
    const { salt, ...person } = stored;
    return person;
  }

  /** Tells whether anything changed. */
  private async describe(
    changes: Changes,
    memberId: string,
    earlier: string | null | undefined,
    person: Person,
  ): Promise<boolean> {
    const before = await this.personOf(changes, memberId);
    if (isDeepStrictEqual(before, person)) return false;
    if (earlier && before) this.pastAccess.keepClaims(changes, earlier, before);
    if (earlier) changes.release(labelHolder(earlier));
    const label = saltedBlob(person);
    changes.hold(labelHolder(label.digest), [label]);
    await changes.decide(memberAggregate, memberId, { type: 'describe', memberId, label: label.digest });
    return true;
  }
}
