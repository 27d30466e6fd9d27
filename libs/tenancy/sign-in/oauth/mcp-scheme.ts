import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#libs/shared/kernel';
import {
  Authenticator,
  AuthGuard,
  AuthSchemes,
  MCP_SCHEME,
  type AuthScheme,
  type Caller,
  type Principal,
} from '#libs/tenancy/orgs';
import { Extends, PROBLEM_TYPE, problemOf, sendProblem, type Access } from '#libs/infra/platform';
import { endpointAt, pathOf } from '../domain/mcp-resources.js';
import { SCOPE, TOKEN_PREFIX } from '../domain/oauth-tokens.js';
import { SessionAuthenticator } from '../sessions/session-authenticator.js';
import { OAuthIssuer } from './issuer.js';
import { TokenStore } from './token-store.js';

export const RESOURCE_METADATA = '.well-known/oauth-protected-resource';

const ACCESS_TOKEN = new RegExp(`^bearer +(${TOKEN_PREFIX}\\S+)$`, 'i');

/** The `sendRefusal` of MCP's routes. Their 401 tells a client where it can sign in (RFC 9728, 5.1). */
export function sendMcpRefusal(reply: FastifyReply, refusal: Refusal): void {
  const { resourceMetadata } = refusal.details;
  if (typeof resourceMetadata !== 'string') {
    sendProblem(reply, refusal);
    return;
  }
  const error = reply.request.headers.authorization ? ', error="invalid_token"' : '';
  void reply
    .status(401)
    .header('www-authenticate', `Bearer resource_metadata="${resourceMetadata}", scope="${SCOPE}"${error}`)
    .type(PROBLEM_TYPE)
    .send(JSON.stringify(problemOf(refusal)));
}

/** Admits the callers of MCP's routes: those whom any route admits, and access tokens, which no other route knows. */
@Extends(AuthSchemes)
export class McpScheme implements AuthScheme {
  readonly scheme = MCP_SCHEME;

  constructor(
    private readonly guard: AuthGuard,
    private readonly authenticator: Authenticator,
    private readonly sessions: SessionAuthenticator,
    private readonly tokens: TokenStore,
    private readonly issuer: OAuthIssuer,
  ) {}

  async admit(request: FastifyRequest, access: Access): Promise<Caller> {
    const token = ACCESS_TOKEN.exec(request.headers.authorization ?? '')?.[1];
    try {
      if (token) return this.guard.admitPrincipal(request, access, await this.principalOf(token, request));
      const caller = await this.guard.admit(request, access);
      if (!caller) throw new Error('An MCP route is open to the operator.');
      return caller;
    } catch (error) {
      throw error instanceof Refusal && error.code === 'unauthorized'
        ? this.challenge(request, error)
        : error;
    }
  }

  private async principalOf(token: string, { url }: FastifyRequest): Promise<Principal> {
    const { grant } = (await this.tokens.find(token, 'access')) ?? {};
    if (!grant)
      throw new Refusal(
        'unauthorized',
        'The access token has expired or ended. Refresh it, or sign in again.',
      );
    if (grant.resource !== endpointAt(url)?.path)
      throw new Refusal('unauthorized', 'The access token is for another MCP endpoint. Sign in to this one.');
    return this.authenticator.principalOfSession(await this.sessions.ofId(grant.orgId, grant.id));
  }

  private challenge(request: FastifyRequest, refusal: Refusal): Refusal {
    const [issuer, endpoint] = [this.issuer.find(request), endpointAt(request.url)];
    if (!issuer || !endpoint) return refusal;
    // As the client spelt it, since it compares the metadata's `resource` with its own address.
    const resourceMetadata = `${issuer}/${RESOURCE_METADATA}${pathOf(request.url)}`;
    return new Refusal(refusal.code, refusal.message, { ...refusal.details, resourceMetadata });
  }
}
