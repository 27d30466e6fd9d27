import type { FastifyReply } from 'fastify';
import { OPERATOR, RequestLimiters, type Caller } from '#libs/tenancy/orgs';
import { giveWayToSmallCalls, Extends, onRequestEnd, type Access } from '#libs/infra/platform';
import { makesChanges, rankOf } from '../domain/lanes.js';
import { Admission } from '../rates/admission.js';
import { ChangePacer } from '../rates/change-pacer.js';
import { RateLimiter } from '../rates/rate-limiter.js';

function isChange({ request }: FastifyReply, access: Access): boolean {
  if (request.method === 'GET' || request.method === 'HEAD' || access.lane === 'safety') return false;
  // An audit that stores nothing costs as much as an upload.
  return makesChanges(access) || !!request.routeOptions.config.upload;
}

const endOf = (reply: FastifyReply) => new Promise<void>((resolve) => onRequestEnd(reply, resolve));

/** Applies an org's limits to each request that the auth guard admits, before its body is read. */
@Extends(RequestLimiters)
export class RequestLimiter {
  constructor(
    private readonly rates: RateLimiter,
    private readonly pacer: ChangePacer,
    private readonly admission: Admission,
  ) {}

  admit(
    { head, actor, key, deviceId }: Caller,
    access: Access,
    reply: FastifyReply,
    identifyAgain: () => Promise<void>,
  ): Promise<void> {
    if (actor === OPERATOR) return Promise.resolve();
    // A device that has ended can still report, and must not use up the allowance of the others.
    const rank = !key ? deviceId && 'ended' : access.lane === 'safety' ? rankOf(key) : '';
    const counted = this.rates.admit(head, access.lane, rank);
    const { weight } = reply.request.routeOptions.config;
    if (weight) {
      const entrant = {
        party: head.orgId,
        weight,
        reply,
        isPatient: access.lane === 'downloads',
        identifyAgain,
      };
      return counted.then(() => this.admission.enter(entrant));
    }
    giveWayToSmallCalls();
    return isChange(reply, access) ? counted.then(() => this.pacer.enter(head, endOf(reply))) : counted;
  }
}
