import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { ANSWER, drafted, goodRun, KEY } from '../learning/drafts/drafting.js';
import { button, press } from './steps.js';

const server = await sharedServer({ background: true });

describeInBrowser('drafts, learning and routing in the console', () => {
  const browser = useBrowser();
  let org: TestOrg;
  beforeEach(async () => void (org = await server.createOrg()));

  it("previews commands as written, and merges another's edit", async () => {
    await drafted(org, goodRun());
    const { content } = (await org.get(`/drafts/${KEY}`)).body;
    const page = await browser.open(org, `drafts/${KEY}?edit=1`);
    const commands = String.raw`rm -f build/*.lock run/*.pid; cat pkg/__init__.py; cp ~/a/ ~/b; grep '\.log' 2*3*4; ls *a b* _c_ __all__ ~~d~~`;
    await page.getByRole('textbox').fill(`${content}\n${commands}\n\nBe **very** careful.\n`);
    const preview = page.getByRole('region', { name: 'Preview' });
    await see(preview).toContainText(commands);
    await see(preview.locator('strong')).toHaveText('very');

    await org.put(`/drafts/${KEY}`, { content: content.replace('## Task Pattern', '## When') });
    await button(page, 'Save').click();
    await see(button(page, 'Publish')).toBeVisible();
    expect((await org.get(`/drafts/${KEY}`)).body.body).toMatch(/## When[^]*build\/\*\.lock/);
  });

  it('ranks drafts by people, and shows and publishes an edit to a skill as a diff', async () => {
    await org.put(
      '/skills/release',
      skill('Run `npm version patch`, then `npm publish`.', 'description: Release the package.'),
    );
    const commands = (...all: string[]) => all.map((command) => ({ kind: 'command', command }));
    const steps = commands('terraform init', 'terraform plan', 'terraform apply');
    await drafted(
      org,
      goodRun({
        person: 'one',
        prompt: 'Release the package',
        steps: [
          { kind: 'load', key: 'release' },
          ...commands('npm version patch', 'npm publish', 'gh release create v2'),
        ],
      }),
      ...['two', 'three'].map((person) => goodRun({ person, prompt: 'Create a bucket for the logs', steps })),
    );
    const page = await browser.open(org, 'drafts');
    const rows = page.getByRole('table', { name: 'Drafts' }).locator('tbody tr');
    await see(rows.locator('[data-label=People]')).toHaveText(['2', '1']);
    await see(rows.last()).toContainText('edits release v1');
    await rows.last().getByRole('link').click();
    await see(page.getByRole('region', { name: 'Proposed edit' }).locator('.diff-code-insert')).toContainText(
      ['gh release create'],
    );
    expect(await seriousFindings(page, 'main')).toEqual([]);

    await press(page, 'Publish');
    await press(page.getByRole('dialog'), 'Publish');
    await see(page.getByText('Published release v2')).toBeVisible();
  });

  it("publishes a project's cut draft to the org only when both are chosen", async () => {
    await drafted(org, goodRun({ project: 'hr', answer: `${ANSWER}\n`.repeat(20) }));
    const page = await browser.open(org, 'drafts');
    await page.getByRole('link', { name: KEY }).click();
    await see(page.getByText('This text was cut off')).toBeVisible();
    await see(page.getByText('Its text comes from project:hr')).toBeVisible();
    await page.evaluate(`new MutationObserver(() => {
      globalThis.flashed ||= /no draft/.test(document.body.textContent);
    }).observe(document.body, { childList: true, subtree: true })`);

    await button(page, 'Publish').click();
    const dialog = page.getByRole('dialog');
    await see(dialog.getByLabel('Agents in project:hr')).toBeChecked();
    await dialog.getByLabel('Every agent in the org').check();
    await dialog.getByLabel('although its text was cut off').check();
    expect(await seriousFindings(page)).toEqual([]);
    await button(dialog, 'Publish').click();
    await see(page).toHaveURL(new RegExp(`/library/${KEY}$`));
    expect((await org.get(`/skills/${KEY}`)).body.scope).toBe('global');
    expect(await page.evaluate('!!globalThis.flashed')).toBe(false);
  });

  it('names what learning left out and where it redacted, and guards its input', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'runbooks-'));
    try {
      await writeFile(join(folder, 'deploy.md'), `# Deploy\n\nSign in with ghp_${'a1B2'.repeat(9)} first.\n`);
      await writeFile(join(folder, 'logo.png'), Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]));
      const page = await browser.open(org, 'learn');
      await page.locator('input[webkitdirectory]').setInputFiles(folder);
      await button(page, 'Review').click();
      await see(page.getByRole('region', { name: 'Left out' })).toContainText(`${basename(folder)}/logo.png`);
      await see(page.getByRole('region', { name: 'Redacted' })).toContainText(
        'deploy.md, line 3Sign in with [REDACTED] first.',
      );
      expect(await seriousFindings(page)).toEqual([]);
      await page.getByRole('link', { name: 'Drafts' }).click();
      await button(page, 'Keep editing').click();
      await see(button(page, 'Confirm')).toBeVisible();
    } finally {
      await rm(folder, { recursive: true });
    }
  });

  it("shows routing's figures so that they add up, and tries a prompt as a profile's run", async () => {
    const runs = (count: number, run: object) =>
      Array(count).fill({ prompt: 'Fix it', workspace: 'profile:ops', ...run });
    await org.post('/runs', {
      runs: [
        ...runs(249, { model: 'steady', outcome: 'success' }),
        ...runs(1, { model: 'steady', outcome: 'failure' }),
        ...runs(7, {}),
      ],
    });
    await org.put('/profiles/ops', { model: 'own' });
    const page = await browser.open(org, 'routing');
    await see(page.getByRole('row', { name: /steady/ })).toContainText('99.6%');
    await see(page.getByRole('row', { name: /No model named/ })).toContainText('7');
    await page.getByRole('textbox', { name: 'Prompt' }).fill('Fix the test');
    await page.getByRole('combobox', { name: 'Workspace' }).fill('profile:ops');
    await button(page, 'Choose a model').click();
    await see(page.getByRole('region', { name: 'Try a prompt' })).toContainText('Use own.');
  });
});
