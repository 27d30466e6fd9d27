import { readFileSync } from 'node:fs';
import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill, skillText } from '#test/skills.js';
import { button, press } from './steps.js';

const server = await sharedServer({ background: true });

describeInBrowser('teams in the console', () => {
  const browser = useBrowser();
  let org: TestOrg;
  beforeEach(async () => {
    org = await server.createOrg();
    for (const key of ['pay-refunds', 'pay-invoices', 'deploy']) await org.put(`/skills/${key}`, skill(key));
  });

  const dialog = (page) => page.getByRole('dialog');
  const row = (page, name: string | RegExp) => page.getByRole('row', { name });
  const tab = (page, name: string) => page.getByRole('tab', { name, exact: true }).click();
  const team = async (id: string) => (await org.get(`/teams/${id}`)).body;
  async function confirm(page, verb: string) {
    await press(dialog(page), verb);
    await see(dialog(page)).toHaveCount(0);
  }
  async function choose(page, label: string, name: string) {
    await page.getByLabel(label).first().fill(name);
    await page.getByRole('option', { name, exact: true }).click();
  }

  it('lets an owner make a team, and give it people, skills and a key', async () => {
    const page = await browser.open(org, 'teams');
    await press(page, 'New team');
    await page.getByLabel('Id').fill('payments');
    await press(page, 'Add a group');
    await page.getByLabel('Group 1', { exact: true }).fill('pay-staff');
    await confirm(page, 'Create team');

    await press(page, 'Give it skills');
    await choose(page, 'Skills and plugins without an owner', 'pay-refunds');
    await page.keyboard.press('Tab');
    await page.getByLabel('Restricted').check();
    await confirm(page, 'Give');
    await see(row(page, /pay-refunds/)).toContainText('restricted');

    await tab(page, 'People');
    await press(page, 'Add people');
    await page.getByLabel('E-mail addresses').fill('Ada <ada@example.com>; bob@example.com');
    await page.getByLabel('Role in the team').selectOption('reviewer');
    await confirm(page, 'Add');
    await see(row(page, /ada@example.com/)).toContainText('not signed in yet');
    await press(page, 'Remove bob@example.com');
    await confirm(page, 'Remove');
    expect(await team('payments')).toMatchObject({
      groups: [{ group: 'pay-staff', role: 'member' }],
      members: [{ email: 'ada@example.com', role: 'reviewer' }],
    });

    await press(page, 'Remove the team');
    await press(dialog(page), 'Remove');
    await see(dialog(page).getByRole('alert')).toContainText(/skill/);
    await press(page, 'Cancel');

    await page.goto('settings/keys');
    await press(page, 'New key');
    await page.getByLabel('Name').fill('pay-bot');
    await dialog(page).getByLabel('Team').selectOption('payments');
    await press(page, 'Create key');
    await press(page, 'Done');
    await see(row(page, /pay-bot/)).toContainText('payments');
  });

  it("shows a selection's cost while it is edited, and keeps what others saved meanwhile", async () => {
    const lead = await org.inTeam('payments', 'owner');
    await org.put('/teams/payments', { include: ['deploy'] });
    const page = await browser.open(lead, 'teams/payments?tab=selection');
    const cost = page.getByRole('region', { name: 'Cost' });
    await see(cost).toContainText('1 of 6 skills');

    const input = page.getByLabel('Add a selector');
    await input.fill('pay-* owner:');
    await input.press('Enter');
    await see(page.getByText('“owner:” is no selector')).toBeVisible();
    await see(button(page, 'Save')).toBeDisabled();
    await input.fill('tag:absent');
    await input.press('Enter');
    await press(page, 'Remove deploy');
    await see(page.getByRole('listitem').filter({ hasText: 'tag:absent' })).toContainText('matches nothing');
    await see(page.getByRole('status').filter({ hasText: 'Saving takes these out' })).toContainText('deploy');
    const preview = await lead.post('/selections/preview', { team: 'payments', include: ['pay-*'] });
    await see(cost).toContainText(`${preview.body.tokens} tokens in every session`);
    await see(cost.getByRole('meter')).toHaveCount(preview.body.budgets.length);
    expect(await seriousFindings(page, 'main')).toEqual([]);

    await org.put('/teams/payments', { include: ['deploy', 'commit-message'] });
    await press(page, 'Save');
    await see(page.getByText('The selection is saved.')).toBeVisible();
    expect((await team('payments')).include.sort()).toEqual(['commit-message', 'pay-*', 'tag:absent']);
  });

  it('fixes a version, says who is behind, and tells what the team was served before a recall', async () => {
    await org.put('/teams/payments', { include: ['deploy'] });
    await org.put('/skills/deploy', skill('Second.'));
    const page = await browser.open(org, 'teams/payments?tab=versions');
    await press(page, 'Fix a version');
    await choose(page, 'Skill or plugin', 'deploy');
    await dialog(page).getByRole('spinbutton').fill('1');
    await confirm(page, 'Fix');
    await see(row(page, /deploy/)).toContainText('1 version behind');

    const { position } = (await org.get('/served')).body;
    await org.post('/skills/deploy/recall', { version: 1, reason: 'It deploys to the wrong place.' });
    await page.goto('teams?tab=versions');
    await see(row(page, /team payments/)).toContainText('It was recalled. Agents get v2.');
    await press(page, 'Release deploy for team payments');
    await confirm(page, 'Release');
    expect((await team('payments')).versions).toEqual({});

    await page.goto(`history?tab=served&asOf=${position}`);
    await choose(page, 'Person, key or team', 'payments');
    await see(row(page, /deploy/)).toContainText(/v1.*Fixed for team payments.*Added for team payments/);
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export')]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/"deploy","global","1",.*"team:payments"/);
    await press(page, 'Now');
    await see(row(page, /deploy/)).not.toContainText('Fixed for');
    expect(await seriousFindings(page, 'main')).toEqual([]);
  });

  it('offers an outsider a proposal that builds on the latest version, and the owners a handover', async () => {
    const [outsider, lead] = [await org.inTeam('web', 'author'), await org.inTeam('payments', 'owner')];
    await org.put('/skills/pay-refunds', skill('Refund to the same card.'));
    await org.put('/skills/pay-refunds/owner', { team: 'payments' });
    await org.put('/teams/web', { versions: { 'pay-refunds': 1 } });

    const page = await browser.open(outsider, 'library/pay-refunds');
    await see(page.getByText('Your agents get version 1, which is fixed for the team web')).toBeVisible();
    await see(button(page, 'More actions')).toHaveCount(0);
    await page.getByRole('link', { name: 'Propose a change' }).click();
    const text = page.getByRole('textbox', { name: /SKILL.md/ });
    await see(text).toHaveValue(/Refund to the same card/);
    await text.fill(`${await text.inputValue()}\nAsk for the order first.\n`);
    await press(page, 'Propose');
    await see(page.getByRole('main')).toContainText('Version 3 is held for review by the team payments.');
    await org.drain();
    expect(await org.items('/reviews')).toMatchObject([{ version: 3, heldFor: ['proposal'] }]);

    const theirs = await browser.open(lead, 'library/pay-refunds');
    await press(theirs, 'More actions');
    await theirs.getByRole('menuitem', { name: 'Change the owner' }).click();
    await dialog(theirs).getByRole('combobox').selectOption('web');
    await see(dialog(theirs)).toContainText('You cannot take it back');
    await confirm(theirs, 'Save');
    await see(theirs.getByRole('link', { name: 'Propose a change' })).toBeVisible();
  });

  it("installs for a team's author, whose team then owns the skill", async () => {
    const page = await browser.open(await org.inTeam('payments', 'author'), 'teams/payments');
    await page.getByRole('link', { name: 'Install' }).click();
    const file = { name: 'SKILL.md', mimeType: 'text/markdown', buffer: Buffer.from(skillText()) };
    await dialog(page).locator('input[type=file]:not([webkitdirectory])').setInputFiles(file);
    await page.getByLabel('Name').fill('pay-disputes');
    await press(dialog(page), 'Install');
    await see(dialog(page).getByRole('status')).toContainText('1 installed');
    expect((await org.get('/skills/pay-disputes')).body.owner).toMatchObject({ team: 'payments' });
  });

  it("shows a plain member their selection first, and how to get their team's key", async () => {
    const member = await org.inTeam('payments');
    await org.put('/teams/payments', { include: ['pay-refunds'] });
    await org.put('/teams/ops', {});
    await org.put('/skills/deploy/owner', { team: 'ops', restricted: true });
    const page = await browser.open(member);
    await see(page.getByText('5 skills. Your agents are served 1')).toBeVisible();
    await see(page.getByRole('list', { name: 'Skills' }).getByRole('link').first()).toContainText(
      'pay-refunds',
    );
    await see(page.getByRole('navigation', { name: 'Main' }).getByRole('link')).toHaveText([
      'Library',
      'Devices',
      'Settings',
    ]);

    await see(page.getByRole('link', { name: /pay-invoices/ })).toContainText('not selected');
    await page.getByRole('link', { name: 'Settings' }).click();
    await see(page.getByRole('main')).toContainText('key create PERSON --role agent --team payments');
  });
});
