import { reportOf, testedSkill } from '#test/evals.js';
import type { Http, TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { backUp, restore } from '../../admin/backup/fixtures.js';
import { startReceiver } from '../../channels/webhooks/receiver.js';

const server = await sharedServer();
const upload = testedSkill();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
  await org.put('/skills/tidy', upload);
});

const record = async (options = {}, by: Http = org) =>
  (await by.post('/skills/tidy/evals', reportOf(upload, options))).body;
const flags = async () => (await org.get('/reviews')).body.evalRegressions;
const BROKEN = { passes: false, model: 'model-2' };

it('keeps serving a version that a new model breaks, and flags it until a pass or a dismissal', async () => {
  await record(BROKEN);
  expect(await flags()).toEqual([]);
  await record();
  await record(BROKEN);
  await record(BROKEN);
  const message =
    'tidy v1 passed its evals with claude-code on model-1, and now fails them with claude-code on model-2';
  expect(await flags()).toMatchObject([
    { key: 'tidy', version: 1, failed: { id: 3 }, message: `${message}.` },
  ]);
  expect((await (await org.as('agent')).get('/skills/tidy')).body.version).toBe(1);
  await org.drain();
  expect(
    (await org.items('/activity?subject=tidy')).filter(({ summary }) => summary === message),
  ).toHaveLength(1);

  await record({ model: 'model-2' });
  expect(await flags()).toEqual([]);
  await record(BROKEN);
  expect((await org.post('/skills/tidy/evals/dismiss', { version: 1 })).status).toBe(200);
  await record(BROKEN);
  expect(await flags()).toEqual([]);
  await record({ ...BROKEN, model: 'model-3' });
  expect(await flags()).toHaveLength(1);
  await org.put('/skills/tidy', testedSkill('Mended.'));
  expect(await flags()).toEqual([]);
});

it("tells the owning team's webhook and the overview once, with both models", async () => {
  const receiver = await startReceiver();
  try {
    server.allowFetch(receiver.host);
    const inbox = receiver.inbox();
    await org.put('/teams/pay', {});
    await org.put('/skills/tidy/owner', { team: 'pay' });
    await org.post('/webhooks', { url: inbox.url, team: 'pay' });
    for (const options of [{}, BROKEN, BROKEN]) await record(options);
    await org.drain();
    expect(inbox.received.map(({ body }) => body)).toMatchObject([
      {
        type: 'skill.evals_regressed',
        data: { event: { passed: { model: 'model-1' }, failed: { model: 'model-2' } } },
      },
    ]);
    expect((await org.get('/overview')).body.skills.regressions).toBe(1);
  } finally {
    await receiver.stop();
  }
});

it('flags nothing when the agent is down', async () => {
  await record();
  const error = { code: 'crashed', message: 'No login.' };
  const cases = reportOf(upload).cases.map((each) => ({
    ...each,
    trials: each.trials.map((trial) => ({ ...trial, error })),
  }));
  expect(await record({ cases })).toMatchObject({ status: 'failed' });
  expect(await flags()).toEqual([]);
});

it('lists results by page and by version, those before any upload too', async () => {
  for (const model of ['a', 'b', 'c']) await record({ model });
  const { items, nextCursor } = (await org.get('/skills/tidy/evals?limit=2&version=1')).body;
  expect(items.map(({ model }) => model)).toEqual(['c', 'b']);
  expect(await org.items(`/skills/tidy/evals?cursor=${nextCursor}`)).toMatchObject([{ id: 1 }]);
  await org.post('/skills/later/evals', reportOf(upload));
  expect(await org.items('/skills/later/evals')).toMatchObject([{ key: 'later', version: null }]);
  expect((await (await org.as('viewer')).get('/skills/later/evals')).status).toBe(404);
  for (const path of ['never/evals', 'tidy/evals/9', 'tidy/evals/x', 'tidy/evals?version=9'])
    expect((await org.get(`/skills/${path}`)).status).toBe(404);
});

it('keeps text out of the log and secrets out of the text, and erases it with its runner or its version', async () => {
  const secret = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const runner = await org.as({ permissions: ['eval.record'], agentId: 'nightly' });
  for (const by of [runner, org]) await record({ passes: false, evidence: `It printed ${secret}` }, by);
  const read = async (id: number) => (await org.get(`/skills/tidy/evals/${id}`)).body;
  expect(JSON.stringify(await read(1))).toContain('It printed');
  expect(JSON.stringify(await read(1))).not.toContain(secret);
  expect(JSON.stringify(await org.items('/events'))).not.toMatch(/It printed|Tidy the logs|Sort my log/);

  expect((await org.post('/erasures', { agentId: 'nightly' })).status).toBeLessThan(300);
  expect(await read(1)).toMatchObject({ status: 'failed', findings: null, report: null });
  expect((await read(2)).report).not.toBeNull();
  await org.put('/skills/tidy', testedSkill('Next.'));
  await org.post('/skills/tidy/purge', { version: 1, reason: 'A secret.' });
  expect(await read(2)).toMatchObject({ findings: null, report: null });
  expect(await record()).toMatchObject({ code: 'purged' });
  expect((await org.get('/events/verify')).body).toMatchObject({ ok: true });
});

it('keeps results and their flag across a back-up', async () => {
  for (const options of [{}, BROKEN]) await record(options);
  const read = async () => [await flags(), (await org.get('/skills/tidy/evals/2')).body];
  const before = await read();
  const backup = await backUp(server, org);
  await server.operator.delete(`/v1/orgs/${org.id}`);
  expect((await org.get('/skills/tidy/evals')).status).toBeGreaterThan(400);
  expect((await restore(server, backup)).status).toBeLessThan(300);
  expect(await read()).toEqual(before);
});

it('does not tell a reader which restricted skill a version displaces', async () => {
  await org.put('/teams/vault', {});
  await org.put('/skills/merger', testedSkill('Secret.'));
  await org.put('/skills/merger/owner', { team: 'vault', restricted: true });
  await record({ displaces: [{ key: 'merger', queries: ['Plan the takeover'] }] });
  const viewer = await org.as('viewer');
  for (const path of ['evals', 'evals/1', 'review']) {
    expect((await org.get(`/skills/tidy/${path}`)).text).toContain('takeover');
    const { text } = await viewer.get(`/skills/tidy/${path}`);
    expect(text).toContain('a restricted skill');
    expect(text).not.toMatch(/merger|takeover/);
  }
});

it.each([{ digest: 'abc' }, { cases: [{ id: 1 }] }, { cases: null }, { key: 'other' }, { triggers: {} }])(
  'refuses the report %j, and records nothing',
  async (change) => {
    expect(await record(change)).toMatchObject({ status: 400 });
    expect(await org.items('/skills/tidy/evals')).toEqual([]);
  },
);
