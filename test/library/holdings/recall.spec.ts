import { DAY_MS, HOUR_MS } from '#libs/shared/kernel';
import { tablesHolding } from '#test/dump.js';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { heldSkill } from '#test/skills.js';
import { install, laptopOf, recall } from './laptops.js';

const server = await sharedServer();
let org: TestOrg;
let ada: TestOrg & { keyId: string };
let laptop: Awaited<ReturnType<typeof laptopOf>>;
let good: string;
let bad: string;

beforeEach(async () => {
  org = await server.createOrg();
  [good, bad] = [await install(org, 'tidy', 'Good.'), await install(org, 'tidy', 'Bad.')];
  ada = await org.as({ name: 'Ada', role: 'member' });
  laptop = await laptopOf(ada, 'ada-mbp');
});

const exposure = async (query = '?version=2', key = 'tidy') =>
  (await org.get(`/skills/${key}/exposure${query}`)).body;
const alerts = async (viewer = org) => (await viewer.get('/reviews')).body.alerts;
const timeIn = (ms = 0) => new Date(server.clock.now().getTime() + ms).toISOString();

describe('holders', () => {
  it('count down to zero as each device loses its last copy', async () => {
    const cached = { digest: bad, agent: 'codex', place: 'plugin-cache' };
    const other = await laptopOf(org, 'other');
    await laptop.report([bad, cached]);
    await other.report([bad]);
    await recall(org, 2);
    const { holders, outstanding } = await exposure();
    expect(outstanding).toBe(2);
    expect(holders[0]).toEqual({
      deviceId: laptop.deviceId,
      name: 'ada-mbp',
      person: { id: ada.keyId, name: 'Ada' },
      state: 'active',
      ...{ scope: 'global', key: 'tidy', version: 2, digest: bad },
      places: [
        { agent: 'claude-code', place: 'skills' },
        { agent: 'codex', place: 'plugin-cache' },
      ],
      since: expect.any(String),
      lastContactAt: expect.any(String),
      removedAt: null,
      outstanding: true,
    });

    const counts = [];
    for (const [device, copies] of [
      [laptop, [good, cached]],
      [other, [good]],
      [laptop, [good]],
    ] as const) {
      await device.report([...copies]);
      counts.push((await exposure()).outstanding);
    }
    expect(counts).toEqual([2, 1, 0]);
    expect((await exposure()).holders).toMatchObject([
      { since: holders[0].since, removedAt: expect.any(String), outstanding: false },
      { name: 'other' },
    ]);
    expect(await exposure('')).toMatchObject({ outstanding: 2, holders: [{ version: 1 }, { version: 1 }] });
  });

  it.each([
    ['before its first report', () => Promise.resolve()],
    ['after its last report', () => laptop.report([good])],
  ])('include a device that fetched the version %s, until it reports again', async (_, prepare) => {
    await prepare();
    const other = await laptopOf(ada, 'other');
    await other.report([good]);
    const { lastContactAt, platform } = (await org.get(laptop.path)).body;
    await laptop.get(`/folders/tidy/${bad}`);
    await recall(org, 2);
    expect(await exposure()).toMatchObject({ outstanding: 1, holders: [{ name: 'ada-mbp', places: [] }] });
    expect(await org.items('/devices?outstanding=true')).toMatchObject([
      { name: 'ada-mbp', lastContactAt, platform },
    ]);
    await laptop.report([good]);
    expect(await exposure()).toMatchObject({ outstanding: 0, holders: [] });
  });

  it('include a device that was cut off after a fetch, and then says that it kept the copy', async () => {
    await laptop.get(`/folders/tidy/${bad}`);
    await org.delete(laptop.path);
    await recall(org, 2);
    await laptop.report([bad]);
    expect(await exposure()).toMatchObject({ outstanding: 1, holders: [{ places: [{ place: 'skills' }] }] });
  });

  it('keep ten times of holding for one device, of which the last takes in all later ones', async () => {
    for (let round = 0; round < 12; round++) {
      server.clock.advance(HOUR_MS);
      for (const copies of [[bad], []]) await laptop.report(copies);
    }
    const { timeline, holders } = (await org.get('/skills/tidy/incident?version=2')).body;
    expect(timeline.filter(({ kind }) => kind === 'removed')).toHaveLength(10);
    expect(holders[0].removedAt).toBe(holders[0].lastContactAt);
  });

  it('count a device once that has the version again', async () => {
    for (const copies of [[bad], [], [bad]]) await laptop.report(copies);
    expect(await exposure()).toMatchObject({ outstanding: 1, holders: [{ removedAt: null }] });
  });

  it("include those of a plugin's version", async () => {
    const content = JSON.stringify({ name: 'chat', description: 'Tools for chat.' });
    const { digest } = (
      await org.put('/skills/plugin:chat', { files: [{ path: '.claude-plugin/plugin.json', content }] })
    ).body;
    const copies = [{ digest, place: 'plugin-cache' }];
    await laptop.report(copies);
    expect((await org.get(laptop.path)).body.copies).toContainEqual(
      expect.objectContaining({ key: 'plugin:chat', state: 'current' }),
    );
    await recall(org, 1, 'plugin:chat');
    expect((await laptop.report(copies)).body.recalled).toEqual([digest]);
    expect((await exposure('?version=1', 'plugin:chat')).outstanding).toBe(1);
  });

  it('stay outstanding while silent or revoked, until an owner writes the device off', async () => {
    const seen = async () => {
      const { outstanding, holders } = await exposure();
      return [holders[0].state, outstanding];
    };
    await laptop.report([bad]);
    await recall(org, 2);
    server.clock.advance(8 * DAY_MS);
    expect(await seen()).toEqual(['silent', 1]);
    await org.delete(laptop.path);
    expect(await seen()).toEqual(['ended', 1]);
    for (const reason of ['Left on a train.', 'Again.'])
      await org.post(`${laptop.path}/write-off`, { reason });
    expect(await seen()).toEqual(['written_off', 0]);
    expect((await org.get(laptop.path)).body.writtenOff.reason).toBe('Left on a train.');
    expect(await org.items('/devices?outstanding=true')).toEqual([]);
    await org.drain();
    expect(await org.items('/activity?type=DeviceWrittenOff')).toMatchObject([
      { summary: 'The device "ada-mbp" was written off', reason: 'Left on a train.' },
    ]);
  });

  it('are forgotten a year after the removal, unless the version was recalled', async () => {
    await laptop.report([good, bad]);
    await laptop.report([]);
    await recall(org, 2);
    const counts = async (days: number) => {
      server.clock.advance(days * DAY_MS);
      await org.drain();
      return [(await exposure('?version=1')).holders.length, (await exposure()).holders.length];
    };
    expect([await counts(364), await counts(2)]).toEqual([
      [1, 1],
      [0, 1],
    ]);
  });
});

