import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Session } from '#libs/contracts';
import { Acting, type Caller } from '#libs/orgs';
import { Endpoint } from '#libs/platform';

@ApiTags('Sign-in')
@Controller('v1/session')
export class SessionController {
  @Get()
  @Endpoint({ summary: 'Tell who is signed in', needs: 'key', answers: { 200: 'Session' } })
  read(@Acting() { head, key, actor }: Caller): Session {
    const { name = '', role = null, permissions = [], project = null, profile = null } = key ?? {};
    return {
      kind: 'key',
      org: { id: head.orgId, slug: head.slug },
      actor,
      name,
      role,
      permissions,
      project,
      profile,
    };
  }
}
