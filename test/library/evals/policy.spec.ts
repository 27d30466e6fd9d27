import { PERMISSIONS } from '#libs/shared/contracts';
import { reportOf, testedSkill } from '#test/evals.js';
import type { Http, TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { heldSkill, skill, skillText } from '#test/skills.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

const [first, second] = [testedSkill('First.'), testedSkill('Second.')];
const demand = (more = {}) => org.patch('/settings', { policy: { requireEvals: true, ...more } });
const put = async (upload, by: Http = org) => (await by.put('/skills/tidy', upload)).body;
const record = async (report, by: Http = org) => (await by.post('/skills/tidy/evals', report)).body;
const approve = async (body, by: Http = org) => (await by.post('/skills/tidy/approve', body)).body;
const served = async () => (await (await org.as('agent')).get('/skills/tidy')).body.version;
const evals = async (query = '') => (await org.get(`/skills/tidy/review${query}`)).body.evals;

it('holds a version until it passes, and its review shows the failures before that', async () => {
  await put(first);
  await demand();
  const { digest, heldFor } = await put(second);
  expect(heldFor).toEqual(['evals']);
  expect(await approve({ digest })).toMatchObject({
    code: 'evals_required',
    detail: expect.stringContaining('skillhive skill eval tidy --version 2 --unapproved -- <agent command>'),
  });
  const lie = reportOf(second, { passes: false, status: 'passed' });
  expect(await record(lie)).toMatchObject({ status: 'failed', released: false, heldFor: ['evals'] });
  expect(await served()).toBe(1);

  expect(await record(reportOf(second))).toMatchObject({ id: 2, version: 2, released: true });
  expect(await served()).toBe(2);
  await record(reportOf(second));
  await org.drain();
  expect(await org.items('/reviews')).toEqual([]);
  expect(await evals('?version=2')).toMatchObject({
    required: true,
    shortfall: null,
    decidedBy: 2,
    counts: { passed: 1, failed: 1 },
    results: [
      { id: 2, complete: true, recordedByName: 'owner' },
      { findings: { failures: [expect.any(String)] } },
    ],
  });
});

const whole = reportOf(first);
const [onlyCase] = whole.cases;
const withTrials = (trials) => ({ cases: [{ ...onlyCase, trials }] });
const withResults = (change) =>
  withTrials(
    onlyCase.trials.map((trial) => ({ ...trial, assertion_results: change(trial.assertion_results) })),
  );

it.each([
  ['leaves out a case', { cases: [] }, 'leaves out'],
  ['leaves out an assertion', withResults((results) => results.slice(1)), 'leaves out'],
  ['leaves out the queries', { triggers: null }, 'leaves out'],
  ['has no baseline', withTrials(onlyCase.trials.slice(0, 1)), 'leaves out'],
  ['is ungraded', withResults((results) => results.map((each) => ({ ...each, passed: null }))), 'ungraded'],
  ['is of another suite', { suiteDigest: 'a'.repeat(64) }, 'another suite'],
  ['ran no agent', { agent: null }, 'No agent'],
  ['displaces a skill', { displaces: [{ key: 'sweep', queries: ['Sweep up'] }] }, 'takes queries'],
])('takes a result that came before the upload for no pass if it %s', async (_, change, why) => {
  await demand();
  expect(await record({ ...whole, ...change })).toMatchObject({ version: null, complete: null });
  expect((await put(first)).heldFor).toEqual(['evals']);
  expect((await evals()).shortfall).toContain(why);
});

it("serves at once what a pull request's key has passed, and lets no laptop's key record", async () => {
  await demand();
  const [team, ci] = [await org.inTeam('pay', 'author'), await org.as({ permissions: ['eval.record'] })];
  await record(reportOf(first), team);
  expect(await put(first, team)).toMatchObject({ state: 'active' });
  const outsiders = [org.as('agent'), org.as('member'), org.as('author'), org.inTeam('web', 'owner')];
  for (const outsider of await Promise.all(outsiders))
    expect(await record(reportOf(second), outsider)).toMatchObject({ status: 403 });
  await record(reportOf(second), ci);
  expect(await put(second, team)).toMatchObject({ state: 'active', version: 2 });
});

it("lets a bound key record for the org's served version, and release none of the org's", async () => {
  await put(first);
  await demand();
  await put(second);
  const runner = await org.as({ permissions: ['skill.use', 'eval.record'], project: 'web' });
  expect(await record(reportOf(first), runner)).toMatchObject({ scope: 'global', version: 1 });
  expect(await record(reportOf(second), runner)).toMatchObject({ status: 403 });
  expect((await org.post('/skills/tidy/evals?project=web', reportOf(second))).body.released).toBe(true);
});

it("counts no submitter's own pass under fourEyes, before or after the upload", async () => {
  await demand({ fourEyes: true });
  const [author, other] = [await org.as('author'), await org.as('reviewer')];
  await record(reportOf(first), author);
  const { digest, heldFor } = await put(first, author);
  expect(heldFor).toEqual(['evals']);
  expect(await record(reportOf(first), author)).toMatchObject({
    released: false,
    message: expect.stringContaining('fourEyes'),
  });
  expect(await approve({ digest }, other)).toMatchObject({ code: 'evals_required' });
  expect(await record(reportOf(first), other)).toMatchObject({ released: true });
});

it('leaves a pass with a weaker suite to a person, even after the skill was removed', async () => {
  await put(first);
  await org.delete('/skills/tidy');
  await demand();
  const weaker = testedSkill('Second.', ['sorted']);
  const { digest, heldFor } = await put(weaker);
  expect(heldFor).toEqual(['evals', 'weaker_evals']);
  expect((await evals()).weakening).toHaveLength(1);
  expect(await record(reportOf(weaker))).toMatchObject({ released: false, heldFor: ['weaker_evals'] });
  await org.drain();
  expect(await org.items('/reviews')).toMatchObject([{ heldFor: ['weaker_evals'] }]);
  expect(await approve({ digest })).toMatchObject({ state: 'active' });
});

it.each([
  ['suite_removed', skill('Second.')],
  ['suite_unreadable', skill('Second.', undefined, { path: 'evals/evals.json', content: '{"evals": [' })],
])('shows %s in the review, with no result and no policy on evals', async (kind, upload) => {
  await put(first);
  await org.patch('/settings', { policy: { requireApproval: true } });
  expect((await put(upload)).heldFor).toEqual(['policy']);
  expect(await evals()).toMatchObject({ required: false, suite: null, results: [], weakening: [{ kind }] });
});

it('lets only an owner of the org override, with a reason that the incident report shows', async () => {
  await demand();
  const { digest } = await put(first);
  await record(reportOf(first, { passes: false }));
  const override = { digest, overrideEvals: true, reason: 'The outage.' };
  expect(await approve(override, await org.as('reviewer'))).toMatchObject({ status: 403 });
  expect(await approve({ ...override, reason: undefined })).toMatchObject({ status: 400 });
  expect(await approve(override)).toMatchObject({ state: 'active' });
  expect((await org.get('/skills/tidy/incident?version=1')).body.timeline).toMatchObject([
    { kind: 'written' },
    { kind: 'evaluated', summary: expect.stringContaining('model-1: failed') },
    { kind: 'evals_overridden', reason: 'The outage.' },
    { kind: 'approved', policy: { requireEvals: true } },
  ]);
});

it('is not got round by a waiver or an approval of what was held before the policy', async () => {
  const warned = { files: [...heldSkill().files, ...first.files.slice(1)] };
  const { digest, audit } = await put(warned);
  await demand();
  expect(await approve({ digest })).toMatchObject({ code: 'evals_required' });
  for (const { id } of audit.findings)
    await org.post('/skills/tidy/waivers', { finding: id, reason: 'Known.' });
  await org.drain();
  expect(await org.items('/reviews')).toMatchObject([{ heldFor: ['evals'] }]);
  expect(await record(reportOf(warned))).toMatchObject({ released: true });
});

it("holds a rollback and an agent's write, refuses a fixed version, and exempts a recall's fallback", async () => {
  await put(first);
  await put(second);
  await demand({ agentWrites: 'serve' });
  const fix = () => org.put('/projects/web', { versions: { tidy: 1 } });
  expect((await fix()).body).toMatchObject({ code: 'evals_required' });
  expect((await org.post('/skills/tidy/rollback', { version: 1 })).body.heldFor).toEqual(['evals']);

  const agent = await org.as('agent');
  await agent.post('/tools/skill_manage', { action: 'create', name: 'notes', content: skillText() });
  expect((await agent.get('/skills/notes')).status).toBe(404);
  expect((await org.get('/skills/notes/review')).body.heldFor).toEqual(['evals']);

  await org.post('/skills/tidy/recall', { version: 2, reason: 'Wrong.' });
  expect(await served()).toBe(1);
  expect((await fix()).status).toBeLessThan(300);
  await org.delete('/skills/commit-message');
  expect((await org.post('/skills', { source: 'builtin:commit-message' })).body.state).toBe('active');
});

it('starts the rollout that the upload asked for when a pass releases it', async () => {
  await put(first);
  await demand();
  await put({ ...second, rollout: { steps: [10, 50] } });
  await record(reportOf(second));
  expect(await org.items('/events?type=SkillRolloutStarted')).toMatchObject([
    { data: { version: 2, percent: 10 } },
  ]);
});

it('lists the served skills without a pass in a dry run of the policy', async () => {
  await put(first);
  await record(reportOf(first));
  await org.put('/skills/untested', second);
  expect((await org.post('/policy/dry-run', { requireEvals: true })).body.items).toMatchObject([
    { key: 'untested', effect: 'hold', reasons: ['requireEvals'] },
  ]);
});

it("lets a key that lists an owner's other permissions go on issuing authors' keys", async () => {
  const admin = await org.as({ permissions: PERMISSIONS.filter((each) => each !== 'eval.record') });
  expect((await admin.post('/keys', { name: 'writer', role: 'author' })).status).toBe(201);
});