describe('a write-off', () => {
  it('revokes the device, and needs one that exists', async () => {
    await org.post(`${laptop.path}/write-off`, { reason: 'Stolen.' });
    expect((await laptop.get('/folders')).status).toBe(401);
    expect((await org.post('/devices/none/write-off', { reason: 'Stolen.' })).status).toBe(404);
  });

  it("loses its reason and the device's name when the person is erased, and the counts stay", async () => {
    await laptop.report([bad]);
    await recall(org, 2);
    await laptop.ran({ digest: bad, loadedAt: timeIn(1000) });
    await org.post(`${laptop.path}/write-off`, { reason: 'Lost in Zanzibar.' });
    await org.drain();
    await org.delete(`/keys/${ada.keyId}`);
    expect((await org.post('/erasures', { person: ada.keyId })).status).toBe(200);
    expect(await tablesHolding(server, 'Lost in Zanzibar')).toEqual([]);
    for (const path of ['/devices', '/reviews', '/skills/tidy/incident?version=2'])
      expect((await org.get(path)).text).not.toMatch(/"Ada"|ada-mbp|Zanzibar/);
    expect((await exposure()).holders).toHaveLength(1);
  });
});

describe('use after a recall', () => {
  let before: string;
  beforeEach(async () => {
    server.clock.advance(HOUR_MS);
    before = timeIn(-60_000);
    await recall(org, 2);
    server.clock.advance(DAY_MS);
  });

  it('raises one alert for each device, however often and however late it is told', async () => {
    const usedAt = timeIn(-20 * HOUR_MS);
    await Promise.all([1, 2, 3].map(() => laptop.ran({ digest: bad, loadedAt: usedAt })));
    await laptop.ran({ digest: bad, loadedAt: timeIn() });
    expect(await alerts()).toMatchObject([
      {
        ...{ key: 'tidy', version: 2, digest: bad, users: 1 },
        latest: { person: { name: 'Ada' }, device: { name: 'ada-mbp' }, usedAt },
      },
    ]);
    await (await laptopOf(ada)).ran({ digest: bad, loadedAt: timeIn() });
    await org.drain();
    expect(await org.items('/activity?type=SkillUsedAfterRecall')).toMatchObject([
      { actorName: 'Ada', subject: 'tidy' },
      { summary: 'tidy version 2 was used after its recall, on a device' },
    ]);
    expect([(await alerts())[0].users, (await org.get('/overview')).body.alerts]).toEqual([2, 1]);
  });

  it("raises one for a key's run that names the digest, though the org's events are used up", async () => {
    await server.operator.patch(`/v1/orgs/${org.id}/limits`, { eventsPerDay: 1 });
    await ada.post('/runs', { prompt: 'Tidy up.', skills: [{ key: 'renamed-by-hand', digest: bad }] });
    expect(await alerts()).toMatchObject([{ key: 'tidy', latest: { device: null } }]);
  });

  it('raises none for an earlier load, another version, or the repeat of an earlier run', async () => {
    await laptop.ran({ digest: bad, loadedAt: before });
    await laptop.ran({ digest: bad }, { finishedAt: before });
    await laptop.ran({ digest: good, loadedAt: timeIn() }, { id: 'once' });
    await recall(org, 1);
    server.clock.advance(1000);
    expect((await laptop.ran({ digest: good }, { id: 'once' })).body.duplicates).toBe(1);
    expect(await alerts()).toEqual([]);
  });

  it.each([
    ['stands in 2001', 1, () => ['2001-01-01T00:00:00Z', { finishedAt: '2001-01-01T00:01:00Z' }]],
    ['is two days behind', 1, () => [timeIn(-2 * DAY_MS), { sentAt: timeIn(-2 * DAY_MS) }]],
    ['is two days ahead', 0, () => [timeIn(0), { finishedAt: timeIn(1000), sentAt: timeIn(2 * DAY_MS) }]],
  ])('is judged by the true time if the clock %s', async (_, count, timesOf) => {
    const [loadedAt, more] = timesOf();
    expect((await laptop.ran({ digest: bad, loadedAt }, more)).status).toBe(202);
    expect(await alerts()).toHaveLength(count);
  });

  it("raises one from an HTTP hook's load of a skill whose only version is recalled", async () => {
    await install(org, 'sole');
    await recall(org, 1, 'sole');
    server.clock.advance(1000);
    const ids = { session_id: 's', prompt_id: 'p', tool_use_id: 'u' };
    await ada.post('/hooks', {
      ...ids,
      hook_event_name: 'PostToolUse',
      tool_name: 'Skill',
      tool_input: { skill: 'sole' },
    });
    expect(await alerts()).toMatchObject([{ key: 'sole' }]);
  });

  it('is listed until it is dismissed or the recall is lifted, and again for a new device', async () => {
    const dismiss = async () => (await org.post('/skills/tidy/alert/dismiss', { version: 2 })).body.dismissed;
    await laptop.ran({ digest: bad });
    expect([await dismiss(), await dismiss()]).toEqual([true, false]);
    await laptop.ran({ digest: bad });
    expect(await alerts()).toEqual([]);
    await (await laptopOf(ada)).ran({ digest: bad });
    expect(await alerts()).toMatchObject([{ users: 1 }]);
    await org.post('/skills/tidy/unrecall', { version: 2, reason: 'A false alarm.' });
    expect(await alerts()).toEqual([]);
  });

  it('of a restricted skill by an outsider is shown to its team alone', async () => {
    const team = await org.inTeam('vault', 'reviewer');
    await org.put('/skills/tidy/owner', { team: 'vault', restricted: true });
    await laptop.ran({ digest: bad, loadedAt: timeIn() });
    await org.drain();
    expect(await alerts(team)).toHaveLength(1);
    const outsider = await org.as('reviewer');
    expect((await outsider.get('/overview')).body.alerts).toBe(0);
    for (const path of ['/reviews', '/activity', '/events'])
      expect((await outsider.get(path)).text).not.toContain('tidy');
  });
});

