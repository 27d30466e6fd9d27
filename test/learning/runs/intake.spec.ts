import { sharedServer, startOwnServer, type TestServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { heldSkill, skill } from '#test/skills.js';
import { describeOnServers } from '#test/storage.js';

const DAY_MS = 86_400_000;
const SECRET = 'sk-live4f9Qx7Lm2Zp8';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

const run = (fields = {}) => ({ prompt: 'Fix the build', answer: 'Done.', outcome: 'success', ...fields });
const rows = () => server.sql('SELECT * FROM runs WHERE org_id = $1 ORDER BY seq', [org.id]);
const samples = async () => (await org.get('/feedback/stats')).body.samples;
const versions = () =>
  server.sql(
    'SELECT scope, key, version, success::int FROM version_outcomes WHERE org_id = $1 ORDER BY 1, 2, 3',
    [org.id],
  );

it('takes one run or many, and appends no event', async () => {
  const { position } = (await org.get('/events/head')).body;
  const one = await org.post('/runs', run({ id: 'a' }));
  expect([one.status, one.body]).toEqual([
    202,
    {
      recorded: 1,
      revised: 0,
      duplicates: 0,
      expired: 0,
      items: [{ id: 'a', status: 'recorded', text: 'kept' }],
      position,
    },
  ]);
  const many = await org.post('/runs', {
    runs: Array.from({ length: 1000 }, (_, n) => run({ id: `r${n}` })),
  });
  expect(many.body).toMatchObject({ recorded: 1000, position });
  expect(await samples()).toBe(1001);
});

it('counts a repeated run once: in one request, in racing ones, and days later', async () => {
  const used = run({
    id: 'same',
    skills: [{ key: 'commit-message' }, { key: 'commit-message', version: 1 }],
  });
  const answers = await Promise.all(
    Array.from({ length: 10 }, () => org.post('/runs', { runs: [used, used] })),
  );
  expect(answers.reduce((sum, { body }) => sum + body.recorded, 0)).toBe(1);
  server.clock.advance(3 * DAY_MS);
  const later = await org.post('/runs', { runs: [{ ...used, outcome: 'failure' }, run({ id: 'new' })] });
  expect(later.body.items.map(({ status }) => status)).toEqual(['duplicate', 'recorded']);
  expect((await org.get('/feedback/stats')).body.outcomes).toMatchObject({ success: 2, failure: 0 });
  expect(await versions()).toEqual([{ scope: 'global', key: 'commit-message', version: 1, success: 1 }]);
  expect((await (await server.createOrg()).post('/runs', used)).body.recorded).toBe(1);
});

it('counts a run without an id once under one Idempotency-Key', async () => {
  for (const key of ['one', 'one', 'two']) await org.post('/runs', run(), { 'idempotency-key': key });
  expect(await samples()).toBe(2);
});

it('stores no run that ended over 90 days ago, and moves an end in the future to now', async () => {
  const ended = (days: number) =>
    run({ finishedAt: new Date(+server.clock.now() + days * DAY_MS).toISOString() });
  const { body } = await org.post('/runs', { runs: [ended(-91), ended(-89), ended(400)] });
  expect(body.items.map(({ status }) => status)).toEqual(['expired', 'recorded', 'recorded']);
  expect(+(await rows())[1].finished_at).toBeLessThanOrEqual(+server.clock.now());
  expect(await samples()).toBe(1);
});

it.each([
  ['prompt', { prompt: `Fix the build with ${SECRET}` }],
  ['answer, past the summary', { answer: `${'Fine. '.repeat(1000)} password=${SECRET}` }],
])('keeps no text of a run with a secret in its %s, and still counts it', async (_where, fields) => {
  const { body } = await org.post('/runs', run({ ...fields, meta: { note: 'text' } }));
  expect(body.items[0].text).toBe('withheld');
  expect(await rows()).toMatchObject([
    { held_secret: true, prompt: null, answer: null, meta: null, family: 'code' },
  ]);
  expect(await samples()).toBe(1);
});

it('keeps a secret out of every other field', async () => {
  const names = ['id', 'agentId', 'sessionKey', 'person', 'workspace', 'provider', 'model', 'error'];
  const fields = Object.fromEntries(names.map((name) => [name, SECRET]));
  const { status, text } = await org.post(
    '/runs',
    run({ ...fields, tools: [SECRET], meta: { a: [`x\n${SECRET}`] } }),
  );
  expect(status).toBe(202);
  expect(text + JSON.stringify([await rows(), (await org.get('/feedback')).body])).not.toContain(SECRET);
});

it("takes provenance and identity from the key, never from the run's claims", async () => {
  const bound = await org.as({ role: 'agent', agentId: 'ada' });
  const unbound = await org.as('agent');
  await bound.post('/runs', run({ agentId: 'eve', meta: { provenance: 'shared' } }));
  await unbound.post('/runs', run({ agentId: 'ada' }));
  await unbound.post('/runs', run({ agentId: 'ada', visibility: 'shared' }));
  expect((await rows()).map(({ agent_id, owner, provenance }) => [agent_id, owner, provenance])).toEqual([
    ['ada', 'agent:ada', 'private'],
    ['ada', `key:${unbound.keyId}`, 'unproven'],
    ['ada', `key:${unbound.keyId}`, 'shared'],
  ]);
});

it('credits the version in the scope that the run saw, and none that was never served', async () => {
  await org.put('/skills/tidy', skill('One.'));
  await org.put('/skills/tidy', skill('Two.'));
  await org.put('/skills/tidy', heldSkill());
  await org.put('/skills/tidy?project=web', skill('Web.'));
  const using = (version?: number, project?: string) => run({ project, skills: [{ key: 'tidy', version }] });
  const runs = [
    using(1),
    using(),
    using(3),
    using(9),
    using(1, 'web'),
    run({ skills: [{ key: 'No such\0' }] }),
  ];
  expect((await org.post('/runs', { runs })).body.recorded).toBe(6);
  expect((await versions()).map(({ scope, version, success }) => [scope, version, success])).toEqual([
    ['global', 1, 1],
    ['global', 2, 1],
    ['project:web', 1, 1],
  ]);
  const bound = await org.as({ role: 'agent', project: 'web' });
  expect((await bound.post('/runs', using(1, 'other'))).status).toBe(403);
});

it('stores any text as text', async () => {
  const odd = 'a\0b \ud800 "{,}\\ NULL \' 語';
  const long = '語'.repeat(4000);
  const fields = { prompt: odd, answer: 'NULL', meta: { [odd]: odd }, tools: ['{"}'], id: odd };
  const { status } = await org.post(
    '/runs',
    run({ ...fields, workspace: long, provider: long, model: long }),
  );
  expect(status).toBe(202);
  expect(await rows()).toMatchObject([
    { prompt: 'a\ufffdb \ufffd "{,}\\ NULL \' 語', answer: 'NULL', tools: ['{"}'] },
  ]);
});

it.each([
  [{}, /empty/],
  [{ runs: [run(), run({ outcome: 'great' })] }, /runs\[1\]\.outcome must be one of success/],
  [{ runs: [run()], model: 'big' }, /"runs" alone/],
  [{ runs: Array(1001).fill(run()) }, /at most 1000 runs/],
  [run({ durationMs: -1 }), /durationMs must be a number from 0 to/],
  [run({ finishedAt: '2026-02-30T00:00:00Z' }), /finishedAt must be a time/],
  [run({ meta: { text: 'x'.repeat(5000) } }), /meta must be an object of at most 4096/],
  [run({ skills: ['tidy'] }), /skills/],
])('refuses a faulty request whole: %#', async (request, cause) => {
  const { status, body } = await org.post('/runs', request);
  expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
  expect(await rows()).toEqual([]);
});

describe('the kill switches', () => {
  it('keep no document while session_search is off', async () => {
    await org.patch('/settings', { flags: { session_search: 'off' } });
    expect((await org.post('/runs', run())).body.items[0].text).toBe('off');
    expect(await rows()).toMatchObject([{ provenance: null, prompt: null, answer: null }]);
    expect(await samples()).toBe(1);
  });

  it('record no feedback while routing_feedback is off, or opt-in and not asked for', async () => {
    for (const state of ['off', 'opt-in']) {
      await org.patch('/settings', { flags: { routing_feedback: state } });
      await org.post('/runs', run());
    }
    expect(await samples()).toBe(0);
    await org.post('/runs', run(), { 'x-skillhive-features': 'routing_feedback' });
    expect(await samples()).toBe(1);
  });
});

describeOnServers('a second node', () => {
  let other: TestServer;
  beforeAll(async () => {
    const env = { LEMON_FEATURE_SESSION_SEARCH: 'off' };
    other = await startOwnServer({ storage: server.storage, role: 'api', env });
  });
  afterAll(() => other.stop());

  it('counts runs that race through both nodes once', async () => {
    const batch = (from: number) => Array.from({ length: 20 }, (_, n) => run({ id: `r${from + n}` }));
    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        org.at([server, other][n % 2].url).post('/runs', { runs: batch(5 * n) }),
      ),
    );
    expect(answers.reduce((sum, { body }) => sum + body.recorded, 0)).toBe(115);
    expect(await samples()).toBe(115);
  });

  it("lets its environment win over the org's flag", async () => {
    expect((await org.at(other.url).post('/runs', run())).body.items[0].text).toBe('off');
  });
});
