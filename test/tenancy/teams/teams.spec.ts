import { jest } from '@jest/globals';
import { Catalog } from '#libs/infra/event-store';
import { TEAM_LIMITS } from '#libs/shared/contracts';
import { tablesHolding } from '#test/dump.js';
import { Http, type TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { standingOf } from './people.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
});

const PAY = {
  name: 'Payments',
  groups: ['eng', { group: 'leads', role: 'owner' }],
  members: ['Ada@Example.com', { email: 'bo@example.com', role: 'reviewer' }],
  handles: ['@acme/billing'],
  include: ['pay-*'],
};
const keysIn = async (reader: Http, query = '') =>
  (await reader.get(`/.well-known/agent-skills/index.json${query}`)).body.skills.map(({ name }) => name);

describe('a team', () => {
  it('keeps what a change leaves out, and clears what is null', async () => {
    const made = (await org.put('/teams/pay', PAY)).body;
    expect(made).toMatchObject({
      id: 'pay',
      groups: [
        { group: 'eng', role: 'member' },
        { group: 'leads', role: 'owner' },
      ],
      members: [
        { id: null, email: 'ada@example.com', role: 'member' },
        { id: null, email: 'bo@example.com', role: 'reviewer' },
      ],
      size: 0,
    });
    await org.put('/teams/pay', { name: 'Billing' });
    expect(await org.items('/teams')).toEqual([{ ...made, name: 'Billing', position: undefined }]);

    const cleared = { name: null, groups: null, members: null, handles: null, include: null };
    expect((await org.put('/teams/pay', cleared)).body).toMatchObject({
      name: 'pay',
      groups: [],
      members: [],
      handles: [],
      include: null,
    });
  });

  it('records nothing when the same settings are applied again', async () => {
    const { position } = (await org.put('/teams/pay', PAY)).body;
    const reordered = { ...PAY, groups: PAY.groups.toReversed(), members: PAY.members.toReversed() };
    expect((await org.put('/teams/pay', reordered)).body.position).toBe(position);
  });

  it('refuses a change that builds on an older state', async () => {
    await org.put('/teams/pay', PAY);
    for (const change of [{ name: 'B' }, { groups: [] }, { members: [] }, { include: ['x'] }]) {
      const ifMatch = { 'if-match': (await org.get('/teams/pay')).headers.get('etag') };
      expect((await org.put('/teams/pay', change, ifMatch)).status).toBe(200);
      expect((await org.put('/teams/pay', { name: 'Late' }, ifMatch)).status).toBe(412);
      expect((await org.delete('/teams/pay', ifMatch)).status).toBe(412);
    }
    expect((await org.put('/teams/pay', {}, { 'if-none-match': '*' })).status).toBe(412);
  });

  it('refuses bad input by name, and writes none of it', async () => {
    const many = (length: number, each: (at: number) => string) =>
      Array.from({ length }, (_, at) => each(at));
    const { keyId } = await org.as('viewer');
    const faults: [object, string][] = [
      [{ name: ' ' }, 'name'],
      [{ colour: 'red' }, 'colour'],
      [{ groups: 'eng' }, 'groups'],
      [{ groups: [''] }, 'group'],
      [{ groups: [null] }, 'groups'],
      [{ groups: [[]] }, 'groups'],
      [{ groups: [{ group: 'eng', role: 'agent' }] }, 'role'],
      [{ groups: many(TEAM_LIMITS.groups + 1, String) }, 'at most 100'],
      [{ members: ['ada'] }, "a member's id, or an address"],
      [{ members: [7] }, 'members'],
      [{ members: [{}] }, 'either an id or an email'],
      [{ members: ['a\u0000@example.com'] }, 'email'],
      [{ members: [keyId] }, 'A key joins a team'],
      [{ members: many(TEAM_LIMITS.members + 1, (at) => `p${at}@example.com`) }, 'at most 1000'],
      [{ handles: ['billing'] }, 'CODEOWNERS'],
      [{ handles: many(TEAM_LIMITS.handles + 1, (at) => `@h${at}`) }, 'at most 100'],
      [{ name: 'Fine', include: ['colour:red'] }, 'colour:red'],
      [{ versions: { a: 0 } }, 'versions'],
    ];
    for (const [body, cause] of faults)
      expect([cause, (await org.put('/teams/pay', body)).body]).toMatchObject([
        cause,
        { status: 400, detail: expect.stringContaining(cause) },
      ]);
    expect((await org.put('/teams/Pay', {})).status).toBe(400);
    expect((await org.put('/teams/pay', { name: 'Fine', versions: { missing: 1 } })).status).toBe(404);
    expect(await org.items('/teams')).toEqual([]);
  });

  it('shares no handle with another, even in a race', async () => {
    const claims = await Promise.all([
      org.put('/teams/a', { handles: ['@acme/Billing'] }),
      org.put('/teams/b', { handles: ['@acme/billing'] }),
    ]);
    expect(claims.map(({ status }) => status).sort()).toEqual([200, 409]);
  });

  it('shows its groups and addresses only to itself and the owners of the org', async () => {
    await org.put('/teams/pay', PAY);
    for (const outsider of [await org.as('reviewer'), await org.inTeam('web', 'owner')]) {
      const { text, status } = await outsider.get('/teams');
      expect([status, /example\.com|leads/.test(text)]).toEqual([200, false]);
    }
    expect((await (await org.inTeam('pay', 'viewer')).get('/teams/pay')).body.members).toHaveLength(2);
  });

  it('is removed only once it has no skills, keys or links, and starts empty if it is made again', async () => {
    await org.put('/teams/pay', { ...PAY, name: 'Unheard-of', members: ['unheard-of@example.com'] });
    await org.put('/skills/refunds', skill());
    await org.put('/skills/refunds/owner', { team: 'pay' });
    const { keyId } = await org.inTeam('pay');
    const link = (await org.post('/links', { team: 'pay' })).body;
    const { status, detail } = (await org.delete('/teams/pay')).body;
    expect([status, detail.match(/1 \w+/g).sort()]).toEqual([409, ['1 key', '1 link', '1 skill']]);

    await org.put('/skills/refunds/owner', { team: null });
    await org.delete(`/keys/${keyId}`);
    await org.delete(`/links/${link.id}`);
    expect((await org.delete('/teams/pay')).status).toBe(200);
    expect((await org.get('/teams/pay')).status).toBe(404);
    expect((await org.post(`/keys/${keyId}/rotate`, {})).status).toBe(404);
    expect(await tablesHolding(server, 'unheard-of')).toEqual([]);
    expect((await org.put('/teams/pay', {})).body).toMatchObject({ groups: [], members: [], include: null });
  });

  it.each([
    ['another skill changes', 200, (turn: number) => org.put('/skills/busy', skill(`Step ${turn}.`))],
    ['it is given a skill', 409, () => org.put('/skills/busy/owner', { team: 'pay' })],
  ])('decides again on its removal only if it must: where %s meanwhile', async (_, status, write) => {
    await org.put('/teams/pay', {});
    await org.put('/skills/busy', skill());
    const catalog = server.app.get(Catalog);
    const read = catalog.changedSince.bind(catalog);
    let [turns, isWriting] = [0, false];
    const spy = jest.spyOn(catalog, 'changedSince').mockImplementation(async (orgId, kind, position) => {
      const rows = await read(orgId, kind, position);
      if (isWriting || kind.kind !== 'skill' || position > 0) return rows;
      isWriting = true;
      await write(turns++);
      isWriting = false;
      return rows;
    });
    const removed = await org.delete('/teams/pay').finally(() => spy.mockRestore());
    expect([removed.status, turns]).toEqual([status, status === 200 ? 1 : 2]);
  });

  it('never leaves a key behind that was issued while it was removed', async () => {
    await org.put('/teams/pay', {});
    const [issued, removed] = await Promise.all([
      org.post('/keys', { name: 'late', role: 'author', team: 'pay' }),
      org.delete('/teams/pay'),
    ]);
    expect(['201 409', '404 200']).toContain(`${issued.status} ${removed.status}`);
  });
});

