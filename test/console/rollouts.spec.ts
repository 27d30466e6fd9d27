import { DAY_MS } from '#libs/shared/kernel';
import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import { heldSkill, skill, skillText } from '#test/skills.js';
import { reportArms } from '../cli/rollout-traffic.js';
import { button, press } from './steps.js';

const row = (page, name) => page.getByRole('row', { name });
const tab = (page, name: string) => page.getByRole('tab', { name }).click();
const rolloutOf = async (org) => (await org.get('/skills/deploy/rollout')).body;

async function confirm(page, verb: string) {
  await press(page, verb);
  await press(page.getByRole('dialog'), verb);
}

const server = await sharedServer();

async function withSkill() {
  const org = await server.createOrg();
  await org.put('/skills/deploy', skill('Tag it.'));
  return org;
}

describeInBrowser('rollouts in the console', () => {
  const browser = useBrowser();

  it('starts one from the editor, draws both arms, and takes its steps', async () => {
    const org = await withSkill();
    const page = await browser.open(org, 'library/deploy?tab=rollout');
    await see(page.getByText('No rollout yet')).toBeVisible();
    await page.getByRole('link', { name: 'Edit' }).click();
    await page.getByLabel('Text of SKILL.md').fill(skillText('Tag it, and sign the tag.'));
    await page.getByLabel('Roll out').selectOption('In steps');
    await page.getByLabel('Steps, in percent').fill('75, 50');
    await see(button(page, 'Save')).toBeDisabled();
    await page.getByLabel('Steps, in percent').fill('50, 75');
    await press(page, 'Save');
    await see(page.getByText('Too few rated runs for a chart')).toBeVisible();
    expect(await rolloutOf(org)).toMatchObject({ steps: [50, 75], minHours: 24 });

    await reportArms(org, 'deploy', { stable: 8, candidate: 9 });
    await page.reload();
    await see(row(page, /^Success rate/)).toContainText(/80\.0%.*90\.0%.*\+10\.0 points/);
    await see(row(page, /^Tokens/)).toContainText(/1,000.*1,500.*\+50%/);
    const chart = page.getByRole('img', { name: /Both arms over time.*The difference is \+10\.0 points/ });
    const { width } = await chart.boundingBox();
    await chart.hover({ position: { x: width - 1, y: 60 } });
    await see(page.getByRole('tooltip')).toContainText(/v1 80%.*v2 90%/);
    await page.getByText('Show as a table').click();
    await see(page.getByRole('table', { name: 'Arms over time' }).getByRole('row').nth(1)).toContainText(
      '800',
    );
    expect(await seriousFindings(page, 'main')).toEqual([]);
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 390, height: 600 });
    await see(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', 'dark');
    await see.poll(() => page.evaluate('document.documentElement.scrollWidth')).toBe(390);
    expect(await seriousFindings(page, 'main')).toEqual([]);

    await confirm(page, 'Go to 75%');
    await see(page.locator('[aria-current=step]')).toHaveText('75%');
    await tab(page, 'versions');
    await see(row(page, /^v\d/)).toHaveText([/served to 75%/, /served to 25%/]);
    await tab(page, 'outcomes');
    await see(page.getByRole('table', { name: 'Rated runs by basis' })).toContainText('PersonReplyCheck');
    await page.goto('library');
    await page.getByRole('link', { name: /^deploy.*v2 at 75%/ }).click();
    await page.getByRole('link', { name: 'Show the rollout' }).click();
    await confirm(page, 'Promote');
    await see(page.locator('[aria-current=step]')).toHaveText('Everyone');
    await see(button(page, 'Stop')).toHaveCount(0);
  });

  it('says that a version was rolled back, and on what evidence', async () => {
    const org = await withSkill();
    await org.put('/skills/deploy', { ...skill('Skip the tests.'), rollout: { steps: [50] } });
    await reportArms(org, 'deploy', { stable: 9, candidate: 2 });
    await org.drain();
    const page = await browser.open(await org.as('viewer'), 'library/deploy?tab=versions');
    await see(row(page, /^v2/)).toContainText('rolled back');
    await see(page.getByRole('status').filter({ hasText: 'was rolled back' })).toContainText('−70.0 points');
    await page.getByRole('link', { name: 'Show the rollout' }).click();
    await see(page.getByRole('region', { name: 'Timeline' }).getByRole('listitem')).toHaveText([
      /^rolled back.*by itself.*v1: 90% success.*v2: 20% success/,
      /^started/,
    ]);
  });

  it('starts one with an approval, and brings it to Review when it asks', async () => {
    const org = await withSkill();
    await org.put('/skills/deploy', heldSkill());
    const reviewer = await org.as('reviewer');
    const page = await browser.open(reviewer, 'review/deploy?version=2');
    await press(page, 'Approve');
    await page.getByLabel('Roll out').selectOption('In steps');
    await page.getByLabel('Least hours in a step').fill('0');
    expect(await seriousFindings(page, '[role=dialog]')).toEqual([]);
    await press(page.getByRole('dialog'), 'Approve');
    await see(page.getByText('10% of people get version 2')).toBeVisible();

    server.clock.advance(2 * DAY_MS);
    await org.drain();
    const viewer = await browser.open(await org.as('viewer'), 'library/deploy?tab=rollout');
    await see(viewer.getByText('It needs a decision')).toBeVisible();
    await see(viewer.getByRole('button', { name: /Stop|Promote|Go to/ })).toHaveCount(0);

    const later = await browser.open(org, 'review');
    await row(later, /deploy v2/)
      .getByRole('link', { name: 'Decide' })
      .click();
    await confirm(later, 'Stop');
    await see(later.getByRole('main')).toContainText('The rollout of version 2 was stopped.');
    expect((await org.get('/skills/deploy')).body.version).toBe(1);
  });

  it("sets the judge, and the policy's default, which an edit can pass by", async () => {
    const org = await withSkill();
    const page = await browser.open(org, 'settings/policy');
    await page.getByLabel('Roll out in steps from').fill('0');
    await page.getByLabel('Steps, in percent').fill('5, 40');
    await press(page, 'Review and save');
    await press(page.getByRole('dialog'), 'Save policy');
    await see(page.getByText('The policy is saved.')).toBeVisible();
    expect((await org.get('/settings')).body.policy).toMatchObject({
      rolloutMinUsers: 0,
      rolloutSteps: [5, 40],
    });

    await page.goto('settings/learning');
    await page.getByLabel('Most calls in a day').fill('50');
    await press(page, 'Save');
    await see(page.getByText('The settings are saved.')).toBeVisible();
    expect((await org.get('/settings')).body.judge.maxPerDay).toBe(50);

    await page.goto('library/deploy/edit');
    await page.getByLabel('Text of SKILL.md').fill(skillText('Sign it.'));
    await page.getByLabel('Roll out').selectOption('To everyone at once');
    await press(page, 'Save');
    await see(page.getByText('Version 2 is now served.')).toBeVisible();
  });
});
