import { createHash, randomBytes } from 'node:crypto';
import { Http, type TestOrg } from '#test/http.js';
import type { Visitor } from './visitor.js';

export const REDIRECT_URI = 'http://127.0.0.1/callback';
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

const encode = (fields: object) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined)).toString();

export const postForm = (url: string, path: string, fields: object) =>
  new Http(url).post(path, encode(fields), FORM);

export const register = (url: string, metadata: object = {}) =>
  new Http(url).post('/oauth/register', {
    client_name: 'Editor',
    redirect_uris: [REDIRECT_URI],
    ...metadata,
  });

/** The steps of an OAuth client one by one, so that a test can change any parameter. */
export async function beginAuthorization({ url, slug }: TestOrg, changes: Record<string, unknown> = {}) {
  const verifier = randomBytes(32).toString('base64url');
  const asked = {
    response_type: 'code',
    client_id: (await register(url)).body.client_id,
    redirect_uri: REDIRECT_URI,
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
    resource: `${url}/v1/orgs/${slug}/mcp`,
    ...changes,
  };
  const { client_id, redirect_uri, resource } = asked;
  const query = encode(asked);
  const decide = (visitor: Visitor, allow = true) =>
    visitor.post('/v1/mcp-consents/decide', { query, allow });
  const token = (fields: object, at = url) =>
    postForm(at, '/oauth/token', { client_id, resource, ...fields });
  return {
    query,
    decide,
    describe: (visitor: Visitor) => visitor.post('/v1/mcp-consents/describe', { query }),
    codeFrom: async (visitor: Visitor) => new URL((await decide(visitor)).body.url).searchParams.get('code'),
    redeem: (code: string, more = {}) =>
      token({ grant_type: 'authorization_code', code, redirect_uri, code_verifier: verifier, ...more }),
    refresh: (refresh_token: string, more = {}, at = url) =>
      token({ grant_type: 'refresh_token', refresh_token, ...more }, at),
  };
}

export async function grantTo(visitor: Visitor, org: TestOrg, changes = {}) {
  const flow = await beginAuthorization(org, changes);
  const code = await flow.codeFrom(visitor);
  const { body } = await flow.redeem(code);
  return { ...flow, code, access: body.access_token, refreshToken: body.refresh_token };
}

/** What the SDKs' clients ask of their host. It keeps all in memory, and notes where a browser should go. */
export function hostOf(redirectUrl = 'http://127.0.0.1:1/callback') {
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: { client_name: 'SDK client', redirect_uris: [redirectUrl] },
    state: () => 'a b&c',
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => void (kept.discovery = state),
    invalidateCredentials: () => void delete kept.tokens,
    redirectToAuthorization: (url: URL) => void (kept.authorizationUrl = url),
  };
}