describe("a team's key", () => {
  it('holds its role in that team alone, also after a rotation', async () => {
    const lead = await org.inTeam('pay', 'owner');
    await org.put('/teams/web', {});
    const whoami = (await new Http(server.url, lead.apiKey).get('/v1/whoami')).body.key;
    expect(whoami).toMatchObject({ team: 'pay', permissions: ['skill.use', 'run.report', 'automation.run'] });
    expect((await lead.put('/teams/pay', { name: 'Ours', include: [] })).status).toBe(200);
    expect((await lead.put('/teams/web', { name: 'Ours' })).status).toBe(403);
    expect((await lead.put('/teams/new', {})).status).toBe(403);
    expect((await lead.delete('/teams/pay')).status).toBe(403);
    expect((await lead.post('/keys', { name: 'k', role: 'member', team: 'pay' })).body).toMatchObject({
      status: 403,
      detail: expect.stringContaining('only in the team pay'),
    });

    const { apiKey } = (await org.post(`/keys/${lead.keyId}/rotate`, {})).body;
    expect(await standingOf({ url: server.url, apiKey })).toBe('owner pay:owner');
    expect((await new Http(org.base, apiKey).get('/keys')).status).toBe(403);
  });

  it("is no owner of the org, so the last owner's key stays", async () => {
    await org.inTeam('pay', 'owner');
    const { id } = (await new Http(server.url, org.apiKey).get('/v1/whoami')).body.key;
    expect((await org.delete(`/keys/${id}`)).body).toMatchObject({ status: 409, lockout: true });
  });

  it('needs a team that exists, a role, and a maker who holds that role', async () => {
    await org.put('/teams/pay', {});
    const admin = await org.as({ permissions: ['org.admin', 'skill.use', 'run.report'] });
    const issue = async (maker: Http, more: object) =>
      (await maker.post('/keys', { name: 'k', team: 'pay', ...more })).status;
    expect(await issue(org, { role: 'author', team: 'none' })).toBe(404);
    expect(await issue(org, { permissions: ['skill.use'] })).toBe(400);
    expect(await issue(admin, { role: 'reviewer' })).toBe(403);
    expect(await issue(admin, { role: 'member' })).toBe(201);
    expect((await admin.put('/teams/pay', { groups: [{ group: 'g', role: 'reviewer' }] })).status).toBe(403);
    const members = [{ email: 'me@example.com', role: 'reviewer' }];
    expect((await admin.put('/teams/pay', { members })).status).toBe(403);
  });
});

