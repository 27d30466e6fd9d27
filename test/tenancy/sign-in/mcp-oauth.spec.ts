import { get } from 'node:http';
import { json } from 'node:stream/consumers';
import * as v2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { redact } from '#libs/formats/audit';
import { DAY_MS, HOUR_MS } from '#libs/shared/kernel';
import { tablesHolding } from '#test/dump.js';
import { Http, type TestOrg } from '#test/http.js';
import { sharedServer, startOwnServer } from '#test/server.js';
import { describeOnServers } from '#test/storage.js';
import { startIdentityProvider } from './identity-provider.js';
import { beginAuthorization, grantTo, hostOf, postForm, register } from './mcp-client.js';
import { bySso, Visitor, withKey } from './visitor.js';

const server = await sharedServer();
const anyone = new Http(server.url);
const provider = await startIdentityProvider();
let org: TestOrg;
let browser: Visitor;

afterAll(() => provider.stop());
beforeEach(async () => {
  org = await server.createOrg();
  browser = await withKey(org);
});

async function signIn(groups = ['platform']) {
  server.allowFetch(provider.host);
  await org.put('/sso', await provider.register(org));
  provider.accounts.set('ada', { name: 'Ada', groups });
  return bySso(org, provider, 'ada');
}

const rpc = (token: string, method: string, params = {}, url = `${org.base}/mcp`) =>
  new Http(url, token).post('', { jsonrpc: '2.0', id: 1, method, params });
const statusOf = async (token: string, url?: string) => (await rpc(token, 'ping', {}, url)).status;
const callTool = async (token: string, name: string, input: object) =>
  (await rpc(token, 'tools/call', { name, arguments: input })).body.result;
const grants = async () => (await org.items('/sessions')).filter(({ kind }) => kind === 'mcp');

describe.each([
  ['SDK 1', Client, StreamableHTTPClientTransport, '/mcp'],
  ['SDK 2', v2.Client, v2.StreamableHTTPClientTransport, '/projects/web/mcp'],
])('the client of %s', (_name, SdkClient, Transport, path) => {
  it("signs in through the company's provider, refreshes, and ends with a suspension", async () => {
    const authProvider = hostOf();
    const transport = () => new Transport(new URL(org.base + path), { authProvider });
    const newClient = () => new SdkClient({ name: 'test', version: '1' });
    const first = transport();
    await expect(newClient().connect(first)).rejects.toThrow(/Unauthorized/);

    const { visitor, id } = await signIn();
    const { pathname, search: query } = authProvider.kept.authorizationUrl;
    expect(pathname).toBe('/manage/authorize');
    const { body } = await visitor.post('/v1/mcp-consents/decide', { query, allow: true });
    const { code, ...rest } = Object.fromEntries(new URL(body.url).searchParams);
    expect(rest).toEqual({ state: 'a b&c', iss: server.url });
    await first.finishAuth(code, rest.iss);

    const client = newClient();
    await client.connect(transport());
    const read = () => client.callTool({ name: 'read_skill', arguments: { key: 'commit-message' } });
    expect((await read()).isError).toBeUndefined();

    const earlier = authProvider.kept.tokens;
    server.clock.advance(HOUR_MS);
    expect((await read()).isError).toBeUndefined();
    expect(authProvider.kept.tokens.refresh_token).not.toBe(earlier.refresh_token);

    const { access_token: token } = authProvider.kept.tokens;
    await org.post(`/members/${id}/suspend`);
    expect(await statusOf(token, org.base + path)).toBe(401);
    await org.post(`/members/${id}/restore`);
    await expect(read()).rejects.toThrow(/Unauthorized/);
    await client.close();
  });
});

