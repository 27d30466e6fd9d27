import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { VIEW_BASES, VIEW_PATHS, type Key } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { Secrets, type Access } from '#libs/infra/platform';
import { Authenticator, type Principal } from '../authenticator.js';
import { assertPermission, teamsWith, withTeamsOf, OPERATOR, type Caller } from '../caller.js';
import { describeBinding, isBound, resolveView, UNBOUND, type Selection } from '../domain/view.js';
import { AGENT_ID, checkName, SCOPE_NAME, TEAM_ID } from '../names.js';
import type { Session } from '../session-source.js';
import { noSuchTeam } from '../domain/team.js';
import { Teams } from '../teams.js';
import { readPerson } from './person-header.js';
import { AuthSchemes, RequestLimiters } from './auth-extensions.js';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller | null;
    /** Whose key was shown, even if it is then refused. For the log. */
    principal: Principal | null;
    /** The session through which the caller came, if any. */
    session: Session | null;
  }
}

/** The scheme of MCP's routes, which take OAuth's access tokens beside the usual credentials. */
export const MCP_SCHEME = 'mcp';
export const MCP_ROUTES = Object.values(VIEW_BASES).map((base) => `/${base}/${VIEW_PATHS.mcp}`);

/** The same response whether the org is missing or merely not the caller's. */
const noSuchOrg = () =>
  new Refusal('not_found', 'There is no such org. Check its slug, and that the key belongs to it.');

const noKey = (basic = false) =>
  new Refusal(
    'unauthorized',
    `This needs a key. Send it as ${basic ? 'the password, or as ' : ''}"Authorization: Bearer <key>".`,
  );

/** git sends the key as a password, with any user name, and only after it has been challenged. */
function tokenOf({ headers }: FastifyRequest, { basic }: Access): string {
  const [, scheme = '', credential = ''] = /^(\w+) +(\S+)$/.exec(headers.authorization ?? '') ?? [];
  if (scheme.toLowerCase() === 'bearer') return credential;
  if (basic && scheme.toLowerCase() === 'basic') {
    const [user = '', password] = Buffer.from(credential, 'base64').toString().split(':');
    return password || user;
  }
  throw noKey(basic);
}

function selectionOf(request: FastifyRequest): Selection {
  // A client that takes only a base URL names its scope in the path.
  const { params, query } = request as Record<'params' | 'query', Partial<Record<keyof Selection, unknown>>>;
  const part = (name: keyof Selection) => {
    const value = params[name] ?? query[name];
    return value === undefined ? null : checkName(name, value, SCOPE_NAME);
  };
  return { project: part('project'), profile: part('profile') };
}

const orgOf = ({ params }: FastifyRequest) => (params as { org?: string }).org?.toLowerCase();

function teamOf({ query }: FastifyRequest): string | undefined {
  const { team } = query as { team?: unknown };
  return team === undefined ? undefined : checkName('team', team, TEAM_ID);
}

function labelOf({ headers }: FastifyRequest): string | undefined {
  const label = headers['x-agent-id'];
  return label ? checkName('X-Agent-Id', label, AGENT_ID) : undefined;
}

export function callerOf(request: FastifyRequest, access: Access, head: Head, key: Key | null): Caller {
  const { headers } = request;
  return {
    orgId: head.orgId,
    actor: key?.id ?? OPERATOR,
    head,
    key,
    requestId: request.id,
    agentId: key?.agentId ?? labelOf(request) ?? (key ? `key:${key.id}` : OPERATOR),
    namedPerson: readPerson(headers['x-skillhive-person']?.toString()),
    view: withTeamsOf(
      key,
      resolveView(key ?? UNBOUND, access.scoped ? selectionOf(request) : UNBOUND),
      access.scoped ? teamOf(request) : undefined,
    ),
    features:
      headers['x-skillhive-features']
        ?.toString()
        .split(',')
        .map((name) => name.trim()) ?? [],
    ifMatch: headers['if-match'],
    ifNoneMatch: headers['if-none-match'],
  };
}

