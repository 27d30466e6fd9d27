import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { OPERATOR, type Caller } from '#libs/orgs';
import type { Access } from '#libs/platform';
import { makesChanges } from '../domain/lanes.js';
import { ChangePacer } from '../rates/change-pacer.js';
import { RateLimiter } from '../rates/rate-limiter.js';

function isChange({ request }: FastifyReply, { needs, lane }: Access): boolean {
  if (request.method === 'GET' || request.method === 'HEAD' || lane === 'safety') return false;
  // An audit that stores nothing costs as much as an upload.
  return makesChanges(needs) || !!request.routeOptions.config.upload;
}

const endOf = ({ raw, request }: FastifyReply) =>
  new Promise<void>((resolve) => {
    if (request.socket.destroyed) resolve();
    else raw.once('close', resolve);
  });

/** Applies an org's limits to each request that the gate admits, before its body is read. */
@Injectable()
export class RequestLimiter {
  constructor(
    private readonly rates: RateLimiter,
    private readonly pacer: ChangePacer,
  ) {}

  admit({ head, actor }: Caller, access: Access, reply: FastifyReply): Promise<void> {
    if (actor === OPERATOR) return Promise.resolve();
    const counted = this.rates.admit(head, access.lane);
    return isChange(reply, access) ? counted.then(() => this.pacer.enter(head, endOf(reply))) : counted;
  }
}