describe('an incident report', () => {
  const incident = async (query: string, viewer = org) => (await viewer.get(`/skills/${query}`)).body;

  it('tells the whole story in order, with the events that prove it', async () => {
    const [author, reviewer] = [
      await org.as({ name: 'Wim', role: 'author' }),
      await org.as({ name: 'Rae', role: 'reviewer' }),
    ];
    const lost = await laptopOf(author, 'wim-pc');
    const { digest } = (await author.put('/skills/tidy', heldSkill())).body;
    for (const step of [
      () => reviewer.post('/skills/tidy/approve', { digest, reason: 'Known host.' }),
      () => laptop.get(`/folders/tidy/${digest}`),
      () => laptop.report([digest]),
      () => lost.report([digest]),
      () => laptop.ran({ digest, loadedAt: timeIn() }),
      () => recall(reviewer, 3),
      () => laptop.ran({ digest, loadedAt: timeIn() }),
      () => laptop.report([]),
      () => org.post(`${lost.path}/write-off`, { reason: 'Stolen.' }),
    ]) {
      server.clock.advance(60_000);
      await step();
    }

    const report = await incident('tidy/incident?version=3');
    expect(
      report.timeline.map(({ kind, actor, device, reason }) =>
        [kind, actor.name, device?.name, reason].filter(Boolean).join(' '),
      ),
    ).toEqual([
      'written Wim',
      'approved Rae Known host.',
      'fetched Ada',
      'held Ada ada-mbp',
      'held Wim wim-pc',
      'loaded Ada',
      'recalled Rae It deletes logs.',
      'used_after_recall Ada ada-mbp',
      'removed Ada ada-mbp',
      `written_off ${report.generatedBy.name} wim-pc Stolen.`,
    ]);
    const events = await org.items('/events');
    const proven = report.timeline.flatMap(({ event }) => event ?? []);
    expect(proven).toHaveLength(5);
    for (const { position, hash } of [...proven, report.head]) expect(events[position - 1].hash).toBe(hash);
    expect(report).toMatchObject({
      ...{ key: 'tidy', version: 3, digest, status: 'recalled', recalledAt: report.timeline[6].at },
      ...{ outstanding: 0, complete: true, gaps: [] },
      head: { position: events.length },
    });
    expect(report.timeline[5].uses).toMatchObject({ count: 2, channels: ['hook'] });
  });

  it('says that the policy released a version, and leaves out a key that is restricted', async () => {
    await install(org, 'vault-copy', 'Bad.');
    await org.patch('/settings', { policy: { requireApproval: true } });
    await org.put('/teams/vault', {});
    await org.put('/skills/vault-copy/owner', { team: 'vault', restricted: true });
    await org.post('/skills/vault-copy/recall', { version: 1, reason: 'A vault secret.' });
    expect((await incident('tidy/incident?version=2')).versions).toHaveLength(2);
    const report = await incident('tidy/incident?version=2', await org.as('viewer'));
    expect(report.timeline).toMatchObject([
      { kind: 'written' },
      { kind: 'released', actor: { id: 'system' }, policy: { requireApproval: false } },
      { kind: 'recalled', reason: null },
    ]);
    expect(JSON.stringify(report)).not.toContain('vault');
  });

  it('needs a version that exists', async () => {
    const statusOf = async (query: string) => (await org.get(`/skills/tidy/incident${query}`)).status;
    expect([await statusOf(''), await statusOf('?version=9')]).toEqual([400, 404]);
  });
});
