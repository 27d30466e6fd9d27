import { MAX_COPIES_PER_REPORT } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import { reportOf } from '#test/devices.js';
import { Http, type TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { BUILTIN_KEYS } from '#test/skills.js';
import { install, laptopOf, recall } from './laptops.js';

const NOTHING = { outdated: 0, missing: 0, withdrawn: 0, recalled: 0, edited: 0 };
const UNKNOWN = 'f'.repeat(64);

const server = await sharedServer();
let org: TestOrg;
let ada: TestOrg & { keyId: string };
let laptop: Awaited<ReturnType<typeof laptopOf>>;
let old: string;
let tidy: string;

beforeEach(async () => {
  org = await server.createOrg();
  for (const key of BUILTIN_KEYS) await org.post(`/skills/${key}/disable`);
  [old, tidy] = [await install(org, 'tidy', 'One.'), await install(org, 'tidy', 'Two.')];
  ada = await org.as({ name: 'Ada', role: 'member' });
  laptop = await laptopOf(ada, 'ada-mbp');
});

const statesOn = async ({ path }, viewer = org) =>
  (await viewer.get(path)).body.copies.map(({ key, version, state }) => `${key} ${version} ${state}`);
const namesIn = async (query = '', viewer = org) =>
  (await viewer.items(`/devices${query}`)).map(({ name }) => name).sort();

describe('a report', () => {
  it('shows in the list, without the digests that the library does not know', async () => {
    expect(await org.items('/devices')).toMatchObject([
      { lastContactAt: null, client: null, behind: NOTHING },
    ]);
    const release = (await new Http(server.url, org.apiKey).get('/v1/client')).body;
    const more = { spool: { waiting: 3, dropped: 1 } };
    expect((await laptop.report([tidy, UNKNOWN], more)).body).toEqual({ recalled: [], client: release });
    expect(await org.items('/devices')).toEqual([
      {
        id: laptop.deviceId,
        name: 'ada-mbp',
        person: { id: ada.keyId, name: 'Ada' },
        state: 'active',
        enrolledAt: expect.any(String),
        lastContactAt: expect.any(String),
        ended: null,
        writtenOff: null,
        agents: ['claude-code'],
        platform: 'linux',
        client: { version: '0.0.1', outdated: true },
        spool: { waiting: 3, dropped: 1 },
        holds: 1,
        behind: NOTHING,
      },
    ]);
    await laptop.report([tidy], { client: { version: release.version, sha256: release.sha256 } });
    expect((await org.get(laptop.path)).body).toMatchObject({
      client: { outdated: false },
      spool: { waiting: 0 },
    });
  });

  it('moves the last contact and no more when it is repeated, and adds no event', async () => {
    await laptop.report([tidy]);
    const [first, head] = [(await org.get(laptop.path)).body, (await org.get('/events/head')).body];
    server.clock.advance(DAY_MS);
    await laptop.report([tidy]);
    const second = (await org.get(laptop.path)).body;
    expect(Date.parse(second.lastContactAt) - Date.parse(first.lastContactAt)).toBeGreaterThanOrEqual(DAY_MS);
    expect([second.copies, (await org.get('/events/head')).body]).toEqual([first.copies, head]);
  });

  it('names what is recalled, also when nothing else has changed, until the recall is lifted', async () => {
    await laptop.report([old, tidy]);
    await recall(org, 2);
    expect((await laptop.report([old, tidy])).body.recalled).toEqual([tidy]);
    await org.post('/skills/tidy/unrecall', { version: 2, reason: 'A false alarm.' });
    expect((await laptop.report([old, tidy])).body.recalled).toEqual([]);
  });

  it("comes only from the device itself, and knows no other org's digests", async () => {
    for (const other of [org, ada, await laptopOf(ada)])
      expect((await other.put(`${laptop.path}/report`, reportOf([]))).status).toBe(403);
    await recall(org, 2);
    const stranger = await laptopOf(await server.createOrg());
    expect((await stranger.report([tidy])).body.recalled).toEqual([]);
    expect((await stranger.get(stranger.path)).body.holds).toBe(0);
  });

  it('from a device that has ended can give copies up, claims none and learns nothing', async () => {
    await laptop.report([tidy]);
    await org.delete(`/keys/${ada.keyId}`);
    await recall(org, 2);
    expect((await laptop.report([old, tidy])).body).toEqual({ recalled: [], client: null });
    expect(await statesOn(laptop)).toEqual(['tidy 2 recalled']);
    await laptop.report([]);
    expect((await org.get(laptop.path)).body).toMatchObject({
      state: 'ended',
      ended: { cause: 'key_ended' },
      behind: NOTHING,
    });
    expect((await laptop.get(laptop.path)).status).toBe(401);
  });

  it('leaves one whole state when several arrive at once', async () => {
    const sent = await Promise.all([[old], [tidy], [old], [tidy]].map((copies) => laptop.report(copies)));
    expect(sent.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    expect((await org.get(laptop.path)).body.holds).toBe(1);
  });

  it.each([
    ['copies', () => reportOf(['abc'])],
    ['copies', () => reportOf([{ digest: tidy, agent: 'toString' }])],
    ['copies', () => reportOf([{ digest: tidy, edited: 'yes' }])],
    ['copies', () => reportOf([], { copies: [null] })],
    ['copies', () => reportOf(Array(MAX_COPIES_PER_REPORT + 1).fill(tidy))],
    ['platform', () => reportOf([], { platform: '\u001b[2J' })],
    ['waiting', () => reportOf([], { spool: { waiting: 2 ** 31, dropped: 0 } })],
    ['client', () => reportOf([], { client: undefined })],
  ])('with a faulty %s is refused, and changes nothing', async (field, bodyOf) => {
    const { status, body } = await laptop.put(`${laptop.path}/report`, bodyOf());
    expect([status, body.detail]).toEqual([400, expect.stringContaining(field)]);
    expect((await org.get(laptop.path)).body.lastContactAt).toBeNull();
  });
});

describe('what is behind', () => {
  it('has each state, the worst first', async () => {
    const [gone, bad, mine] = [
      await install(org, 'gone'),
      await install(org, 'bad'),
      await install(org, 'mine'),
    ];
    await install(org, 'new');
    await org.post('/skills/gone/disable');
    await recall(org, 1, 'bad');
    await laptop.report([old, gone, bad, { digest: mine, edited: true }]);
    expect(await statesOn(laptop)).toEqual([
      'bad 1 recalled',
      'gone 1 withdrawn',
      'tidy 1 outdated',
      'new 1 missing',
      'mine 1 current',
    ]);
    const behind = { outdated: 1, missing: 1, withdrawn: 1, recalled: 1, edited: 1 };
    expect(await org.items('/devices')).toMatchObject([{ holds: 4, behind }]);
  });

  it("goes by the selection and the fixed versions of each person's team", async () => {
    const extra = await install(org, 'extra');
    const theirs = await laptopOf(await org.inTeam('pay'), 'pay');
    await org.put('/teams/pay', { include: ['tidy'], versions: { tidy: 1 } });
    for (const device of [laptop, theirs]) await device.report([old]);
    expect(await statesOn(theirs)).toEqual(['tidy 1 current']);
    expect(await statesOn(laptop)).toEqual(['tidy 1 outdated', 'extra 1 missing']);
    expect([await namesIn('?behind=true'), await namesIn('?behind=false')]).toEqual([['ada-mbp'], ['pay']]);
    await laptop.report([tidy, extra]);
    expect(await namesIn('?behind=true')).toEqual([]);
  });

  it('follows the files to another key, and the scope of a bound key', async () => {
    const own = await install(org, 'tidy?project=web', 'For the web.');
    const bound = await laptopOf(await org.as({ role: 'agent', project: 'web' }));
    await bound.report([own]);
    expect((await bound.get(bound.path)).body.copies).toMatchObject([
      { scope: 'project:web', state: 'current' },
    ]);
    await laptop.report([tidy]);
    await install(org, 'neat', 'Two.');
    await org.delete('/skills/tidy');
    expect(await statesOn(laptop)).toEqual(['neat 1 current']);
  });
});

describe('the list', () => {
  it('shows every device to reviewers of the whole org, and to others their own', async () => {
    await laptopOf(org, 'owner-pc');
    for (const all of [org, await org.as('reviewer')])
      expect(await namesIn('', all)).toEqual(['ada-mbp', 'owner-pc']);
    for (const own of [ada, laptop]) expect(await namesIn('', own)).toEqual(['ada-mbp']);
    const others = [
      await org.as('author'),
      await org.as({ role: 'reviewer', project: 'web' }),
      await org.inTeam('pay', 'owner'),
    ];
    for (const other of others) {
      expect((await other.get('/devices')).body).toMatchObject({ items: [], total: 0, seesAll: false });
      expect((await other.get(laptop.path)).status).toBe(404);
    }
  });

  it('filters and pages', async () => {
    await laptop.report([tidy]);
    server.clock.advance(8 * DAY_MS);
    for (const name of ['one', 'two']) await (await laptopOf(org, name)).report([old]);
    await recall(org, 1);
    for (const query of [`?person=${ada.keyId}`, '?search=ADA', '?state=silent', '?outstanding=false'])
      expect([query, await namesIn(query)]).toEqual([query, ['ada-mbp']]);
    const first = (await org.get('/devices?outstanding=true&limit=1')).body;
    expect(first).toMatchObject({ items: [{ name: 'one' }], total: 2 });
    expect((await org.get(`/devices?outstanding=true&cursor=${first.nextCursor}`)).body).toMatchObject({
      items: [{ name: 'two', behind: { recalled: 1 } }],
      nextCursor: null,
    });
    expect((await org.get('/devices/no-such-device')).status).toBe(404);
  });
});

describe('a restricted skill', () => {
  const restrict = async () => {
    await org.put('/teams/vault', {});
    await org.put('/skills/tidy/owner', { team: 'vault', restricted: true });
  };

  it('is to an outsider as a digest that nobody knows, though its owners see the copy', async () => {
    await restrict();
    await recall(org, 2);
    for (let repeat = 0; repeat < 2; repeat++)
      expect((await laptop.report([tidy])).body.recalled).toEqual([]);
    for (const outsider of [laptop, await org.as('reviewer')]) {
      expect((await outsider.get(laptop.path)).body).toMatchObject({ holds: 0, behind: NOTHING, copies: [] });
      expect(await namesIn('?outstanding=true', outsider)).toEqual([]);
    }
    expect(await statesOn(laptop)).toEqual(['tidy 2 recalled']);
  });

  it('is still recalled from a device that had it while it was open', async () => {
    await laptop.report([tidy]);
    await restrict();
    await laptop.report([tidy]);
    await recall(org, 2);
    expect((await laptop.report([tidy])).body.recalled).toEqual([tidy]);
  });

  it("is missing on its team's devices only to those who may see it", async () => {
    await restrict();
    const theirs = await laptopOf(await org.inTeam('vault'));
    await theirs.report([]);
    expect(await statesOn(theirs)).toEqual(['tidy 2 missing']);
    expect(await statesOn(theirs, await org.as('reviewer'))).toEqual([]);
  });
});
