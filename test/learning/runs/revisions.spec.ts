import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';

const DAY_MS = 86_400_000;

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
  await org.put('/skills/deploy', skill('deploy'));
});

const run = (id: string, fields = {}) => ({
  id,
  prompt: 'Fix the build',
  skills: [{ key: 'deploy' }],
  ...fields,
});
const statusesOf = ({ body }: Awaited<ReturnType<TestOrg['post']>>): string[] =>
  body.items.map(({ status }: { status: string }) => status);
const send = async (...runs: object[]) => statusesOf(await org.post('/runs', { runs }));
const revise = async (...items: object[]) => statusesOf(await org.post('/runs/outcomes', { items }));
const ago = (ms: number) => new Date(server.clock.now().getTime() - ms).toISOString();
const figures = async () => (await org.items('/skills/deploy/outcomes'))[0];
const stored = (table: string, columns = 'outcome, basis') =>
  server.sql(`SELECT ${columns} FROM ${table} WHERE org_id = $1 ORDER BY 1`, [org.id]);
/** Runs are summed 500 at a time. */
const sum = () => org.post('/runs', { runs: Array(500).fill({ prompt: 'Hi', outcome: 'aborted' }) });

it('takes weightier evidence, and nothing else', async () => {
  expect(
    await send(
      run('a'),
      run('a', { outcome: 'failure' }),
      run('a', { outcome: 'success', basis: 'agent' }),
      run('a', { outcome: 'failure', basis: 'agent' }),
      run('a', { outcome: 'success', basis: 'check' }),
      run('a', { outcome: 'failure', basis: 'judge' }),
      run('a', { outcome: 'unknown', basis: 'person' }),
      run('a', { outcome: 'failure', basis: 'reply' }),
    ),
  ).toEqual('recorded duplicate revised duplicate revised duplicate duplicate revised'.split(' '));
  await send(run('b', { outcome: 'success' }), run('c', { basis: 'check' }));
  expect(await figures()).toMatchObject({
    outcomes: { success: 1, failure: 1, unknown: 1 },
    byBasis: { person: 0, reply: 1, check: 0, judge: 0, agent: 1 },
  });
  expect(await stored('run_skills')).toEqual([
    { outcome: 'failure', basis: 'reply' },
    { outcome: 'success', basis: 'agent' },
    { outcome: 'unknown', basis: null },
  ]);
});

it("keeps a person's latest word, in whatever order their words arrive", async () => {
  const word = (outcome: string, ms: number) => ({ id: 'a', outcome, basis: 'person', ratedAt: ago(ms) });
  await send(run('a'));
  expect(
    await revise(word('success', 9000), word('success', 3000), word('failure', 6000), word('partial', 1000)),
  ).toEqual(['revised', 'unchanged', 'unchanged', 'revised']);
  expect(await figures()).toMatchObject({ runs: 1, outcomes: { partial: 1 }, byBasis: { person: 1 } });
});

it.each([false, true])('moves every sum once under concurrent repeats (summed: %s)', async (isSummed) => {
  const ids = ['a', 'b', 'c', 'd', 'e'];
  await send(...ids.map((id) => run(id, { outcome: 'success' })));
  if (isSummed) await sum();
  const failed = { outcome: 'failure', basis: 'reply' };
  const statuses = await Promise.all(
    [ids, ids.toReversed(), ids, ids.toReversed()].flatMap((order) => [
      send(...order.map((id) => run(id, failed))),
      revise(...order.map((id) => ({ id, ...failed }))),
    ]),
  );
  expect(statuses.flat().filter((status) => status === 'revised')).toHaveLength(5);
  await sum();
  expect(await figures()).toMatchObject({
    runs: 5,
    outcomes: { failure: 5 },
    byBasis: { reply: 5, agent: 0 },
  });
  expect(await stored('route_totals', 'sum(success)::int AS success, sum(failure)::int AS failure')).toEqual([
    { success: 0, failure: 5 },
  ]);
  expect(await stored('daily_outcomes', 'outcome, runs::int')).toContainEqual({
    outcome: 'failure',
    runs: 5,
  });
  expect(await stored('daily_outcomes', 'outcome, runs::int')).not.toContainEqual({
    outcome: 'success',
    runs: 5,
  });
});

it('leaves the routing totals alone for a run that has left their window', async () => {
  await send(
    run('old', { outcome: 'success', finishedAt: ago(29 * DAY_MS) }),
    run('new', { outcome: 'success' }),
  );
  server.clock.advance(2 * DAY_MS);
  await org.drain();
  expect(await revise({ id: 'old', outcome: 'failure', basis: 'person' })).toEqual(['revised']);
  expect(await org.items('/feedback')).toMatchObject([{ samples: 1, successRate: 1 }]);
  expect(await figures()).toMatchObject({ outcomes: { success: 1, failure: 1 } });
});

