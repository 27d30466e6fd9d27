import { reportOf, testedSkill } from '#test/evals.js';
import type { Http, TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skillText } from '#test/skills.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
  await policy({ requireEvals: true });
});

const policy = (policy: object) => org.patch('/settings', { policy });
const put = async (upload, by: Http = org) => (await by.put('/skills/tidy', upload)).body;
const record = async (report, by: Http = org) => (await by.post('/skills/tidy/evals', report)).body;
const inbox = async (of: Http) =>
  (await of.get('/inbox')).body.items.map(({ key, reason }) => `${key} ${reason}`);

const upload = testedSkill();
const whole = reportOf(upload);
const withEachTrial = (change: object) => ({
  ...whole,
  cases: whole.cases.map((each) => ({
    ...each,
    trials: each.trials.map((trial) => ({ ...trial, ...change })),
  })),
});

it.each(['crashed', 'budget_exhausted'])(
  'keeps a pass through a later run that ends as %s in both arms',
  async (code) => {
    await policy({ requireApproval: true });
    await put(upload);
    const silent = withEachTrial({ error: { code, message: 'Down.' } });
    expect((await record(silent)).heldFor).toEqual(['policy', 'evals']);
    await record(whole);
    expect((await record(silent)).heldFor).toEqual(['policy']);
    await record(reportOf(upload, { passes: false }));
    expect((await record(silent)).heldFor).toEqual(['policy', 'evals']);
  },
);

it("lets no estimate under an agent's name undo that agent's failure, and asks for the agent", async () => {
  const onlyQueries = { files: upload.files.filter(({ path }) => path !== 'evals/evals.json') };
  const passing = reportOf(onlyQueries);
  const items = passing.triggers.items.map((each) => ({ ...each, trigger_rate: 0 }));
  await put(onlyQueries);
  await record({ ...passing, triggers: { method: 'agent', items } });
  expect(await record({ ...passing, triggers: { ...passing.triggers, method: 'estimate' } })).toMatchObject({
    released: false,
    message: expect.stringContaining('-- <agent command>'),
  });
  expect(await record(passing)).toMatchObject({ released: true });
});

it('puts a version without a pass in the inbox of whoever can bring one', async () => {
  await policy({ requireApproval: true });
  const [author, reviewer] = [await org.as('author'), await org.as('reviewer')];
  const inboxes = async () => [await inbox(author), await inbox(reviewer)];
  await put(upload, author);
  expect(await inboxes()).toEqual([['tidy evals'], []]);
  await policy({ fourEyes: true });
  expect(await inboxes()).toEqual([['tidy evals'], ['tidy evals']]);
  await policy({ fourEyes: false, requireEvals: false });
  expect(await inboxes()).toEqual([[], ['tidy review']]);
  await policy({ requireEvals: true });
  await record(whole, author);
  await (
    await org.as('agent')
  ).post('/tools/skill_manage', { action: 'create', name: 'notes', content: skillText() });
  expect(await inboxes()).toEqual([[], ['tidy review', 'notes evals']]);
});

const [onlyCase] = whole.cases;
const many = <Item>(length: number, item: Item) => Array.from({ length }, () => item);
const bareTrial = { arm: 'with_skill', assertion_results: [], duration_ms: 0 };

it.each([
  ['has a blank agent', { agent: ' ' }, [201, 400]],
  [
    'has text that Postgres cannot store',
    { cases: [{ ...onlyCase, id: '\0', prompt: '\ud800\0' }] },
    [201, 400],
  ],
  ['has thousands of trials', { cases: [{ ...onlyCase, trials: many(5000, bareTrial) }] }, [201, 400]],
  ['has a null for a case', { cases: [null] }, [400]],
  ['has a list for a case', { cases: [[]] }, [400]],
  [
    'has a null for an error',
    { cases: [{ ...onlyCase, error: null, trials: [{ ...bareTrial, error: null }] }] },
    [201, 400],
  ],
  ['is over 1 MiB', { cases: [{ ...onlyCase, prompt: 'x'.repeat(1 << 20) }] }, [413]],
])('answers a report that %s, and releases nothing', async (_, change, statuses) => {
  await put(upload);
  expect(statuses).toContain((await org.post('/skills/tidy/evals', { ...whole, ...change })).status);
  expect((await org.get('/skills/tidy/review')).body.heldFor).toEqual(['evals']);
});

it("counts no result of another org, another key or another scope's files", async () => {
  await (await server.createOrg()).post('/skills/tidy/evals', whole);
  await org.post('/skills/other/evals', whole);
  await org.post('/skills/tidy/evals?project=web', whole);
  expect((await put(upload)).heldFor).toEqual(['evals']);
});
