import { Controller, Get, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { Session } from '#libs/contracts';
import { OPERATOR } from '#libs/orgs';
import { Endpoint } from '#libs/platform';

@ApiTags('Sign-in')
@Controller('v1/session')
export class SessionController {
  @Get()
  @Endpoint({ summary: 'Tell who is signed in', needs: 'key', orOperator: true, answers: { 200: 'Session' } })
  read(@Req() { caller }: FastifyRequest): Session {
    const {
      name = 'Operator',
      role = null,
      permissions = [],
      project = null,
      profile = null,
    } = caller?.key ?? {};
    return {
      kind: caller ? 'key' : 'operator',
      org: caller && { id: caller.orgId, slug: caller.head.slug },
      actor: caller?.actor ?? OPERATOR,
      name,
      role,
      permissions,
      project,
      profile,
    };
  }
}
