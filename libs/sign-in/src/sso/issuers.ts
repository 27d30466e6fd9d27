import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Configuration } from 'openid-client';
import { Refusal } from '#libs/kernel';
import type { SealedProvider } from '#libs/orgs';
import { GuardedHttp } from '#libs/outbound';
import { Clock } from '#libs/platform';
import { claimAt, type Claims } from '../domain/claims.js';
import { MINUTE_MS } from '../domain/lifetimes.js';

const LIMITS = { maxBytes: 1 << 20, timeoutMs: 10_000 };
const REMEMBERED = { max: 1000, ttl: 10 * MINUTE_MS };
/** Anyone can begin a sign-in, and must not be able to flood an issuer through it. */
const FAILURE_REMEMBERED_MS = 10_000;
const MAX_EXCHANGES_PER_PROVIDER = 16;
const OAUTH_CODE = /^[a-z_]{1,50}$/;

/** Most servers never need it, and it would add to each start. */
const library = () => import('openid-client');

/** The secrets that bind one sign-in to the browser that began it. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

interface Discovery {
  configuration: Promise<Configuration>;
  /** When to ask again, if it has failed. */
  retryAt: number;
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
  private readonly discovered = new LRUCache<string, Discovery>(REMEMBERED);
  private readonly exchanges = new Map<string, number>();

  constructor(
    private readonly http: GuardedHttp,
    private readonly clock: Clock,
  ) {}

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

  /** The limit is on exchanges at once, and not over time, so it keeps nobody out after a flood has ended. */
  async claimsOf(
    provider: SealedProvider,
    callback: URL,
    challenge: Challenge,
  ): Promise<Claims & { sub: string }> {
    const { seal } = provider;
    const underWay = this.exchanges.get(seal) ?? 0;
    if (underWay >= MAX_EXCHANGES_PER_PROVIDER) {
      throw new Refusal(
        'rate_limited',
        'Too many sign-ins wait for the identity provider. Start again shortly.',
        {
          retryAfter: 1,
        },
      );
    }
    this.exchanges.set(seal, underWay + 1);
    try {
      return await this.exchange(provider, callback, challenge);
    } finally {
      const left = (this.exchanges.get(seal) ?? 1) - 1;
      if (left > 0) this.exchanges.set(seal, left);
      else this.exchanges.delete(seal);
    }
  }

  /** Exchanges the code in `callback`. Userinfo fills in what the ID token leaves out. */
  private async exchange(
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
    if (known && known.retryAt > this.clock.now().getTime()) return known.configuration;
    const discovery: Discovery = {
      retryAt: Infinity,
      configuration: this.discover(provider).catch((thrown: unknown) => {
        discovery.retryAt = this.clock.now().getTime() + FAILURE_REMEMBERED_MS;
        return refuse(thrown);
      }),
    };
    this.discovered.set(provider.seal, discovery);
    return discovery.configuration;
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