/** Applies each route's access rule before its body is read, so a stranger's upload costs nothing. */
@Injectable()
export class AuthGuard {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly secrets: Secrets,
    private readonly schemes: AuthSchemes,
    private readonly limiters: RequestLimiters,
    private readonly teams: Teams,
  ) {}

  guard(fastify: FastifyInstance): void {
    fastify.decorateRequest('caller', null);
    fastify.decorateRequest('principal', null);
    fastify.decorateRequest('session', null);
    fastify.addHook('onRoute', ({ url, config }) => {
      if (url.startsWith('/v1') && !config?.access) throw new Error(`The route ${url} has no access rule.`);
    });
    fastify.addHook('onRequest', async (request, reply) => {
      const { access, url } = request.routeOptions.config;
      if (!access || access.needs === 'public') return;
      const via = MCP_ROUTES.includes(url) ? MCP_SCHEME : access.via;
      const identify = () =>
        via ? this.schemes.named(via).admit(request, access) : this.admit(request, access);
      request.caller = await identify();
      if (!request.caller) return;
      await this.limiters.only.admit(request.caller, access, reply, async () => {
        request.caller = await identify();
      });
      const { orgId, head, key, view, sessionId, deviceId } = request.caller;
      if (key) request.caller.confirm = this.authenticator.confirmerOf({ orgId, key, sessionId, deviceId });
      // An owner of the org may have named any team.
      if (key && view.team && view.team !== key.team && !(await this.teams.at(head)).has(view.team))
        throw noSuchTeam(view.team);
    });
  }

  /** By the usual credentials. Null only for the operator, on a route that is open to them. */
  async admit(request: FastifyRequest, access: Access): Promise<Caller | null> {
    const principal = await this.identify(request, access);
    return principal ? this.admitPrincipal(request, access, principal) : this.admitOperator(request, access);
  }

  admitPrincipal(request: FastifyRequest, access: Access, principal: Principal): Caller {
    const org = orgOf(request);
    request.principal = principal;
    const { head, key, session, deviceId } = principal;
    if (org !== undefined && org !== head.slug && org !== head.orgId) throw noSuchOrg();
    const { needs } = access;
    if (needs === 'operator')
      throw new Refusal('forbidden', "This needs the operator's token, SKILLHIVE_ADMIN_TOKEN.");
    const caller = callerOf(request, access, head, key);
    if (session) {
      request.session = session;
      caller.sessionId = session.id;
    }
    if (deviceId) caller.deviceId = deviceId;
    if (principal.isMember) caller.person = key.id;
    if (needs === 'key' || needs === 'public') return caller;

    if (!access.inTeam || teamsWith(caller, needs).length === 0) assertPermission(caller, needs);
    if (isBound(key) && !access.scoped) {
      throw new Refusal(
        'forbidden',
        `This concerns the whole org, and the key is bound to ${describeBinding(key)}. Use an unbound key.`,
      );
    }
    return caller;
  }

  /** Null for the operator. A cookie counts only without an Authorization header, and never for git. */
  private identify(request: FastifyRequest, access: Access): Promise<Principal | null> | null {
    if (request.headers.authorization === undefined && !access.basic) return this.identifyByCookie(request);
    const token = tokenOf(request, access);
    const digest = sha256(token);
    return this.secrets.isOperatorDigest(digest) ? null : this.authenticator.principalOfBearer(token, digest);
  }

  private async identifyByCookie(request: FastifyRequest): Promise<Principal | null> {
    const session = await this.authenticator.sessionInCookie(request);
    if (!session) throw noKey();
    request.session = session;
    return session.orgId === null ? null : this.authenticator.principalOfSession(session);
  }

  private async admitOperator(request: FastifyRequest, access: Access): Promise<Caller | null> {
    const org = orgOf(request);
    if (!access.orOperator) {
      if (access.needs === 'operator') return null;
      throw new Refusal(
        'forbidden',
        "The operator's token manages orgs, and does not act inside one. Use a key of the org.",
      );
    }
    if (org === undefined) return null;
    const head = await this.authenticator.headOf(org);
    if (!head) throw noSuchOrg();
    return callerOf(request, access, head, null);
  }
}
