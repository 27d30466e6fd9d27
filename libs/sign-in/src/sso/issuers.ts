import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Configuration } from 'openid-client';
import { Refusal } from '#libs/kernel';
import type { SealedProvider } from '#libs/orgs';
import { GuardedHttp } from '#libs/outbound';
import { claimAt, type Claims } from '../domain/claims.js';
import { MINUTE_MS } from '../domain/lifetimes.js';

const LIMITS = { maxBytes: 1 << 20, timeoutMs: 10_000 };
const REMEMBERED = { max: 1000, ttl: 10 * MINUTE_MS };
const OAUTH_CODE = /^[a-z_]{1,50}$/;

/** Most servers never need it, and it would add to each start. */
const library = () => import('openid-client');

/** The secrets that bind one sign-in to the browser that began it. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** It quotes only the library's own words and a standard error code, never what the issuer sent. */
function refusalOf(thrown: unknown): Refusal {
  const { cause, error, message } = thrown as Error & { error?: unknown };
  if (cause instanceof Refusal)
    return new Refusal('sso_failed', `The identity provider is out of reach. ${cause.message}`);
  if (error === 'access_denied')
    return new Refusal('forbidden', 'The identity provider did not let you in, or you cancelled.');
  const fault = typeof error === 'string' && OAUTH_CODE.test(error) ? error : message;
  return new Refusal(
    'sso_failed',
    `The identity provider's answer cannot be used (${fault}). An owner should check the issuer, the client and the redirect URI.`,
  );
}

const refuse = (thrown: unknown): never => {
  throw thrown instanceof Refusal ? thrown : refusalOf(thrown);
};

/** Speaks OpenID Connect with an org's issuer, always through the guard for outbound requests. */
@Injectable()
export class Issuers {
  /** By seal, which belongs to one org and changes with its settings. */
  private readonly discovered = new LRUCache<string, Promise<Configuration>>(REMEMBERED);

  constructor(private readonly http: GuardedHttp) {}

  /** Reads the discovery document afresh. */
  async check(provider: SealedProvider): Promise<void> {
    this.discovered.delete(provider.seal);
    await this.configurationOf(provider);
  }

  async authorizationUrl(
    provider: SealedProvider,
    redirectUri: string,
    challenge: Challenge,
  ): Promise<string> {
    const [oidc, configuration] = await Promise.all([library(), this.configurationOf(provider)]);
    return oidc.buildAuthorizationUrl(configuration, {
      redirect_uri: redirectUri,
      scope: [...new Set(['openid', ...provider.scopes])].join(' '),
      state: challenge.state,
      nonce: challenge.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(challenge.verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  /** Exchanges the code in `callback`. Userinfo fills in what the ID token leaves out. */
  async claimsOf(
    provider: SealedProvider,
    callback: URL,
    challenge: Challenge,
  ): Promise<Claims & { sub: string }> {
    const [oidc, configuration] = await Promise.all([library(), this.configurationOf(provider)]);
    const tokens = await oidc
      .authorizationCodeGrant(configuration, callback, {
        expectedState: challenge.state,
        expectedNonce: challenge.nonce,
        pkceCodeVerifier: challenge.verifier,
      })
      .catch(refuse);
    const claims = tokens.claims() ?? refuse(new Error('it holds no ID token'));
    const isWhole = claimAt(claims, provider.groupsClaim) !== undefined && claims.name !== undefined;
    if (isWhole || !configuration.serverMetadata().userinfo_endpoint) return claims;
    return {
      ...(await oidc.fetchUserInfo(configuration, tokens.access_token, claims.sub).catch(refuse)),
      ...claims,
    };
  }

  private configurationOf(provider: SealedProvider): Promise<Configuration> {
    const known = this.discovered.get(provider.seal);
    if (known) return known;
    const discovering = this.discover(provider).catch((thrown: unknown) => {
      this.discovered.delete(provider.seal);
      return refuse(thrown);
    });
    this.discovered.set(provider.seal, discovering);
    return discovering;
  }

  private async discover({ issuer, clientId, clientSecret }: SealedProvider): Promise<Configuration> {
    const oidc = await library();
    const configuration = await oidc.discovery(
      new URL(issuer),
      clientId,
      undefined,
      // Providers disagree on how Basic escapes a secret, so the form is preferred where it is offered.
      (server, ...rest) => {
        const takesForm = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
        const method = takesForm ? oidc.ClientSecretPost : oidc.ClientSecretBasic;
        const authenticate = clientSecret ? method(clientSecret) : oidc.None();
        authenticate(server, ...rest);
      },
      {
        [oidc.customFetch]: this.http.fetchWithin(LIMITS),
        execute: [
          oidc.enableNonRepudiationChecks,
          // eslint-disable-next-line @typescript-eslint/no-deprecated -- only for a host that the operator has allowed
          ...(issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : []),
        ],
      },
    );
    // The browser is sent there. This throws unless it is a web address, and as secure as the issuer.
    oidc.buildAuthorizationUrl(configuration, {});
    return configuration;
  }
}