describe('discovery', () => {
  it.each(['/mcp', '/projects/web/mcp', '/profiles/ops/mcp'])(
    'leads from a 401 at %s to the metadata, whether or not the org exists',
    async (view) => {
      for (const slug of [org.slug, 'no-such-org']) {
        const path = `/v1/orgs/${slug}${view}`;
        const metadata = `/.well-known/oauth-protected-resource${path}`;
        const challenge = `Bearer resource_metadata="${server.url}${metadata}", scope="agent"`;
        const refused = [await anyone.post(path, {}), await new Http(server.url, 'sho_wrong').get(path)];
        expect(refused.map(({ status, headers }) => [status, headers.get('www-authenticate')])).toEqual([
          [401, challenge],
          [401, `${challenge}, error="invalid_token"`],
        ]);
        expect((await anyone.get(metadata)).body).toMatchObject({
          resource: server.url + path,
          authorization_servers: [server.url],
        });
      }
    },
  );

  it('trusts no Host header but that of loopback, without a public URL', async () => {
    const asked = (host: string) =>
      new Promise((resolve) =>
        get(`${server.url}/.well-known/oauth-authorization-server`, { headers: { host } }, (response) =>
          resolve(json(response)),
        ),
      );
    expect(await asked('localhost:8080')).toMatchObject({ issuer: 'http://localhost:8080' });
    expect(await asked('hive.test')).toMatchObject({ detail: expect.stringMatching(/SKILLHIVE_PUBLIC_URL/) });
  });
});

describe('registration', () => {
  it.each([
    [{ redirect_uris: [] }, 'invalid_redirect_uri'],
    [{ redirect_uris: ['javascript://localhost/%0aalert(1)'] }, 'invalid_redirect_uri'],
    [{ redirect_uris: Array(20).fill(`https://example.com/${'a'.repeat(100)}`) }, 'invalid_client_metadata'],
    [{ client_name: 'a'.repeat(20_000) }, 'invalid_request'],
  ])('refuses bad metadata (%#)', async (metadata, error) => {
    expect((await register(server.url, metadata)).body).toEqual({
      error,
      error_description: expect.any(String),
    });
  });

  it('makes a public client of one that asks for a secret', async () => {
    const { status, body } = await register(server.url, { token_endpoint_auth_method: 'client_secret_post' });
    expect([status, body.token_endpoint_auth_method, body.client_secret]).toEqual([201, 'none', undefined]);
  });
});

describe('consent', () => {
  it('says who asks for what, and stores nothing until it is given', async () => {
    const redirect_uri = 'cursor://anysphere.cursor-mcp/oauth/callback?a=b%20c';
    const { client_id } = (await register(server.url, { redirect_uris: [redirect_uri] })).body;
    const flow = await beginAuthorization(org, {
      client_id,
      redirect_uri,
      state: 's',
      scope: 'openid admin',
    });
    expect((await flow.describe(browser)).body).toEqual({
      client: 'Editor',
      publisher: null,
      redirect: { kind: 'app', place: 'cursor://anysphere.cursor-mcp' },
      endpoint: { path: `/v1/orgs/${org.slug}/mcp`, org: org.slug, project: null, profile: null },
      permissions: ['skill.use', 'skill.author', 'run.report', 'automation.run'],
    });
    const { url } = (await flow.decide(browser, false)).body;
    expect(url.startsWith(`${redirect_uri}&error=access_denied&`)).toBe(true);
    expect(Object.fromEntries(new URL(url).searchParams)).toMatchObject({ state: 's', iss: server.url });
    expect(await grants()).toEqual([]);
    expect((await flow.redeem(await flow.codeFrom(browser))).body.scope).toBe('agent');
  });

  it.each([
    [{ code_challenge: undefined }, /code_challenge/],
    [{ code_challenge_method: 'plain' }, /S256/],
    [{ code_challenge_method: undefined }, /S256/],
    [{ response_type: 'token' }, /response_type/],
    [{ client_id: 'mine' }, /no such client_id/],
    [{ redirect_uri: 'http://127.0.0.1/other' }, /does not match/],
    [{ redirect_uri: undefined }, /needs a redirect_uri/],
    [{ state: 'a\0' }, /state/],
    [{ resource: undefined }, /did not name/],
    [{ resource: 'https://other.test/v1/orgs/acme/mcp' }, /no MCP endpoint of this server/],
  ])('refuses %j, and redirects nowhere', async (changes, cause) => {
    const flow = await beginAuthorization(org, changes);
    for (const allow of [true, false]) {
      const { status, body } = await flow.decide(browser, allow);
      expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
    }
    expect(await grants()).toEqual([]);
  });

  it('is given only by a browser, for what its person may use', async () => {
    const flow = await beginAuthorization(org);
    const device = (await org.post('/devices', { name: 'laptop' })).body.token;
    for (const token of [org.apiKey, device, await browser.logCliIn()])
      expect((await flow.decide(new Visitor(server.url, token))).status).toBe(403);
    expect((await flow.decide(await withKey(await server.createOrg()))).body.detail).toMatch(
      /signed in to org-/,
    );
    const reporter = await withKey(await org.as({ permissions: ['run.report'] }));
    expect((await flow.decide(reporter)).body.detail).toMatch(/skill\.use/);

    const bound = await withKey(await org.as({ role: 'agent', project: 'web' }));
    const other = await beginAuthorization(org, { resource: `${org.base}/projects/api/mcp` });
    expect((await other.decide(bound)).body.detail).toMatch(/bound to project:web/);
    browser.csrfToken = 'wrong';
    expect((await flow.decide(browser)).status).toBe(403);
    expect(await grants()).toEqual([]);
  });
});

