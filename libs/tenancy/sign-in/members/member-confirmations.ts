import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Head } from '#libs/infra/event-store';
import { getOrInsert, Refusal } from '#libs/shared/kernel';
import { MemberChecks, Members, type MemberCheck, type SealedProvider } from '#libs/tenancy/orgs';
import { Clock, Extends, Log } from '#libs/infra/platform';
import { personIn } from '../domain/claims.js';
import { CONFIRMATION_LASTS_MS, MINUTE_MS, RECHECK_MS } from '../domain/lifetimes.js';
import { SessionStore } from '../sessions/session-store.js';
import { Issuers } from '../sso/issuers.js';
import { ConfirmationStore, type LeasedCheck, type MemberRef } from './confirmation-store.js';
import { MemberCommands } from './member-commands.js';

/** Longer than discovery, the refresh, its keys and userinfo can take together. */
const LEASE_MS = MINUTE_MS;
const RETRY_MS = MINUTE_MS;
const POLL_MS = 100;
const REMEMBERED_MEMBERS = 100_000;

const unconfirmed = () =>
  new Refusal(
    'unauthorized',
    'The identity provider has not vouched for the member for a day. They must sign in to the console again, which also renews their CLI logins, devices and follows.',
  );

const providerAway = () =>
  new Refusal(
    'unavailable',
    'The identity provider gives no usable answer, and last vouched for the member over a day ago. Retry; an owner can test it under Settings, Sign-in.',
  );

/**
 * Asks the provider about a member when they next act, and not in the background. So nobody acts on an old
 * word because a worker is behind, and those who do nothing cost nothing.
 */
@Extends(MemberChecks)
export class MemberConfirmations implements MemberCheck {
  /** Until when each needs no look-up. What changes meanwhile is in the log, which every request reads. */
  private readonly settled = new LRUCache<string, number>({ max: REMEMBERED_MEMBERS });
  private readonly underWay = new Map<string, Promise<void>>();

  constructor(
    private readonly store: ConfirmationStore,
    private readonly sessions: SessionStore,
    private readonly members: Members,
    private readonly commands: MemberCommands,
    private readonly issuers: Issuers,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async confirm(head: Head, memberId: string): Promise<boolean> {
    const name = `${head.orgId} ${head.epoch} ${memberId}`;
    if (this.now() < (this.settled.get(name) ?? 0)) return false;
    await getOrInsert(this.underWay, name, () =>
      this.check(head, { orgId: head.orgId, memberId })
        .then((until) => void this.settled.set(name, until))
        .finally(() => this.underWay.delete(name)),
    );
    return true;
  }

  /** Gives the time until which the member needs no further check. */
  private async check(head: Head, member: MemberRef): Promise<number> {
    const { provider } = await this.members.at(head);
    for (;;) {
      const row = await this.store.find(member);
      const endsAt = (row?.confirmedAt.getTime() ?? (await this.lastSignIn(member))) + CONFIRMATION_LASTS_MS;
      const canAsk = row && provider && this.store.grantOf(row, provider);
      if (canAsk && row.checkAt.getTime() <= this.now()) {
        const lease = await this.store.lease(member, LEASE_MS);
        // A member who has lost their role is refused by the caller's next look at the log.
        if (lease && !(await this.ask(provider, lease))) return 0;
        if (!lease) await sleep(POLL_MS);
        continue;
      }
      if (endsAt <= this.now()) throw canAsk && row.failing ? providerAway() : unconfirmed();
      return Math.min(endsAt, canAsk ? row.checkAt.getTime() : this.now() + RECHECK_MS);
    }
  }

  /** False if the member may no longer enter. */
  private async ask(provider: SealedProvider, lease: LeasedCheck): Promise<boolean> {
    const { orgId, memberId } = lease;
    const grant = this.store.grantOf(lease, provider);
    try {
      const keep = async (token: string) => {
        if (grant)
          await this.store.updateLeased(lease, {
            sealedGrant: this.store.seal(lease, provider, { ...grant, token }),
          });
      };
      const response = grant
        ? await this.issuers.recheck(provider, grant, keep)
        : ({ outcome: 'silent' } as const);
      if (response.outcome === 'silent') {
        await this.store.release(lease, { checkAt: new Date(this.now() + RECHECK_MS), failing: false });
        return true;
      }
      // A sign-in meanwhile is the newer word.
      if (!(await this.store.updateLeased(lease, { failing: false }))) return true;
      const person = response.outcome === 'vouched' ? personIn(response.claims, provider) : undefined;
      const mayEnter = await this.commands.revise(orgId, memberId, provider, person);
      await this.store.release(lease, this.store.confirmedNow());
      return mayEnter;
    } catch (error) {
      const isProviders = error instanceof Refusal && ['sso_failed', 'forbidden'].includes(error.code);
      await this.store.release(
        lease,
        isProviders ? { checkAt: new Date(this.now() + RETRY_MS), failing: true } : {},
      );
      if (!isProviders) throw error;
      this.log.warn('An identity provider gave no usable answer about a member', error, { orgId });
      return true;
    }
  }

  /** For a member who has not signed in since confirmations were first kept, or since a restore. */
  private async lastSignIn({ orgId, memberId }: MemberRef): Promise<number> {
    const sessions = await this.sessions.list({ orgId, actor: memberId });
    return Math.max(0, ...sessions.map(({ provenAt }) => provenAt.getTime()));
  }

  private now(): number {
    return this.clock.now().getTime();
  }
}