it("lets nobody revise another's run, and keeps no outcome for a run that has not arrived", async () => {
  const other = await org.as('agent');
  const word = { id: 'a', outcome: 'failure', basis: 'person' };
  expect(await revise(word)).toEqual(['not_found']);
  await send(run('a', { outcome: 'success' }));
  await server.sql('UPDATE runs SET provenance = NULL, owner = NULL WHERE org_id = $1', [org.id]);
  expect(statusesOf(await other.post('/runs/outcomes', { items: [word] }))).toEqual(['not_found']);
  expect(statusesOf(await other.post('/runs', run('a', word)))).toEqual(['duplicate']);
  expect(await revise({ ...word, id: '0' }, word)).toEqual(['not_found', 'revised']);
});

it('keeps a row without names for each version that a run used', async () => {
  const tokens = { input: 1, output: 2, cacheRead: 4 };
  await send(run('a', { person: 'Ada', tokens, durationMs: 5000 }), run('b', { person: 'ada' }), run('c'));
  const [a, b, c] = await stored('run_skills', 'run_id, *');
  expect(a).toMatchObject({
    key: 'deploy',
    version: 1,
    teams: [],
    subject: b.subject,
    caller_subject: c.subject,
  });
  expect([Number(a.tokens), a.finished_at - a.started_at]).toEqual([7, 5000]);
  expect(a.subject).not.toBe(c.subject);
  expect(a.subject).toMatch(/^[0-9a-f]{24}$/);
});

it('shows the revised outcome in memory', async () => {
  await send(run('a', { outcome: 'success' }));
  expect(await org.items('/memory')).toMatchObject([{ outcome: 'success', basis: 'agent' }]);
  await revise({ id: 'a', outcome: 'failure', basis: 'reply' });
  expect(await org.items('/memory')).toMatchObject([{ outcome: 'failure', basis: 'reply' }]);
});

it("lets an agent's report rate a run that has no outcome", async () => {
  await send(run('a'));
  const verdict = async (outcome: string) =>
    (await org.post('/tools/report_run', { id: 'a', outcome })).body.status;
  expect([await verdict('failure'), await verdict('success')]).toEqual(['revised', 'duplicate']);
  expect(await stored('runs')).toEqual([{ outcome: 'failure', basis: 'agent' }]);
});

it('leaves a run of an earlier release as it is, since the versions that it counts for are not known', async () => {
  await send(run('a', { outcome: 'success' }));
  await server.sql('UPDATE runs SET basis = NULL, reporter = NULL WHERE org_id = $1', [org.id]);
  expect(await revise({ id: 'a', outcome: 'failure', basis: 'person' })).toEqual(['unchanged']);
  expect(await org.items('/memory')).toMatchObject([{ outcome: 'success', basis: 'agent' }]);
});

it('refuses an outcome without a basis, and too many', async () => {
  const item = { id: 'a', outcome: 'failure', basis: 'reply' };
  for (const items of [
    undefined,
    [{ ...item, basis: undefined }],
    [{ ...item, basis: 'hunch' }],
    [null],
    Array(1001).fill(item),
  ])
    expect((await org.post('/runs/outcomes', { items })).status).toBe(400);
  expect(await revise({ ...item, id: 'a\ud800' }, { ...item, basis: 'person', ratedAt: ago(0) })).toEqual([
    'not_found',
    'not_found',
  ]);
});

it('cuts an erased subject off its rows, which outlive their runs for a time', async () => {
  const named = async () =>
    (await stored('run_skills', 'run_id, subject')).flatMap(({ run_id, subject }) => (subject ? run_id : []));
  await send(run('a', { person: 'Ada' }), run('b', { person: 'Bob' }), run('c', { agentId: 'bot' }));
  await org.post('/runs', run('d'), { 'x-skillhive-person': 'Dan' });
  for (const person of ['Ada', 'Dan']) expect((await org.post('/erasures', { person })).body.runs).toBe(1);
  expect(await named()).toEqual(['b', 'c']);
  expect(JSON.stringify(await stored('runs', 'person, subject, caller_subject'))).not.toMatch(/ada|dan/i);

  server.clock.advance(397 * DAY_MS);
  await org.drain();
  server.clock.advance(2 * DAY_MS);
  await org.drain();
  expect(await stored('runs')).toEqual([]);
  await org.post('/erasures', { agentId: 'bot' });
  expect(await named()).toEqual(['b']);
  server.clock.advance(2 * DAY_MS);
  await org.drain();
  expect(await stored('run_skills')).toEqual([]);
  expect(await figures()).toMatchObject({ runs: 4 });
});