describe('a code', () => {
  it.each([
    [{ code_verifier: 'a'.repeat(43) }, 'invalid_grant'],
    [{ code_verifier: undefined }, 'invalid_grant'],
    [{ client_id: 'another' }, 'invalid_grant'],
    [{ client_id: undefined }, 'invalid_client'],
    [{ redirect_uri: 'http://127.0.0.1:2/callback' }, 'invalid_request'],
    [{ resource: 'https://other.test/mcp' }, 'invalid_target'],
    [{ grant_type: 'client_credentials' }, 'unsupported_grant_type'],
  ])('is refused with %j', async (changes, error) => {
    const flow = await beginAuthorization(org);
    const { status, body } = await flow.redeem(await flow.codeFrom(browser), changes);
    expect([status, body.error]).toEqual([400, error]);
  });

  it('works once, and a second use ends what the first got', async () => {
    const { redeem, code, access } = await grantTo(browser, org);
    expect(await statusOf(access)).toBe(200);
    expect((await redeem(code)).body.error).toBe('invalid_grant');
    expect(await statusOf(access)).toBe(401);

    const flow = await beginAuthorization(org);
    const raced = await flow.codeFrom(browser);
    const responses = await Promise.all([1, 2, 3, 4].map(() => flow.redeem(raced)));
    expect(responses.filter(({ body }) => body.error !== 'invalid_grant').length).toBeLessThan(2);
  });

  it('lasts a minute, and then leaves no grant', async () => {
    const flow = await beginAuthorization(org);
    const code = await flow.codeFrom(browser);
    server.clock.advance(60_000);
    expect((await flow.redeem(code)).body.error).toBe('invalid_grant');
    expect(await grants()).toEqual([]);
  });

  it('is asked for in a form', async () => {
    for (const body of [{ grant_type: 'authorization_code' }, undefined, new Uint8Array([255, 0])])
      expect((await anyone.post('/oauth/token', body)).body.error).toBe('invalid_request');
  });
});

