import { Body, Controller, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { McpAuthorization, McpConsent } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { Authorizations, type AuthorizationRequest } from '../oauth/authorizations.js';
import { OAuthIssuer } from '../oauth/issuer.js';
import { SessionAuthenticator } from '../sessions/session-authenticator.js';
import { McpAuthorizationRequest, McpConsentRequest } from './requests.js';

const ACCESS = {
  needs: 'key',
  description: "Only with a browser's session.",
  refuses: ['rate_limited'],
} as const;

@ApiTags('Sign-in')
@Controller('v1/mcp-consents')
export class McpConsentsController {
  constructor(
    private readonly authorizations: Authorizations,
    private readonly issuer: OAuthIssuer,
    private readonly sessions: SessionAuthenticator,
  ) {}

  @Post('describe')
  @Endpoint({
    ...ACCESS,
    name: 'signIn.describeMcpConsent',
    args: ['query'],
    summary: 'Tell which MCP client asks for what',
  })
  describe(
    @Acting() caller: Caller,
    @Req() request: FastifyRequest,
    @Body() { query }: McpAuthorizationRequest,
  ): Promise<McpAuthorization> {
    return this.authorizations.describe(this.asked(caller, request, query));
  }

  @Post('decide')
  @Endpoint({
    ...ACCESS,
    name: 'signIn.decideMcpConsent',
    args: ['query', 'allow'],
    summary: 'Allow or refuse an MCP client',
  })
  decide(
    @Acting() caller: Caller,
    @Req() request: FastifyRequest,
    @Body() { query, allow }: McpConsentRequest,
  ): Promise<McpConsent> {
    return this.authorizations.decide(
      this.asked(caller, request, query),
      this.sessions.proofOf(request),
      allow,
    );
  }

  /** A token that a program holds must not be able to grant itself another, which would outlast it. */
  private asked(caller: Caller, request: FastifyRequest, query: string): AuthorizationRequest {
    if (request.session?.csrfToken) return { caller, issuer: this.issuer.of(request), query };
    throw new Refusal('forbidden', "Consent is given in the console. Open the client's link in a browser.");
  }
}
