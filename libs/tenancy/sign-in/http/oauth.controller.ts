import { randomBytes } from 'node:crypto';
import { Controller, Get, Header, Post, Req } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  ERROR_STATUS,
  type OAuthRegistration,
  type OAuthResourceMetadata,
  type OAuthServerMetadata,
  type OAuthTokens,
} from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { MCP_ROUTES } from '#libs/tenancy/orgs';
import { Clock, Endpoint, retryAfterOf } from '#libs/infra/platform';
import { endpointAt, pathOf } from '../domain/mcp-resources.js';
import { parseRegistration, registeredIdOf } from '../domain/oauth-clients.js';
import { oauthErrorOf } from '../domain/oauth-errors.js';
import { parseParameters } from '../domain/oauth-parameters.js';
import { SCOPE } from '../domain/oauth-tokens.js';
import { OAuthIssuer } from '../oauth/issuer.js';
import { RESOURCE_METADATA } from '../oauth/mcp-scheme.js';
import { GRANT_TYPES } from '../oauth/oauth-library.js';
import { TokenEndpoint } from '../oauth/token-endpoint.js';

const MAX_BODY_BYTES = 16_384;
const PATHS = { token: 'oauth/token', register: 'oauth/register', revoke: 'oauth/revoke' };

function sendRefusal(reply: FastifyReply, refusal: Refusal): void {
  const error = oauthErrorOf(refusal);
  if (error === 'temporarily_unavailable') reply.header('retry-after', retryAfterOf(refusal));
  // RFC 6749 allows a description only ASCII, without double quotes and backslashes.
  const description = refusal.message.replaceAll('"', "'").replace(/[^ -[\]-~]/g, '?');
  void reply.status(ERROR_STATUS[refusal.code]).send({ error, error_description: description });
}

const OPEN = { needs: 'public', sendRefusal } as const;

const formOf = ({ body }: FastifyRequest) => parseParameters((body as Buffer | undefined)?.toString() ?? '');

/** What MCP clients call. Its own metadata describes it, and nothing in that depends on which orgs exist. */
@ApiExcludeController()
@Controller()
export class OAuthController {
  constructor(
    private readonly issuer: OAuthIssuer,
    private readonly tokens: TokenEndpoint,
    private readonly clock: Clock,
  ) {}

  @Get(MCP_ROUTES.map((route) => RESOURCE_METADATA + route))
  @Endpoint({ needs: 'public', summary: 'Describe an MCP endpoint (RFC 9728)' })
  resourceMetadata(@Req() request: FastifyRequest): OAuthResourceMetadata {
    const issuer = this.issuer.of(request);
    const path = pathOf(request.url).slice(RESOURCE_METADATA.length + 1);
    if (!endpointAt(path))
      throw new Refusal('not_found', 'No MCP endpoint can have that address. Check the names in it.');
    return {
      resource: issuer + path,
      resource_name: 'Skillhive',
      authorization_servers: [issuer],
      scopes_supported: [SCOPE],
      bearer_methods_supported: ['header'],
    };
  }

  @Get('.well-known/oauth-authorization-server')
  @Endpoint({ needs: 'public', summary: 'Describe the authorization server (RFC 8414)' })
  serverMetadata(@Req() request: FastifyRequest): OAuthServerMetadata {
    const issuer = this.issuer.of(request);
    return {
      issuer,
      authorization_endpoint: `${issuer}/manage/authorize`,
      token_endpoint: `${issuer}/${PATHS.token}`,
      registration_endpoint: `${issuer}/${PATHS.register}`,
      revocation_endpoint: `${issuer}/${PATHS.revoke}`,
      scopes_supported: [SCOPE],
      response_types_supported: ['code'],
      response_modes_supported: ['query'],
      grant_types_supported: GRANT_TYPES,
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: ['none'],
      revocation_endpoint_auth_methods_supported: ['none'],
      authorization_response_iss_parameter_supported: true,
      client_id_metadata_document_supported: true,
    };
  }

  @Post(PATHS.register)
  @Header('cache-control', 'no-store')
  @Endpoint({ ...OPEN, summary: 'Register a client (RFC 7591)', status: 201, maxJsonBytes: MAX_BODY_BYTES })
  register(@Req() { body }: FastifyRequest): OAuthRegistration {
    const client = parseRegistration(body);
    return {
      client_id: registeredIdOf(client, randomBytes(9).toString('base64url')),
      client_id_issued_at: Math.floor(this.clock.now().getTime() / 1000),
      client_name: client.name,
      redirect_uris: client.redirectUris,
      grant_types: GRANT_TYPES,
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
      scope: SCOPE,
    };
  }

  @Post(PATHS.token)
  @Header('cache-control', 'no-store')
  @Endpoint({ ...OPEN, summary: 'Exchange a code or a refresh token', rawBody: MAX_BODY_BYTES })
  token(@Req() request: FastifyRequest): Promise<OAuthTokens> {
    return this.tokens.exchange(formOf(request), request.headers, this.issuer.of(request));
  }

  @Post(PATHS.revoke)
  @Endpoint({ ...OPEN, summary: 'End a grant (RFC 7009)', rawBody: MAX_BODY_BYTES })
  revoke(@Req() request: FastifyRequest): Promise<void> {
    return this.tokens.revoke(formOf(request));
  }
}
