import { caseResultOf, readSuite, verdictOf } from '#libs/formats/evals';
import { describeInBrowser, see, seriousFindings, settled, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { button, press } from './steps.js';

const MARKUP = '<img src="https://example.com/x.png"> is all that it said';

const versionWith = (body: string, ...names: string[]) =>
  skill(
    body,
    undefined,
    {
      path: 'evals/evals.json',
      content: JSON.stringify({
        evals: names.map((name) => ({
          id: name,
          name,
          prompt: `Sort ${name}.`,
          assertions: ['It is sorted'],
        })),
      }),
    },
    { path: 'eval_queries.json', content: JSON.stringify([{ query: 'sort my logs', should_trigger: true }]) },
  );
const FIRST = versionWith('Sort by date.', 'dates', 'sizes', 'names');
const SECOND = versionWith('Sort by size.', 'dates', 'sizes');

const server = await sharedServer();

describeInBrowser('evals in the console', () => {
  const browser = useBrowser();
  let org: TestOrg;

  const upload = async (version) => ({
    ...version,
    digest: (await org.put('/skills/tidy', version)).body.digest,
  });

  /** With the skill, every case but `fails` passes. Without it, none does. */
  async function record({ files, digest }, { model = 'old-model', fails = '', displaces = [] } = {}) {
    const suite = readSuite(files.map(({ path, content }) => ({ path, bytes: Buffer.from(content) })));
    const trial = (arm, passed: boolean) => ({
      arm,
      assertion_results: [{ text: 'It is sorted', passed, evidence: passed ? 'a, b, c' : MARKUP }],
      duration_ms: arm === 'with_skill' ? 2000 : 3000,
      total_tokens: arm === 'with_skill' ? 1500 : 1000,
    });
    const cases = suite.cases.map((each) =>
      caseResultOf(
        each,
        [1, 2, 3].flatMap(() => [trial('with_skill', each.id !== fails), trial('without_skill', false)]),
      ),
    );
    const items = [
      { query: 'sort my logs', should_trigger: true, trigger_rate: 1, passed: true, takenBy: [] },
    ];
    const found = { cases, displaces, triggers: { method: 'estimate' as const, passed: 1, total: 1, items } };
    const run = {
      key: 'tidy',
      digest,
      suiteDigest: suite.digest,
      agent: 'claude-code',
      model,
      judge: null,
      baseline: null,
    };
    expect((await org.post('/skills/tidy/evals', { ...run, ...found, ...verdictOf(found) })).status).toBe(
      201,
    );
  }

  beforeEach(async () => {
    org = await server.createOrg();
  });

  it('shows a reviewer the evidence beside the diff, and lets only an owner override it', async () => {
    await upload(FIRST);
    await org.put('/skills/archive', skill('Pack them.', 'description: Packs old files.'));
    const owner = await browser.open(org, 'settings/policy');
    await owner.getByLabel('Demand passing evals').check({ force: true });
    await press(owner, 'Review and save');
    await press(owner.getByRole('dialog'), 'Save policy');
    await see(owner.getByText('The policy is saved.')).toBeVisible();
    const held = await upload(SECOND);
    await org.drain();

    const page = await browser.open(await org.as('reviewer'), 'review');
    await see(page.getByRole('row', { name: /tidy/ })).toContainText('needs evals');
    await page.getByRole('link', { name: 'tidy v2' }).click();
    const evals = page.getByRole('region', { name: 'Evals' });
    await see(evals).toContainText('skillhive skill eval tidy --version 2 --unapproved');
    await see(evals).toContainText(/asks less[^]*names/);

    await record(held, { fails: 'sizes', displaces: [{ key: 'archive', queries: ['pack my logs'] }] });
    await page.reload();
    await see(evals).toContainText(/1 query from archive\s*pack my logs/);
    await see(evals).toContainText(/Agent\s*claude-code\s*Model\s*old-model/);
    await see(evals.getByRole('row', { name: /Pass rate/ })).toContainText(/50%.*0%.*\+50 points/);
    await see(evals.getByRole('row', { name: /Tokens/ })).toContainText(/1,500.*1,000.*\+500/);
    const failed = evals.getByRole('group', { name: 'Cases' }).locator('summary').first();
    await see(failed).toHaveText(/failed sizes\s+\(this version 0 of 3, no skill 0 of 3\)/);
    await failed.click();
    await see(evals).toContainText(MARKUP);
    await see(page.locator('main img')).toHaveCount(0);
    await evals.getByText('estimated by search').click();
    await see(evals.getByRole('table', { name: 'Trigger queries' })).toContainText('sort my logs');
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      await see(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
      expect(await seriousFindings(page, 'main')).toEqual([]);
    }

    await press(page, 'Approve');
    await see(page.getByRole('dialog')).toContainText('Only an owner of the org');
    await see(button(page.getByRole('dialog'), 'Approve')).toBeDisabled();

    await owner.goto('review/tidy?version=2');
    await press(owner, 'Approve');
    const dialog = owner.getByRole('dialog');
    await dialog.getByLabel('Approve it without passing evals').check();
    await see(button(dialog, 'Approve')).toBeDisabled();
    await dialog.getByLabel('Reason').fill('The case is wrong.');
    await press(dialog, 'Approve');
    await see(owner.getByText('Approved tidy v2')).toBeVisible();
    expect((await org.get('/skills/tidy')).body.version).toBe(2);
  });

  it("lists a skill that a new model broke, and leads to the skill's results", async () => {
    const served = await upload(FIRST);
    const page = await browser.open(await org.as('reviewer'), 'library/tidy?tab=evals');
    await see(page.getByText('No eval results yet')).toBeVisible();
    await record(served);
    await record(served, { model: 'new-model', fails: 'dates' });

    await page.goto('');
    await see(page.getByRole('region', { name: 'Needs a decision' })).toContainText('fails its evals');
    await page.goto('review');
    const broken = page.getByRole('table', { name: 'Broken skills' });
    await see(broken).toContainText(/old-model.*new-model/);
    await broken.getByRole('link', { name: 'tidy v1' }).click();
    await see(page.getByRole('region', { name: 'Result 2, of version 1' })).toContainText('2 of 3');
    await see(page.getByRole('table', { name: 'Eval results' }).locator('tbody tr')).toHaveText([
      /failed.*new-model/,
      /passed.*old-model/,
    ]);
    await see(page.getByText('Version 1 no longer passes its evals')).toBeVisible();
    await press(page, 'Show result 1');
    await see(page.getByRole('region', { name: 'Result 1, of version 1' })).toContainText('3 of 3');
    await settled(page);
    expect(await seriousFindings(page, 'main')).toEqual([]);

    await page.goto('review');
    await press(broken, 'Dismiss');
    await press(page.getByRole('dialog'), 'Dismiss');
    await see(broken).toHaveCount(0);
    expect((await org.get('/reviews')).body.evalRegressions).toEqual([]);
  });

  it('schedules evals, and keeps them through an edit', async () => {
    await org.put('/profiles/ci', {});
    const page = await browser.open(org, 'automations');
    await press(page, 'New automation');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('Evals');
    await dialog.getByLabel('Profile').selectOption('ci');
    await dialog.getByLabel('Schedule').fill('weekly');
    await dialog.getByLabel('Evaluates skills').check();
    await dialog.getByRole('textbox', { name: 'Skills' }).fill('tidy, archive');
    expect(await seriousFindings(page)).toEqual([]);
    await press(dialog, 'Create');
    await see(page.getByRole('main')).toContainText('archive, tidy, as served');

    await press(page, 'Edit');
    await dialog.getByLabel('Their held versions too').check();
    await press(dialog, 'Save');
    await see(page.getByRole('main')).toContainText('skillhive runner --profile ci --unapproved');
    expect(await org.items('/automations')).toMatchObject([
      { evals: { skills: ['archive', 'tidy'], held: true }, timeoutMs: 3_600_000 },
    ]);
  });
});
