import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { OAuthTokens } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { AttemptLimiter, RateLimiter, SharedCounts } from '#libs/tenancy/limits';
import { Authenticator } from '#libs/tenancy/orgs';
import { Clock } from '#libs/infra/platform';
import { endpointOfResource } from '../domain/mcp-resources.js';
import { oauthRefusal } from '../domain/oauth-errors.js';
import type { Parameters } from '../domain/oauth-parameters.js';
import { SCOPE, useOf } from '../domain/oauth-tokens.js';
import { SessionStore } from '../sessions/session-store.js';
import { GRANT_TYPES, runOAuth, type Model } from './oauth-library.js';
import { TokenStore, type KnownToken } from './token-store.js';

/** Each leaves rows behind. A client needs one in an hour. */
const ISSUES_PER_GRANT = 60;
/** For the library, which would ask the machine's clock. The store finds nothing that has expired. */
const NEVER = new Date(8.64e15);

const ended = () => oauthRefusal('invalid_grant', 'The grant has ended. Sign in again.');

/** Exchanges codes and refresh tokens, and revokes grants. */
@Injectable()
export class TokenEndpoint {
  private readonly issues: AttemptLimiter;

  constructor(
    private readonly tokens: TokenStore,
    private readonly sessions: SessionStore,
    private readonly authenticator: Authenticator,
    private readonly rates: RateLimiter,
    private readonly clock: Clock,
    counts: SharedCounts,
  ) {
    this.issues = new AttemptLimiter(clock, counts, ISSUES_PER_GRANT, 'requests for tokens under this grant');
  }

  async exchange(parameters: Parameters, headers: IncomingHttpHeaders, issuer: string): Promise<OAuthTokens> {
    if (parameters.grant_type && !GRANT_TYPES.includes(parameters.grant_type))
      throw oauthRefusal('unsupported_grant_type', `grant_type must be ${GRANT_TYPES.join(' or ')}.`);
    const load = async (token: string, kind: 'code' | 'refresh') => {
      const known = await this.tokens.find(token, kind);
      if (!known) return undefined;
      const { resource } = parameters;
      if (resource && endpointOfResource(resource, issuer)?.path !== known.grant.resource)
        throw oauthRefusal('invalid_target', 'The grant is for another resource. Sign in to this one.');
      const client = { id: known.grant.clientId ?? '', grants: GRANT_TYPES };
      return { client, user: known, scope: [SCOPE], expiresAt: NEVER };
    };
    const spend = ({ user }: { user: object }) => this.spend(user as KnownToken);
    const model: Model = {
      // A public client proves nothing here. The library compares its id with that of the grant.
      getClient: (id) => Promise.resolve({ id, grants: GRANT_TYPES }),
      async getAuthorizationCode(authorizationCode) {
        const found = await load(authorizationCode, 'code');
        return found?.user.binding && { ...found, ...found.user.binding, authorizationCode };
      },
      async getRefreshToken(refreshToken) {
        const found = await load(refreshToken, 'refresh');
        return found && { ...found, refreshToken };
      },
      revokeAuthorizationCode: spend,
      revokeToken: spend,
      saveToken: async (token, client, user) => {
        const issued = await this.tokens.issue((user as KnownToken).grant);
        if (!issued) throw ended();
        return { ...token, ...issued, client, user };
      },
    };
    return (await runOAuth('token', parameters, { model, headers })) as OAuthTokens;
  }

  /** Either token ends the whole grant. An unknown one is no error (RFC 7009, 2.2). */
  async revoke({ token }: Parameters): Promise<void> {
    if (!token) throw oauthRefusal('invalid_request', 'Give the token, in a form.');
    const known = await this.tokens.find(token, 'access', 'refresh');
    if (known) await this.sessions.end(known.grant, known.grant.id);
  }

  private async spend(token: KnownToken): Promise<boolean> {
    // No limit holds a reuse back, or whoever stole the token could hide behind it.
    if (useOf(token, this.clock.now()) !== 'reuse') await this.admit(token);
    return this.tokens.spend(token);
  }

  /** Comes before the token is spent, so that after a failure that passes the client can send it again. */
  private async admit({ grant: { orgId, actor, id } }: KnownToken): Promise<void> {
    const { head } = await this.authenticator.principalOfId({ orgId, id: actor }).catch((error: unknown) => {
      const isRefused = error instanceof Refusal && error.code === 'unauthorized';
      throw isRefused ? oauthRefusal('invalid_grant', error.message) : error;
    });
    await this.rates.admit(head);
    await this.issues.take(id);
  }
}
