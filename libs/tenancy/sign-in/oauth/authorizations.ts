import { Injectable } from '@nestjs/common';
import type { McpAuthorization, McpConsent, McpEndpoint, McpRedirect } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { asAgent, assertPermission, resolveView, type Caller } from '#libs/tenancy/orgs';
import { endpointOfResource } from '../domain/mcp-resources.js';
import {
  clientNameOf,
  isDocumentId,
  parseRegisteredId,
  type ClientMetadata,
} from '../domain/oauth-clients.js';
import { oauthRefusal } from '../domain/oauth-errors.js';
import { parseParameters, type Parameters } from '../domain/oauth-parameters.js';
import { isRegistered, REDIRECT_RULE, redirectOf, withResponse } from '../domain/redirect-uris.js';
import type { Proof } from '../tables.js';
import { ClientDocuments } from './client-documents.js';
import { GRANT_TYPES, runOAuth, type Model } from './oauth-library.js';
import { TokenStore } from './token-store.js';

const S256_CHALLENGE = /^[\w-]{43}$/;

export interface AuthorizationRequest {
  caller: Caller;
  issuer: string;
  query: string;
}

type Client = ClientMetadata & Pick<McpAuthorization, 'publisher'>;

/** The client's mistake, which the person who is shown it cannot mend. */
const faulty = (oauthError: string, fault: string) =>
  oauthRefusal(oauthError, `The client ${fault}. Update it, or connect it with a key instead.`);

function challengeIn({ code_challenge: challenge = '', code_challenge_method: method }: Parameters): string {
  if (method === 'S256' && S256_CHALLENGE.test(challenge)) return challenge;
  throw faulty('invalid_request', 'sent no code_challenge of the method S256');
}

function endpointIn(
  { resource }: Parameters,
  { caller: { head }, issuer }: AuthorizationRequest,
): McpEndpoint {
  if (!resource) throw faulty('invalid_target', 'did not name its MCP endpoint in the parameter resource');
  const endpoint = endpointOfResource(resource, issuer);
  if (!endpoint) {
    throw oauthRefusal(
      'invalid_target',
      `The client asks for an address that is no MCP endpoint of this server. Give it ${issuer}/v1/orgs/${head.slug}/mcp.`,
    );
  }
  if ([head.slug, head.orgId].includes(endpoint.org)) return endpoint;
  throw new Refusal(
    'forbidden',
    `The client asks for the org ${endpoint.org}, and you are signed in to ${head.slug}. Use another account.`,
  );
}

/**
 * The authorization endpoint, whose page is the console's. A faulty request is shown there and never redirected:
 * anyone can register a client, so only the person's decision may send their browser to one.
 */
@Injectable()
export class Authorizations {
  constructor(
    private readonly documents: ClientDocuments,
    private readonly tokens: TokenStore,
  ) {}

  async describe(request: AuthorizationRequest): Promise<McpAuthorization> {
    return (await this.check(request)).authorization;
  }

  async decide(request: AuthorizationRequest, proof: Proof, allow: boolean): Promise<McpConsent> {
    const { authorization, clientId, binding, state } = await this.check(request);
    const consent = { client: authorization.client, clientId, resource: authorization.endpoint.path };
    const response = allow
      ? { code: await this.tokens.grant(proof, consent, binding) }
      : { error: 'access_denied', error_description: 'The person refused.' };
    return { url: withResponse(binding.redirectUri, { ...response, state, iss: request.issuer }) };
  }

  private async check(request: AuthorizationRequest) {
    const { caller, query } = request;
    const parameters = parseParameters(query);
    const { client_id: clientId, redirect_uri: redirectUri = '', state } = parameters;
    if (!clientId) throw faulty('invalid_request', 'sent no client_id');
    const redirect = redirectOf(redirectUri);
    if (!redirect) throw faulty('invalid_request', `needs a redirect_uri with ${REDIRECT_RULE}`);
    const codeChallenge = challengeIn(parameters);
    const endpoint = endpointIn(parameters, request);

    const key = caller.key && asAgent(caller.key, !!caller.person);
    assertPermission({ ...caller, key }, 'skill.use', 'MCP');
    if (key) resolveView(key, endpoint);

    const { name, publisher, redirectUris } = await this.clientOf(caller, clientId, redirectUri, redirect);
    const model: Model = {
      getClient: () => Promise.resolve({ id: clientId, redirectUris, grants: GRANT_TYPES }),
      validateRedirectUri: (uri) => Promise.resolve(isRegistered(uri, redirectUris)),
      // Nothing is stored before the person has decided.
      saveAuthorizationCode: (code, client, user) => Promise.resolve({ ...code, client, user }),
    };
    await runOAuth('authorize', parameters, { model, user: caller });

    const permissions = key?.permissions ?? [];
    const authorization: McpAuthorization = { client: name, publisher, redirect, endpoint, permissions };
    return { authorization, clientId, binding: { redirectUri, codeChallenge }, state };
  }

  private async clientOf(
    caller: Caller,
    id: string,
    redirectUri: string,
    redirect: McpRedirect,
  ): Promise<Client> {
    if (!isDocumentId(id)) {
      const registered = parseRegisteredId(id);
      if (registered) return { ...registered, publisher: null };
      throw oauthRefusal(
        'invalid_client',
        'This server gave out no such client_id. Remove the id from the settings of the client, which then registers itself.',
      );
    }
    const reading = await this.documents.read(caller, id);
    if (!('unreachable' in reading)) return { ...reading, publisher: new URL(id).host };
    // A client that has a document never falls back on registering, so a server without internet would shut it
    // out. This gives it what registering would: a name that nobody vouches for, and a code on the same machine.
    if (redirect.kind === 'loopback')
      return {
        name: clientNameOf(id.slice('https://'.length)),
        redirectUris: [redirectUri],
        publisher: null,
      };
    throw oauthRefusal(
      'invalid_client',
      `The client's metadata document could not be read. ${reading.unreachable}`,
    );
  }
}