describe('an access token', () => {
  it('opens its own endpoint and nothing else', async () => {
    const { access, refreshToken, code, refresh } = await grantTo(browser, org);
    const other = await server.createOrg();
    const holder = new Http(server.url, access);
    const statuses = [
      await statusOf(access, `${org.base}/projects/web/mcp`),
      await statusOf(access, `${other.base}/mcp`),
      await statusOf(refreshToken),
      await statusOf(code),
      (await holder.get(`/v1/orgs/${org.slug}/skills`)).status,
      (await holder.post(`/v1/orgs/${org.slug}/devices`, { name: 'laptop' })).status,
      (await holder.post('/v1/sign-in-links')).status,
      (await anyone.post('/v1/session', { key: access })).status,
      (await anyone.post('/v1/session', { link: access })).status,
      (await anyone.get('/v1/session', { cookie: `skillhive-session=${access}` })).status,
      (await postForm(server.url, '/jwt', { secret: access })).status,
    ];
    expect(statuses).toEqual(statuses.map(() => 401));
    expect((await refresh(access)).body.error).toBe('invalid_grant');
    expect(await statusOf(access)).toBe(200);
  });

  it("gives an owner an agent's rights, so what it writes waits for a person", async () => {
    const { visitor } = await signIn();
    const { access } = await grantTo(visitor, org);
    const content = '---\nname: tidy\ndescription: Tidy the logs. Use when they grow.\n---\nRotate them.\n';
    const result = await callTool(access, 'skill_manage', { action: 'create', name: 'tidy', content });
    expect(result).not.toHaveProperty('isError');
    expect((await (await org.as('agent')).get('/skills/tidy')).status).toBe(404);

    await org.put('/teams/payments', {});
    const asTeam = `${org.base}/mcp?team=payments`;
    expect([await statusOf(org.apiKey, asTeam), await statusOf(access, asTeam)]).toEqual([200, 403]);
  });

  it("shares the person's private memory with their other clients, and with nobody else", async () => {
    const { visitor } = await signIn(['staff']);
    const [first, second] = [await grantTo(visitor, org), await grantTo(visitor, org)];
    const note = { action: 'write', topic: 'habits', content: 'Prefers quokka fixtures.' };
    expect(await callTool(first.access, 'memory_topic', note)).not.toHaveProperty('isError');
    const readBy = async (token: string) =>
      (await callTool(token, 'memory_topic', { action: 'read', topic: 'habits' })).content[0].text;
    expect(await readBy(second.access)).toContain('quokka');
    expect(await readBy((await grantTo(browser, org)).access)).not.toContain('quokka');
  });

  it('is stored only as a hash, and is redacted from text', async () => {
    const { access, refreshToken, code } = await grantTo(browser, org);
    for (const secret of [access, refreshToken, code].map((token) => token.slice(-64)))
      expect(await tablesHolding(server, secret)).toEqual([]);
    expect(redact(`I saw ${access} there.`).text).not.toContain(access.slice(-64));
  });
});

describe('a refresh token', () => {
  it('rotates, and its late reuse ends the grant', async () => {
    const { refresh, refreshToken } = await grantTo(browser, org);
    const { body, headers } = await refresh(refreshToken);
    expect(headers.get('cache-control')).toBe('no-store');
    server.clock.advance(30_000);
    expect(await statusOf(body.access_token)).toBe(200);
    expect((await refresh(refreshToken)).body.error).toBe('invalid_grant');
    expect(await statusOf(body.access_token)).toBe(401);
    expect((await refresh(body.refresh_token)).body.error).toBe('invalid_grant');
  });

  it('may be sent by two windows at once, after which only one line goes on', async () => {
    const { refresh, refreshToken } = await grantTo(browser, org);
    const [left, right] = await Promise.all([refresh(refreshToken), refresh(refreshToken)]);
    for (const { body } of [left, right]) expect(await statusOf(body.access_token)).toBe(200);
    server.clock.advance(HOUR_MS);
    expect((await refresh(left.body.refresh_token)).status).toBe(200);
    server.clock.advance(HOUR_MS);
    expect((await refresh(right.body.refresh_token)).body.error).toBe('invalid_grant');
    expect(await grants()).toEqual([]);
  });

  it('outlasts a request for another resource, and a refusal for too many', async () => {
    const grant = await grantTo(browser, org);
    let token = grant.refreshToken;
    const wider = await grant.refresh(token, { resource: `${org.base}/profiles/ops/mcp` });
    expect(wider.body.error).toBe('invalid_target');
    for (let count = 1; count < 60; count++) token = (await grant.refresh(token)).body.refresh_token;
    const { status, body } = await grant.refresh(token);
    expect([status, body.error]).toEqual([429, 'temporarily_unavailable']);
    server.clock.advance(HOUR_MS);
    expect((await grant.refresh(token)).status).toBe(200);
  });

  it('ends the grant by its reuse even while the other holder uses the limit up', async () => {
    const { refresh, refreshToken } = await grantTo(browser, org);
    for (let token = refreshToken; token;) token = (await refresh(token)).body.refresh_token;
    server.clock.advance(30_000);
    expect((await refresh(refreshToken)).body.error).toBe('invalid_grant');
    expect(await grants()).toEqual([]);
  });
});

