import { timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { Refusal, sha256 } from '#libs/shared/kernel';
import {
  assertNoDevice,
  Authenticator,
  OPERATOR,
  SessionSources,
  type AgentSession,
  type Principal,
  type Session,
  type SessionSource,
} from '#libs/tenancy/orgs';
import { Clock, Extends, NO_ORG, Secrets } from '#libs/infra/platform';
import { Cookies } from '../cookies.js';
import type { Proof, SessionRow } from '../tables.js';
import { SessionStore } from './session-store.js';

const READS = ['GET', 'HEAD'];

const ended = () =>
  Refusal.withFix(
    'unauthorized',
    'The session has ended.',
    'Sign in again; in the CLI, run "skillhive login".',
    { reason: 'session_ended' },
  );

const isSame = (left: string, right: string) =>
  timingSafeEqual(Buffer.from(sha256(left)), Buffer.from(sha256(right)));

/** Tells the auth guard whom a session stands for. */
@Extends(SessionSources)
export class SessionAuthenticator implements SessionSource {
  constructor(
    private readonly store: SessionStore,
    private readonly cookies: Cookies,
    private readonly secrets: Secrets,
    private readonly authenticator: Authenticator,
    private readonly clock: Clock,
  ) {}

  async ofCookie(request: FastifyRequest): Promise<Session | undefined> {
    const token = this.cookies.read(request, 'session');
    if (!token) return undefined;
    this.cookies.assertSameOrigin(request);
    const isIdle = (request.query as { idle?: unknown }).idle === 'true';
    const session = this.sessionOf(await this.store.useToken(token, 'browser', isIdle));
    const csrfToken = this.csrfTokenOf(token);
    if (!READS.includes(request.method) && !isSame(String(request.headers['x-csrf-token']), csrfToken)) {
      throw new Refusal(
        'forbidden',
        "A write by cookie needs the session's csrfToken as X-CSRF-Token. In the console, reload the page.",
        { reason: 'csrf' },
      );
    }
    return { ...session, csrfToken };
  }

  async ofCliToken(token: string): Promise<Session> {
    return this.sessionOf(await this.store.useToken(token, 'cli'));
  }

  async ofId(orgId: string, id: string): Promise<Session> {
    return this.sessionOf(await this.store.use(orgId, { id }));
  }

  /** Only the cookie's holder can work it out, and it outlasts a change of the secret key. */
  csrfTokenOf(cookieToken: string): string {
    return sha256(`csrf\n${cookieToken}`);
  }

  /** Moves the operator's sessions to the current secret key, and tells how many were under a previous one. */
  async resignOperator(dryRun: boolean): Promise<number> {
    const [current, ...previous] = this.operatorNames();
    const stale = (await this.store.list({ orgId: NO_ORG })).filter(({ actor }) => previous.includes(actor));
    if (!dryRun && stale.length > 0) await this.store.rename(NO_ORG, previous, current);
    return stale.length;
  }

  /** For someone who has just shown who they are. Null is the operator. */
  freshProof(who: { orgId: string; actor: string } | null): Proof {
    const { orgId, actor } = who ?? { orgId: NO_ORG, actor: this.operatorNames()[0] };
    return { orgId, actor, provenAt: this.clock.now().toISOString() };
  }

  /** For whoever the auth guard has admitted. */
  proofOf({ caller, session }: FastifyRequest): Proof {
    if (caller) assertNoDevice(caller, 'open or manage sessions');
    const proof = this.freshProof(session?.orgId === null ? null : caller);
    return session ? { ...proof, provenAt: session.provenAt.toISOString(), sessionId: session.id } : proof;
  }

  /** Throws if the proof no longer holds. Null is the operator. */
  async principalOf({ orgId, actor, sessionId }: Proof): Promise<Principal | null> {
    if (orgId !== NO_ORG) return this.authenticator.principalOfId({ orgId, id: actor, sessionId });
    if (!this.operatorNames().includes(actor)) throw ended();
    if (sessionId) await this.ofId(orgId, sessionId);
    return null;
  }

  /** The operator's rows name the token, so that they end when it changes. Each secret key has its own name for it. */
  private operatorNames(): [string, ...string[]] {
    const [current, ...previous] = this.secrets.operatorTokenIds();
    return [`${OPERATOR}:${current}`, ...previous.map((id) => `${OPERATOR}:${id}`)];
  }

  private sessionOf(row: SessionRow | undefined): Session | AgentSession {
    if (!row) throw ended();
    const { id, orgId, actor, provenAt } = row;
    if (row.kind === 'mcp') return { id, orgId, actor, provenAt, isAgent: true };
    if (orgId !== NO_ORG) return { id, orgId, actor, provenAt };
    if (!this.operatorNames().includes(actor)) throw ended();
    return { id, orgId: null, actor: OPERATOR, provenAt };
  }
}
