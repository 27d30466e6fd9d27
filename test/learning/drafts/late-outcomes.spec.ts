import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { startModelServer } from '#test/model-server.js';
import { ANSWER, drafted, goodRun, HOUR_MS, KEY, promptAbout, report } from './drafting.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

const rate = (id: string, outcome: string) => {
  server.clock.advance(1);
  return org.post('/runs/outcomes', { items: [{ id, outcome, basis: 'person' }] });
};
const pass = () => (server.clock.advance(6 * HOUR_MS), org.drain());
/** Of each draft. */
const evidence = async () =>
  (await org.items('/drafts')).map((draft) =>
    draft.evidence.map(({ runId, refuted }) => (refuted ? `${runId} refuted` : runId)).join(),
  );

it('reads the shared runs of all agents by default, and never private text', async () => {
  await report(
    org,
    goodRun({ id: 'claude', agentId: 'claude-code' }),
    goodRun({ id: 'codex', agentId: 'codex', prompt: promptAbout('it') }),
    goodRun({ id: 'repeat', visibility: 'private' }),
    goodRun({ id: 'private', visibility: 'private', outcome: 'unknown', prompt: promptAbout('payroll') }),
  );
  await pass();
  await rate('private', 'success');
  await pass();
  expect((await evidence()).sort()).toEqual(['claude', 'codex']);
});

it("reads all agents' on demand too, if the default agent has none", async () => {
  expect((await drafted(org, goodRun({ agentId: 'codex' }))).created).toMatchObject([{ key: KEY }]);
});

it.each([
  ['default', '*'],
  ['*', 'default'],
])('brings back no deleted draft when the setting goes from %s to %s', async (before, after) => {
  await org.patch('/settings', { synthesis: { agentId: before } });
  await report(org, goodRun());
  await pass();
  expect((await org.delete(`/drafts/${KEY}`)).status).toBe(200);
  expect((await org.patch('/settings', { synthesis: { agentId: after, maxDocs: 1 } })).status).toBe(200);
  await report(org, goodRun({ id: 'new', prompt: promptAbout('it') }));
  await pass();
  expect(await evidence()).toEqual(['new']);
});

it('drafts a success that is learned after the pass, once', async () => {
  await report(org, goodRun({ id: 'late', outcome: 'unknown' }));
  await pass();
  await rate('late', 'success');
  await pass();
  expect(await evidence()).toEqual(['late']);
  await org.delete(`/drafts/${KEY}`);
  await pass();
  expect(await evidence()).toEqual([]);
});

it('withdraws a draft whose run was no success, and drafts its task from another run', async () => {
  await drafted(org, ...['a', 'b', 'c'].map((id) => goodRun({ id, answer: `${ANSWER} Mark ${id}.` })));
  expect(await evidence()).toEqual(['c,a,b']);
  await rate('a', 'failure');
  await org.drain();
  expect(await evidence()).toEqual(['c,b']);
  await pass();
  await rate('c', 'partial');
  await org.drain();
  expect(await evidence()).toEqual([]);
  await pass();
  expect(await evidence()).toEqual(['b']);
  expect((await org.get(`/drafts/${KEY}`)).body.body).toContain('Mark b.');
});

it("keeps a person's edit, and marks its run while that is no success", async () => {
  await drafted(org, goodRun({ id: 'a' }));
  await org.put(`/drafts/${KEY}`, { body: 'Better.' });
  await rate('a', 'failure');
  await org.drain();
  expect(await evidence()).toEqual(['a refuted']);
  await rate('a', 'success');
  await pass();
  expect(await evidence()).toEqual(['a']);
});

it('files no draft of a run that was refuted while a model rewrote it', async () => {
  const models = await startModelServer();
  try {
    server.allowFetch(models.host);
    const { baseUrl } = models.provider(async () => (await rate('a', 'failure'), { text: 'No.' }));
    const providers = { own: { type: 'anthropic', baseUrl, apiKey: 'key-of-the-org' } };
    await org.patch('/settings', { providers, synthesis: { rewriteModel: 'own:writer' } });
    expect(await drafted(org, goodRun({ id: 'a' }))).toMatchObject({
      created: [],
      skipped: [{ reason: 'outcome' }],
    });
  } finally {
    await models.stop();
  }
});