describe('a grant', () => {
  it('is listed for its person and for owners, and either can revoke it, as can its client', async () => {
    const author = await org.as('author');
    const visitor = await withKey(author);
    const ends = [
      (id: string) => visitor.delete(`/v1/sessions/${id}`),
      (id: string) => org.delete(`/sessions/${id}`),
      (_id: string, token: string) => postForm(server.url, '/oauth/revoke', { token }),
      () => org.delete(`/keys/${author.keyId}`),
    ];
    for (const end of ends) {
      const { access, refresh, refreshToken } = await grantTo(visitor, org);
      const [grant] = await grants();
      expect(grant).toMatchObject({
        actor: author.keyId,
        client: 'Editor',
        resource: `/v1/orgs/${org.slug}/mcp`,
      });
      expect(await visitor.items('/v1/sessions')).toContainEqual(grant);
      expect((await end(grant.id, refreshToken)).status).toBe(200);
      expect([await statusOf(access), (await refresh(refreshToken)).body.error]).toEqual([
        401,
        'invalid_grant',
      ]);
    }
    expect((await postForm(server.url, '/oauth/revoke', { token: 'unknown' })).status).toBe(200);
  });

  it('outlasts the sign-out of the browser that gave it', async () => {
    const { access } = await grantTo(browser, org);
    await browser.delete('/v1/session');
    expect(await statusOf(access)).toBe(200);
  });

  it('ends for good when its person loses their groups at the provider', async () => {
    const { visitor } = await signIn();
    const { access, refresh, refreshToken } = await grantTo(visitor, org);
    provider.accounts.set('ada', { name: 'Ada', groups: [] });
    server.clock.advance(HOUR_MS / 4);
    expect(await statusOf(access)).toBe(401);
    expect((await signIn()).status).toBe(200);
    expect([await statusOf(access), (await refresh(refreshToken)).body.error]).toEqual([
      401,
      'invalid_grant',
    ]);
  });

  it('follows the role that an owner gives, and ends with single sign-on', async () => {
    const { visitor, id } = await signIn();
    const { access } = await grantTo(visitor, org);
    const mayWrite = async () =>
      (await rpc(access, 'tools/list')).body.result.tools.some(({ name }) => name === 'skill_manage');
    expect(await mayWrite()).toBe(true);
    await org.put(`/members/${id}/role`, { role: 'viewer' });
    expect(await mayWrite()).toBe(false);
    await org.delete('/sso');
    await signIn();
    expect(await statusOf(access)).toBe(401);
  });

  it('ends after 14 days however it is used, and is then swept away', async () => {
    const grant = await grantTo(browser, org);
    const rows = () => server.sql('SELECT kind FROM oauth_tokens WHERE org_id = $1', [org.id]);
    let token = grant.refreshToken;
    for (const days of [6, 6]) {
      server.clock.advance(days * DAY_MS);
      token = (await grant.refresh(token)).body.refresh_token;
    }
    await server.drain();
    expect((await rows()).map(({ kind }) => kind).sort()).toEqual([
      'access',
      'refresh',
      'refresh',
      'refresh',
    ]);
    server.clock.advance(2 * DAY_MS);
    expect((await grant.refresh(token)).body.error).toBe('invalid_grant');
    await server.drain();
    expect(await rows()).toEqual([]);
  });

  it('goes with its org', async () => {
    const { access, refresh, refreshToken } = await grantTo(browser, org);
    await server.operator.delete(`/v1/orgs/${org.id}`);
    expect([await statusOf(access), (await refresh(refreshToken)).body.error]).toEqual([
      401,
      'invalid_grant',
    ]);
    await server.drain();
    expect(await server.sql('SELECT FROM oauth_tokens WHERE org_id = $1', [org.id])).toEqual([]);
  });
});

describeOnServers('on two nodes', () => {
  it('refreshes at either, and a suspension holds at both at once', async () => {
    const env = { SKILLHIVE_PUBLIC_URL: server.url };
    const other = await startOwnServer({
      storage: server.storage,
      role: 'api',
      env,
      now: +server.clock.now(),
    });
    try {
      const { visitor, id } = await signIn();
      const { refresh, refreshToken } = await grantTo(visitor, org);
      const { access_token: token } = (await refresh(refreshToken, {}, other.url)).body;
      const statuses = () =>
        Promise.all([server, other].map(({ url }) => statusOf(token, `${org.at(url).base}/mcp`)));
      expect(await statuses()).toEqual([200, 200]);
      await org.post(`/members/${id}/suspend`);
      expect(await statuses()).toEqual([401, 401]);
    } finally {
      await other.stop();
    }
  });
});
