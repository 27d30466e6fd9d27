import { Body, Controller, Param, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { ExecutionLeases } from '../executions/execution-leases.js';
import type { AutomationRun, LeaseOffer, LeaseTerm } from '#libs/shared/contracts';
import { Acting, checkName, type Caller } from '#libs/tenancy/orgs';
import { Endpoint, type EndpointOptions } from '#libs/infra/platform';
import { LeaseToken, ID, LeaseRequest, LeaseRenewal, LeaseResult } from './lease.requests.js';
import { heldBy, PullLeases } from '../runners/pull/pull-leases.js';

const RUNNER = { needs: 'automation.run', scoped: true } as const;
const UNDER_LEASE = { ...RUNNER, refuses: ['lease_lost'] } satisfies Partial<EndpointOptions>;

const runId = (id: string) => checkName("A run's id", id, ID);

@ApiTags('Runners')
@Controller('v1/orgs/:org/leases')
export class LeasesController {
  constructor(
    private readonly pull: PullLeases,
    private readonly leases: ExecutionLeases,
  ) {}

  @Post()
  @Endpoint({
    name: 'runners.lease',
    summary: "Lease the oldest of a profile's waiting runs",
    description: "The key is bound to the profile, has it as its `agentId`, or is an owner's.",
    ...RUNNER,
  })
  async take(
    @Acting() caller: Caller,
    @Body() request: LeaseRequest,
    @Req() { socket }: FastifyRequest,
  ): Promise<LeaseOffer> {
    return { lease: await this.pull.take(caller, request, () => socket.destroyed) };
  }

  @Post(':id/renew')
  @Endpoint({ name: 'runners.renewLease', summary: "Renew a run's lease", ...UNDER_LEASE })
  async renew(
    @Acting() caller: Caller,
    @Param('id') id: string,
    @Body() { token, usage }: LeaseRenewal,
  ): Promise<LeaseTerm> {
    return this.pull.termOf(await this.leases.renew(heldBy(caller, runId(id), token), usage));
  }

  @Post(':id/release')
  @Endpoint({ name: 'runners.releaseLease', summary: 'Give a run back, for another runner', ...UNDER_LEASE })
  async release(
    @Acting() caller: Caller,
    @Param('id') id: string,
    @Body() { token }: LeaseToken,
  ): Promise<LeaseTerm> {
    await this.leases.release(heldBy(caller, runId(id), token));
    return { leaseMs: 0 };
  }

  @Post(':id/result')
  @Endpoint({
    name: 'runners.finishLease',
    summary: 'End a run with its result',
    description: 'A repeat gets the same response.',
    ...UNDER_LEASE,
  })
  finish(
    @Acting() caller: Caller,
    @Param('id') id: string,
    @Body() { token, status, output, error, usage }: LeaseResult,
  ): Promise<AutomationRun> {
    return this.leases.finish(heldBy(caller, runId(id), token), { status, output, error, usage });
  }
}