describe("a team's view", () => {
  beforeEach(async () => {
    for (const key of ['pay-refunds', 'pay-secret', 'web-deploy'])
      await org.put(`/skills/${key}`, skill(key));
    await org.put('/teams/pay', { include: ['pay-*'] });
    await org.put('/teams/web', { include: ['web-*'] });
    await org.put('/skills/pay-secret/owner', { team: 'pay', restricted: true });
  });

  it("is open to its people and the org's owners", async () => {
    const insider = await org.inTeam('web');
    expect(await keysIn(insider)).toEqual(['web-deploy']);
    expect(await keysIn(insider, '?team=web')).toEqual(['web-deploy']);
    expect(await keysIn(org, '?team=web')).toEqual(['web-deploy']);
    const statusOf = async (reader: Http, team: string) => (await reader.get(`/skills?team=${team}`)).status;
    expect(await statusOf(insider, 'pay')).toBe(403);
    expect(await statusOf(insider, 'none')).toBe(403);
    expect(await statusOf(await org.as('reviewer'), 'pay')).toBe(403);
    expect(await statusOf(org, 'none')).toBe(404);
    expect(await statusOf(org, 'No%20team')).toBe(400);
    expect(await statusOf(org, 'pay&team=web')).toBe(400);
  });

  it('is what its link serves', async () => {
    expect((await org.post('/links', { team: 'none' })).status).toBe(404);
    const { url } = (await org.post('/links', { team: 'pay' })).body;
    const link = new Http(new URL(url, server.url).href);
    expect(await org.items('/links')).toMatchObject([{ team: 'pay' }]);
    expect(await keysIn(link)).toEqual(['pay-refunds', 'pay-secret']);
    expect(await keysIn(link, '?team=web')).toEqual(['pay-refunds', 'pay-secret']);
    const everyones = new Http(new URL((await org.post('/links', {})).body.url, server.url).href);
    expect(await keysIn(everyones, '?team=pay')).not.toContain('pay-secret');
  });
});
