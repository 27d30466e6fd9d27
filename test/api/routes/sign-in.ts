import { EventStore } from '#libs/infra/event-store';
import { memberAggregate } from '#libs/tenancy/orgs';
import { Config } from '#libs/infra/platform';
import type { TestServer } from '#test/server.js';
import { Http, type TestOrg } from '#test/http.js';
import { grantTo } from '../../tenancy/sign-in/mcp-client.js';
import { withKey } from '../../tenancy/sign-in/visitor.js';
import { ALL, OWNER, READERS, type Feature } from './feature.js';

const SIGNED_IN = [...ALL, 'operator'];

async function sessionOf(url: string, key: string) {
  await new Http(url).post('/v1/session', { key });
  return (await new Http(url, key).items('/v1/sessions'))[0].id;
}

async function ownSessions({ tokens }, { url }: TestOrg) {
  const paramsByToken = {};
  for (const token of Object.values<string>(tokens))
    paramsByToken[token] = { id: await sessionOf(url, token) };
  return { paramsByToken };
}

async function deviceLogin(_fixture, { url }: TestOrg) {
  return (await new Http(url).post('/v1/device-logins', { client: 'laptop' })).body;
}

/** A member as a sign-in leaves one. test/tenancy/sign-in has the provider that this test lacks. */
async function member(_fixture, org: TestOrg, server: TestServer) {
  const id = crypto.randomUUID().replace(/(?<=^.{14})./, '8');
  await server.app.get(EventStore).execute({ orgId: org.id, actor: id }, id, async (changes) => {
    await changes.decide(memberAggregate, id, { type: 'describe', memberId: id, label: '0'.repeat(64) });
    return {};
  });
  return { params: { id } };
}

/** The test's own git server is the one address that is allowed. It is no issuer. */
async function withProvider(_fixture, org: TestOrg, server: TestServer) {
  const issuer = `http://${[...server.app.get(Config).fetchAllow][0]}`;
  const request = { issuer, clientId: 'skillhive', groupRoles: [{ group: 'staff', role: 'viewer' }] };
  await org.put('/sso', request);
  return { request };
}

export default {
  routes: {
    'GET /v1/session': { who: SIGNED_IN },
    'POST /v1/session': {
      who: 'anyone',
      prepare: async (_, { apiKey }) => ({ apiKey }),
      body: ({ apiKey }) => ({ key: apiKey }),
    },
    'DELETE /v1/session': { who: SIGNED_IN },
    'GET /v1/sessions': { who: SIGNED_IN },
    'DELETE /v1/sessions/{id}': { who: SIGNED_IN, prepare: ownSessions },
    'POST /v1/sign-in-links': { who: SIGNED_IN },
    'POST /v1/device-logins': { who: 'anyone', body: () => ({ client: 'laptop' }) },
    'POST /v1/device-logins/find': { who: ALL, prepare: deviceLogin, body: ({ userCode }) => ({ userCode }) },
    'POST /v1/device-logins/decide': {
      who: ALL,
      prepare: deviceLogin,
      body: ({ userCode }) => ({ userCode, confirm: true }),
    },
    'POST /v1/device-logins/token': {
      who: 'anyone',
      prepare: deviceLogin,
      body: ({ deviceCode }) => ({ deviceCode }),
    },
    // A key passes the guard, and is then told to use a browser. test/tenancy/sign-in has the rest.
    'POST /v1/mcp-consents/describe': { who: ALL, status: 403, body: () => ({ query: '?' }) },
    'POST /v1/mcp-consents/decide': { who: ALL, status: 403, body: () => ({ query: '?', allow: true }) },
    'GET ~/sessions': { who: OWNER },
    'DELETE ~/sessions/{id}': {
      who: OWNER,
      prepare: async (_, { url, apiKey }) => ({ params: { id: await sessionOf(url, apiKey) } }),
    },
    'GET ~/members': { who: OWNER, prepare: member },
    'POST ~/members': {
      who: OWNER,
      prepare: withProvider,
      body: () => ({ email: 'ada@example.com', role: 'viewer' }),
    },
    'PUT ~/members/{id}/role': {
      who: OWNER,
      prepare: async (...given) => ({ ...(await withProvider(...given)), ...(await member(...given)) }),
      body: () => ({ role: 'viewer' }),
    },
    'POST ~/keys/{id}/rotate': {
      who: OWNER,
      prepare: async (_, org) => ({ params: { id: (await org.as('viewer')).keyId } }),
      body: () => ({}),
    },
    'DELETE ~/profiles/{id}': {
      who: OWNER,
      prepare: async (_, org) => ({ params: { id: (await org.put('/profiles/unused', {})).body.id } }),
    },
    'POST ~/members/{id}/suspend': { who: OWNER, prepare: member },
    'POST ~/members/{id}/restore': { who: OWNER, prepare: member },
    'GET ~/actors': { who: READERS, prepare: async ({ keyId }) => ({ query: `?ids=${keyId}` }) },
    'GET ~/sso': { who: OWNER, prepare: withProvider },
    'PUT ~/sso': { who: OWNER, prepare: withProvider, body: ({ request }) => request },
    'DELETE ~/sso': { who: OWNER, prepare: withProvider },
    'GET ~/sso/check': { who: OWNER, prepare: withProvider },
    'POST ~/sso/start': { who: 'anyone', status: 424, prepare: withProvider },
    'POST ~/sso/finish': {
      who: 'anyone',
      status: 401,
      prepare: withProvider,
      body: () => ({ query: '?code=1' }),
    },
  },
  async fill(org, server) {
    const { id, url, apiKey } = org;
    await grantTo(await withKey(org), org);
    await server.sql('INSERT INTO member_confirmations VALUES ($1, $1, now(), NULL, now())', [id]);
    await sessionOf(url, apiKey);
    await new Http(url, apiKey).post('/v1/sign-in-links');
  },
} satisfies Feature;
