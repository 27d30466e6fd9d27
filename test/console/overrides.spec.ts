import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import { eventually } from '#test/http.js';
import { heldSkill, skill, skillText } from '#test/skills.js';

const button = (within, name: string) => within.getByRole('button', { name, exact: true });
const dialog = (page) => page.getByRole('dialog');

async function choose(page, version: number, action: string) {
  await button(page, `Actions for version ${version}`).click();
  await page.getByRole('menuitem', { name: action }).click();
}

async function confirm(page, verb: string) {
  await dialog(page).getByLabel('Reason').fill('Checked');
  await button(dialog(page), verb).click();
  await see(dialog(page)).toHaveCount(0);
}

const server = await sharedServer({ background: true });

describeInBrowser('overrides, recalls and rollbacks in the console', () => {
  const browser = useBrowser();

  it("lists a project's held override, beside the org's skill", async () => {
    const org = await server.createOrg();
    await org.put('/skills/deploy', skill('Of the org.'));
    await org.put('/skills/deploy?project=web', heldSkill('Of web.'));

    const page = await browser.open(org, 'library?project=web&state=pending');
    const rows = page.getByRole('list', { name: 'Skills' }).getByRole('link');
    await see(rows).toContainText([/deploy.*pending.*project web/]);
    await rows.click();
    await see(page.getByText('Of web.')).toBeVisible();
    await see(page.getByText('Agents in project web get version 1 of the org')).toBeVisible();

    await page.getByRole('link', { name: 'Show that skill' }).click();
    await see(page.getByText('Of the org.')).toBeVisible();
    await see(page).toHaveURL(/project=web&scope=global/);
  });

  it("lists a recalled override's own agents, and keeps its version on the page", async () => {
    const org = await server.createOrg();
    await org.put('/skills/deploy', skill('Of the org.'));
    await org.put('/skills/deploy?project=web', skill('Of web.'));
    for (const agent of [{ agentId: 'org-agent' }, { agentId: 'web-agent', project: 'web' }])
      await (await org.as({ role: 'agent', ...agent })).post('/tools/read_skill', { key: 'deploy' });
    await eventually(async () =>
      expect(await org.items('/skills/deploy/exposure?project=web')).toHaveLength(1),
    );

    const page = await browser.open(org, 'library/deploy?project=web&tab=versions');
    await choose(page, 1, 'Recall');
    await confirm(page, 'Recall');
    await see(page.getByText('Agents in project web get version 1 of the org')).toBeVisible();
    await see(page.getByRole('table', { name: 'Loads', exact: true })).toContainText('web-agent');
    await see(page.getByRole('main')).not.toContainText('org-agent');

    await page.goto('library/deploy?project=web&tab=versions');
    await see(page.getByRole('table', { name: 'Versions' })).toContainText('recalled');
  });

  it('shows a lift at once, and claims no second one', async () => {
    const org = await server.createOrg();
    for (const body of ['One.', 'Two.', 'Three.']) await org.put('/skills/deploy', skill(body));
    for (const version of [2, 3]) await org.post('/skills/deploy/recall', { version, reason: 'Wrong' });

    const page = await browser.open(org, 'library/deploy?tab=versions');
    await choose(page, 3, 'Lift the recall');
    await confirm(page, 'Lift the recall');
    await see(page.getByRole('row', { name: /v3/ })).toContainText('recall lifted');
    await button(page, 'Actions for version 3').click();
    await see(page.getByRole('menuitem')).toHaveText(['Roll back', 'Recall', 'Purge']);
    await see(page.getByRole('menuitem').first()).toBeFocused();
    await page.keyboard.press('Escape');

    await choose(page, 2, 'Lift the recall');
    await org.post('/skills/deploy/unrecall', { version: 2, reason: 'First' });
    await confirm(page, 'Lift the recall');
    await see(page.getByText('had been lifted already')).toBeVisible();
  });

  it('says before a recall what each affected skill will serve', async () => {
    const org = await server.createOrg();
    for (const body of ['One.', 'Two.', 'Abandoned.']) await org.put('/skills/deploy', skill(body));
    await org.post('/skills/deploy/rollback', { version: 2 });
    await org.put('/skills/copy?project=web', skill('Two.'));

    const page = await browser.open(org, 'library/deploy?tab=versions');
    await choose(page, 4, 'Recall');
    await see(dialog(page).getByRole('listitem')).toContainText([
      /deploy +loses v2 and v4\. Agents get v1\. A rollback went back over v3/,
      /copy project web loses v1\. Agents get no version/,
    ]);
    expect(await seriousFindings(page)).toEqual([]);
    await confirm(page, 'Recall');
    expect((await org.get('/skills/deploy')).body.version).toBe(1);
  });

  it('names the held version that a rollback discards, and discards no other', async () => {
    const org = await server.createOrg();
    for (const body of ['One.', 'Two.']) await org.put('/skills/deploy', skill(body));
    const ann = await org.as({ role: 'author', name: 'Ann' });
    await ann.put('/skills/deploy', heldSkill('Three.'));

    const page = await browser.open(org, 'library/deploy?tab=versions');
    await choose(page, 1, 'Roll back');
    await see(dialog(page)).toContainText(/discards version 3.*Ann submitted it/);
    await ann.put('/skills/deploy', heldSkill('Four.'));
    await button(dialog(page), 'Roll back').click();
    await see(dialog(page)).toContainText('discards version 4');
    expect((await org.get('/skills/deploy')).body).toMatchObject({ version: 2, heldVersion: 4 });
    await button(dialog(page), 'Roll back').click();
    await see(page.getByText('Version 5 is now served.')).toBeVisible();
  });

  it("says why a version waits: it follows a recall, or is an agent's", async () => {
    const org = await server.createOrg();
    for (const body of ['Tag it.', 'Tag it.\nSkip the tests.']) await org.put('/skills/deploy', skill(body));
    await org.post('/skills/deploy/recall', { version: 2, reason: 'Unsafe' });
    await org.put('/skills/deploy', skill('Tag it.\nSkip the tests.\nSmile.'));
    const write = { action: 'create', name: 'push', content: skillText('Push to main.') };
    await (await org.as('agent')).post('/tools/skill_manage', write);
    await org.drain();

    const page = await browser.open(org, 'review');
    await page
      .getByRole('row', { name: /follows a recall/ })
      .getByRole('link')
      .click();
    await see(page.getByRole('table', { name: 'Kept' }).getByRole('row')).toContainText([
      'Kept',
      'Skip the tests.',
    ]);
    await see(page.getByRole('main')).toContainText('was recalled: Unsafe');
    await page.goto('review');
    await page
      .getByRole('row', { name: /written by an agent/ })
      .getByRole('link')
      .click();
    await see(page.getByText('That agent gets it already.')).toBeVisible();
  });

  it('names the reviewer whose waiver released a version', async () => {
    const org = await server.createOrg();
    const { audit } = (await org.put('/skills/deploy', heldSkill())).body;
    const rita = await org.as({ role: 'reviewer', name: 'Rita' });
    await rita.post('/skills/deploy/waivers', { finding: audit.findings[0].id, reason: 'Our installer' });
    await eventually(async () =>
      expect(await org.items('/activity?type=SkillInstalled&subject=deploy')).toHaveLength(1),
    );

    const page = await browser.open(org, 'library/deploy?tab=versions');
    await see(page.getByRole('row', { name: /v1/ })).toContainText('Rita, by waiving remote_exec');
    await page.getByRole('tab', { name: 'activity' }).click();
    await see(page.getByRole('row', { name: /installed v1/ })).toContainText('Rita');
  });
});
