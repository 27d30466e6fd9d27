import { once } from 'node:events';
import { createServer } from 'node:http';
import { jest } from '@jest/globals';
import { GuardedHttp } from '#libs/infra/outbound';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { beginAuthorization, grantTo, REDIRECT_URI } from './mcp-client.js';
import { Visitor, withKey } from './visitor.js';

const SITE_URI = 'https://editor.example/callback';

const server = await sharedServer();
let answer: { status?: number; headers?: object; text: string };
let fetches = 0;
const site = createServer((request, response) => {
  fetches++;
  const { status = 200, headers = {}, text } = request.url === '/moved' ? { text: documentWith() } : answer;
  response.writeHead(status, { ...headers }).end(text);
}).listen(0, '127.0.0.1');
await once(site, 'listening');
const host = `127.0.0.1:${site.address().port}`;
const client_id = `https://${host}/client.json`;
const documentWith = (changes = {}) =>
  JSON.stringify({ client_id, client_name: 'Editor', redirect_uris: [REDIRECT_URI, SITE_URI], ...changes });

let org: TestOrg;
let browser: Visitor;

beforeAll(() => {
  // The site has no certificate that this process would trust. Every other rule of the real client applies.
  const http = server.app.get(GuardedHttp);
  const request = http.request.bind(http);
  jest.spyOn(http, 'request').mockImplementation(async (url, ...rest) => {
    const response = await request(url.replace('https:', 'http:'), ...rest);
    return { ...response, url: response.url.replace('http:', 'https:') };
  });
});
beforeEach(async () => {
  org = await server.createOrg();
  browser = await withKey(org);
  [answer, fetches] = [{ text: documentWith() }, 0];
});
afterAll(() => site.close().closeAllConnections());

const describeWith = async (changes = {}, visitor = browser) =>
  (await (await beginAuthorization(org, { client_id, ...changes })).describe(visitor)).body;

it('asks no private address, and then admits the client on loopback alone, unverified', async () => {
  expect(await describeWith()).toMatchObject({ client: `${host}/client.json`, publisher: null });
  expect((await grantTo(browser, org, { client_id })).access).toMatch(/^sho_/);
  expect((await describeWith({ redirect_uri: SITE_URI })).detail).toMatch(/not a public one/);
  expect(fetches).toBe(0);
});

describe('at an address that the server may ask', () => {
  beforeAll(() => server.allowFetch(host));

  it('names the publisher, and takes only the redirect URIs of the document', async () => {
    expect(await describeWith({ redirect_uri: SITE_URI })).toMatchObject({
      client: 'Editor',
      publisher: host,
    });
    const grant = await grantTo(browser, org, { client_id, redirect_uri: 'http://127.0.0.1:2/callback' });
    expect((await grant.refresh(grant.refreshToken)).status).toBe(200);
    expect((await describeWith({ redirect_uri: 'http://127.0.0.1/other' })).detail).toMatch(/does not match/);
    expect(fetches).toBe(1);
  });

  it('keeps the document for as long as its host says', async () => {
    answer.headers = { 'cache-control': 'max-age=20' };
    await describeWith();
    answer = { text: documentWith({ client_name: 'Renamed' }) };
    expect((await describeWith()).client).toBe('Editor');
    server.clock.advance(20_000);
    expect((await describeWith()).client).toBe('Renamed');
  });

  it.each([
    [{ text: '<html>' }, /not a JSON object/],
    [{ text: documentWith({ client_id: SITE_URI }) }, /another client_id/],
    [{ text: documentWith({ redirect_uris: 'all' }) }, /lacks/],
    [{ text: documentWith({ token_endpoint_auth_method: 'private_key_jwt' }) }, /auth_method/],
    [{ text: documentWith({ client_name: 'a'.repeat(17_000) }) }, /16 KiB/],
    [{ status: 404, text: '' }, /does not exist/],
    [{ status: 302, headers: { location: '/moved' }, text: '' }, /redirects/],
  ])('refuses a bad document (%#)', async (bad, cause) => {
    answer = bad;
    expect(await describeWith()).toMatchObject({ status: 400, detail: expect.stringMatching(cause) });
  });

  it('fetches nothing for a stranger, and only so much for a person', async () => {
    answer.headers = { 'cache-control': 'no-store' };
    expect((await describeWith({}, new Visitor(server.url))).status).toBe(401);
    for (let count = 0; count < 30; count++) await describeWith();
    expect([(await describeWith()).status, fetches]).toEqual([429, 30]);
  });
});
