import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { SESSION_TOKEN_PREFIX, type Session } from '#libs/shared/contracts';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { AttemptLimiter, RateLimiter, SharedCounts } from '#libs/tenancy/limits';
import { Authenticator, OPERATOR, type Principal } from '#libs/tenancy/orgs';
import { Clock, Secrets } from '#libs/infra/platform';
import { Cookies } from '../cookies.js';
import { LIFETIMES } from '../domain/lifetimes.js';
import { networkOf } from '../domain/network.js';
import { describeBrowser } from '../domain/user-agent.js';
import type { Proof } from '../tables.js';
import { SessionStore } from './session-store.js';
import { SessionAuthenticator } from './session-authenticator.js';

const FAILURES_PER_ADDRESS = 20;

/** Null is the operator. */
export function describeSession(principal: Principal | null, csrfToken?: string): Session {
  const {
    name = 'Operator',
    role = null,
    permissions = [],
    team,
    teams,
    project = null,
    profile = null,
  } = principal?.key ?? {};
  return {
    kind: principal ? (principal.isMember ? 'member' : 'key') : 'operator',
    org: principal && { id: principal.head.orgId, slug: principal.head.slug },
    actor: principal?.key.id ?? OPERATOR,
    name,
    role,
    permissions,
    team,
    teams,
    project,
    profile,
    csrfToken,
  };
}

/** What every way of signing a browser in has in common. */
@Injectable()
export class BrowserSignIn {
  private readonly failures: AttemptLimiter;

  constructor(
    private readonly store: SessionStore,
    private readonly sessions: SessionAuthenticator,
    private readonly cookies: Cookies,
    private readonly authenticator: Authenticator,
    private readonly secrets: Secrets,
    private readonly rates: RateLimiter,
    clock: Clock,
    counts: SharedCounts,
  ) {
    this.failures = new AttemptLimiter(
      clock,
      counts,
      FAILURES_PER_ADDRESS,
      'failed sign-ins from your address',
    );
  }

  /** Sets the cookie of a new session if `prove` succeeds, and ends the session that the browser had. */
  async admit(reply: FastifyReply, prove: () => Promise<Proof>): Promise<Session> {
    const { request } = reply;
    this.cookies.assertSameOrigin(request);
    this.cookies.assertKeepable(request);
    // Only a failure meets the limit, so nobody can lock others out, even behind one proxy.
    const proof = await prove().catch(async (error: unknown) => {
      if (error instanceof Refusal && error.code === 'unauthorized')
        await this.failures.take(networkOf(request.ip));
      throw error;
    });
    const principal = await this.sessions.principalOf(proof);
    if (principal) await this.rates.admit(principal.head, 'sign-in');
    const earlier = await this.store.useToken(this.cookies.read(request, 'session') ?? '', 'browser');
    if (earlier) await this.store.end(earlier, earlier.id);
    const token = await this.store.open(proof, 'browser', describeBrowser(request.headers['user-agent']));
    this.cookies.set(reply, 'session', token, LIFETIMES.browser.atMostMs);
    return describeSession(principal, this.sessions.csrfTokenOf(token));
  }

  async proveKey(token: string): Promise<Proof> {
    if (this.secrets.isOperatorDigest(sha256(token))) return this.sessions.freshProof(null);
    if (token.startsWith(SESSION_TOKEN_PREFIX))
      throw new Refusal('unauthorized', 'That is the token of a login, not a key. Run "skillhive console".');
    const { head, key } = await this.authenticator.principalOf(token);
    return this.sessions.freshProof({ orgId: head.orgId, actor: key.id });
  }
}
