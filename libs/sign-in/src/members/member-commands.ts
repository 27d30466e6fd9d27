import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Receipt } from '#libs/contracts';
import { Blobs, EventStore, saltedBlob, type Changes } from '#libs/event-store';
import { Refusal } from '#libs/kernel';
import {
  memberAggregate,
  noSuchMember,
  roleOf,
  UUID,
  type Caller,
  type IdentityProvider,
  type Person,
} from '#libs/orgs';
import { SessionStore } from '../sessions/session-store.js';
import { MemberIds } from './member-ids.js';

const labelHolder = (digest: string) => `person/${digest}`;

@Injectable()
export class MemberCommands {
  constructor(
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly sessions: SessionStore,
    private readonly ids: MemberIds,
  ) {}

  /** Records what the provider says of a person, and gives their id if they may enter. */
  async signIn(orgId: string, provider: IdentityProvider, subject: string, person: Person): Promise<string> {
    const id = await this.ids.of(orgId, person.issuer, subject);
    const role = roleOf(person, provider);
    const { suspended } = await this.store.execute({ orgId, actor: id }, id, async (changes) => {
      const known = await changes.read(memberAggregate, id);
      const mayEnter = !!role && !known?.suspended;
      // A stranger who is turned away leaves no trace. A member's lost groups reach their other sessions.
      if (mayEnter || known?.label) await this.describe(changes, id, known?.label, person);
      if (known && !mayEnter) this.sessions.endAlongside(changes, [id]);
      return { suspended: known?.suspended };
    });
    if (suspended)
      throw new Refusal('forbidden', 'You are suspended from this org. An owner can restore you.');
    if (role) return id;
    const cause =
      person.groups.length > 0 ? 'none of your groups has a role in this org' : 'it named no group of yours';
    throw new Refusal('forbidden', `Your provider signed you in, but ${cause}. Ask an owner for access.`);
  }

  change(caller: Caller, id: string, type: 'suspend' | 'restore'): Promise<Receipt> {
    if (!UUID.test(id)) throw noSuchMember();
    if (id === caller.actor) throw new Refusal('conflict', `You cannot ${type} yourself. Ask another owner.`);
    return this.store.execute(caller, id, async (changes) => {
      const { events } = await changes.decide(memberAggregate, id, { type });
      if (events.length > 0) this.sessions.endAlongside(changes, [id]);
      return {};
    });
  }

  /** Does nothing if `person` is no member's id. A suspension outlasts it. */
  async erase({ orgId, actor }: Caller, person: string): Promise<void> {
    if (!UUID.test(person)) return;
    await this.store.execute({ orgId, actor }, person, async (changes) => {
      const label = (await changes.read(memberAggregate, person))?.label;
      if (!label) return {};
      await changes.decide(memberAggregate, person, { type: 'erase' });
      changes.release(labelHolder(label));
      this.sessions.endAlongside(changes, [person]);
      return {};
    });
  }

  private async describe(
    changes: Changes,
    memberId: string,
    earlier: string | null | undefined,
    person: Person,
  ) {
    if (earlier) {
      const stored = await this.blobs.readJson<Person & { salt?: string }>(changes.orgId, [earlier]);
      const { salt, ...known } = stored.get(earlier) ?? {};
      if (isDeepStrictEqual(known, person)) return;
      changes.release(labelHolder(earlier));
    }
    const label = saltedBlob(person);
    changes.hold(labelHolder(label.digest), [label]);
    await changes.decide(memberAggregate, memberId, { type: 'describe', memberId, label: label.digest });
  }
}
