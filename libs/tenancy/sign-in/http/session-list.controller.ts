import { Controller, Delete, Get, Param, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { SessionEnd, SessionPage, SessionRecord } from '#libs/shared/contracts';
import { byText, Refusal } from '#libs/shared/kernel';
import { Acting, Keys, OPERATOR, type Caller } from '#libs/tenancy/orgs';
import { Endpoint, NO_ORG, pageOf, PageQuery } from '#libs/infra/platform';
import { type SessionRow } from '../tables.js';
import { SessionStore, type Selection } from '../sessions/session-store.js';
import { SessionAuthenticator } from '../sessions/session-authenticator.js';
import { SessionQuery } from './requests.js';

const order = ({ createdAt, id }: SessionRecord) => `${createdAt} ${id}`;

function toSessionPage(rows: SessionRow[], page: PageQuery, { session }: FastifyRequest): SessionPage {
  const records = rows.map(
    ({ id, kind, orgId, actor, client, resource, createdAt, lastUsedAt, expiresAt }) => ({
      id,
      kind,
      actor: orgId === NO_ORG ? OPERATOR : actor,
      client,
      ...(resource && { resource }),
      createdAt: createdAt.toISOString(),
      lastUsedAt: lastUsedAt.toISOString(),
      expiresAt: expiresAt.toISOString(),
      current: id === session?.id,
    }),
  );
  return pageOf(records.sort(byText(order)), page, order);
}

@ApiTags('Sign-in')
@Controller('v1')
export class SessionListController {
  constructor(
    private readonly store: SessionStore,
    private readonly sessions: SessionAuthenticator,
    private readonly keys: Keys,
  ) {}

  @Get('sessions')
  @Endpoint({
    name: 'signIn.listSessions',
    summary: "List the caller's own sessions",
    needs: 'key',
    orOperator: true,
  })
  async listOwn(@Req() request: FastifyRequest, @Query() page: PageQuery): Promise<SessionPage> {
    return toSessionPage(await this.store.list(this.sessions.proofOf(request)), page, request);
  }

  @Delete('sessions/:id')
  @Endpoint({
    name: 'signIn.revokeSession',
    summary: "End one of the caller's own sessions",
    needs: 'key',
    orOperator: true,
  })
  revokeOwn(@Req() request: FastifyRequest, @Param('id') id: string): Promise<SessionEnd> {
    return this.end(this.sessions.proofOf(request), id);
  }

  @Get('orgs/:org/sessions')
  @Endpoint({ name: 'members.listSessions', summary: "List the org's sessions", needs: 'org.admin' })
  async list(
    @Acting() { orgId, head }: Caller,
    @Req() request: FastifyRequest,
    @Query() query: SessionQuery,
  ): Promise<SessionPage> {
    const keys = await this.keys.known(head);
    const rows = await this.store.list({ orgId, actor: query.actor });
    return toSessionPage(
      rows.filter(({ actor }) => !keys.get(actor)?.revoked),
      query,
      request,
    );
  }

  @Delete('orgs/:org/sessions/:id')
  @Endpoint({
    name: 'members.revokeSession',
    summary: "End any of the org's sessions, on every node at once",
    lane: 'safety',
    needs: 'org.admin',
  })
  revoke(@Acting() { orgId }: Caller, @Param('id') id: string): Promise<SessionEnd> {
    return this.end({ orgId }, id);
  }

  private async end(among: Selection, id: string): Promise<SessionEnd> {
    if (await this.store.end(among, id)) return { ended: true };
    throw new Refusal('not_found', 'There is no session with that id. It may have ended already.');
  }
}
