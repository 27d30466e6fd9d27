import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ExecutionLeases, type Held, type Leased } from '../../executions/execution-leases.js';
import type { Lease, LeaseRequest, LeaseTerm } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { Authenticator, can, Profiles, type Caller } from '#libs/tenancy/orgs';
import { Clock, Secrets } from '#libs/infra/platform';
import { Router } from '#libs/learning/routing';
import { routeRequestOf } from '../route-request.js';

const LOOK_EVERY_MS = 1000;

/** A lease shows a prompt and decides a result, so naming a profile is not enough to speak for it. */
function profileOf(caller: Caller): string {
  const { key, view } = caller;
  const { profile } = view;
  if (!profile) {
    throw new Refusal(
      'invalid_request',
      'Runs belong to a profile. Name one with ?profile=, or use a key that is bound to one.',
    );
  }
  if (key?.profile === profile || key?.agentId === profile || can(caller, 'org.admin')) return profile;
  throw new Refusal(
    'forbidden',
    `This key does not belong to the profile ${profile}. ` +
      `An owner makes one with "skillhive key create runner --role agent --profile ${profile}".`,
  );
}

export const heldBy = (caller: Caller, runId: string, lease: string): Held => ({
  orgId: caller.orgId,
  profile: profileOf(caller),
  runId,
  lease,
});

/** Hands a profile's executions to runners outside the server. */
@Injectable()
export class PullLeases implements OnModuleDestroy {
  private isStopping = false;

  constructor(
    private readonly leases: ExecutionLeases,
    private readonly profiles: Profiles,
    private readonly authenticator: Authenticator,
    private readonly router: Router,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {}

  onModuleDestroy(): void {
    this.isStopping = true;
  }

  async take(
    caller: Caller,
    { waitSeconds = 0, evals }: LeaseRequest,
    hasLeft: () => boolean,
  ): Promise<Lease | null> {
    const { orgId, idempotency } = caller;
    const seed = idempotency && this.secrets.sign('lease', `${idempotency.key} ${idempotency.requestDigest}`);
    const profile = profileOf(caller);
    await this.profiles.get(caller, profile);
    for (let waited = 0; ; waited += LOOK_EVERY_MS) {
      const leased = await this.leases.take(orgId, { runner: 'pull', profile, evals }, seed);
      if (leased) return this.handOver(caller, leased, hasLeft);
      if (waited >= 1000 * waitSeconds) return null;
      await sleep(LOOK_EVERY_MS);
      if (this.isStopping || hasLeft()) return null;
      // A key or session that has ended during the wait gets no prompt.
      await this.authenticator.confirmStanding(caller);
    }
  }

  termOf(leasedUntil: Date): LeaseTerm {
    return { leaseMs: this.msUntil(leasedUntil) };
  }

  private async handOver(caller: Caller, leased: Leased, hasLeft: () => boolean): Promise<Lease | null> {
    const { execution, task, lease: token } = leased;
    // Routing by history would change the model under test from one evaluation to the next.
    const { model } = task.evals
      ? await this.profiles.get(caller, execution.profileId)
      : await this.router.route(caller, routeRequestOf(leased));
    if (hasLeft()) {
      await this.leases.release(heldBy(caller, execution.id, token));
      return null;
    }
    return {
      runId: execution.id,
      token,
      jobId: execution.jobId,
      profileId: execution.profileId,
      prompt: task.prompt,
      ...(task.evals && { evals: task.evals }),
      model: model ?? null,
      tools: task.tools ? [...task.tools] : null,
      agentId: task.countAs ?? execution.profileId,
      remainingMs: this.msUntil(leased.deadline),
      ...this.termOf(leased.leasedUntil),
    };
  }

  private msUntil(time: Date): number {
    return Math.max(time.getTime() - this.clock.now().getTime(), 0);
  }
}
