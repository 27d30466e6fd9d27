import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';

const server = await sharedServer();
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const steps = [
  { kind: 'command', command: 'make gen', check: true },
  { kind: 'edit', path: 'a.ts' },
];
const run = { id: 'a', prompt: 'Generate it', task: 'First', visibility: 'shared', person: 'someone', steps };

let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

const stored = () => server.sql('SELECT steps, task FROM runs WHERE org_id = $1 ORDER BY seq', [org.id]);
const NONE = { steps: null, task: null };

it('keeps the steps of a shared run alone, and redacts them', async () => {
  const secret = [{ kind: 'command', command: `GH_TOKEN=${TOKEN} gh pr merge` }];
  await org.post('/runs', {
    runs: [
      { ...run, id: 'private', visibility: 'private' },
      run,
      { ...run, id: 'withheld', task: `Use ${TOKEN}` },
      { ...run, id: 'redacted', steps: secret },
    ],
  });
  expect(await stored()).toEqual([
    NONE,
    { steps, task: 'First' },
    NONE,
    { steps: [{ kind: 'command', command: 'GH_TOKEN=[REDACTED] gh pr merge' }], task: 'First' },
  ]);
});

it.each([
  ['a deletion', () => org.delete('/memory/mem_1')],
  ['an erasure', () => org.post('/erasures', { person: 'someone' })],
  ['taking it back', () => org.post('/runs/unshare', { id: 'a' })],
])('loses them with %s', async (_name, act) => {
  await org.post('/runs', run);
  expect((await org.get('/memory/mem_1')).body).toMatchObject({ steps, task: 'First' });
  await act();
  await org.drain();
  expect(await stored()).toEqual([NONE]);
});

it.each([
  [[{ kind: 'command' }]],
  [[{ kind: 'edit', path: 'a', command: 'b' }]],
  [[{ kind: 'other', key: 'a' }]],
  [[{ kind: 'command', command: 5 }, null]],
  [Array(101).fill(steps[0])],
  [Array(9).fill({ kind: 'command', command: 'x'.repeat(2000) })],
])('refuses faulty steps, case %#', async (faulty) => {
  const { status, body } = await org.post('/runs', { ...run, steps: faulty });
  expect([status, body.detail]).toEqual([400, expect.stringContaining('steps')]);
});

it('lets only its reporter share a run, and never with a secret', async () => {
  const reporter = await org.as('member');
  await reporter.post('/runs', { id: 'a', prompt: 'Private' });
  const body = { id: 'a', prompt: 'Shown', steps };
  expect((await org.get('/runs/own?id=a')).status).toBe(404);
  expect((await org.post('/runs/share', body)).status).toBe(404);
  expect((await reporter.post('/runs/share', { ...body, answer: TOKEN })).status).toBe(400);
  expect(await org.items('/memory')).toEqual([]);

  // Its document may have gone meanwhile, as when its session grew too long.
  await reporter.delete('/memory/mem_1');
  await reporter.post('/runs/share', body);
  expect((await org.post('/runs/unshare', { id: 'a' })).status).toBe(404);
  expect(await org.items('/memory')).toMatchObject([{ promptSummary: 'Shown', steps }]);
});
