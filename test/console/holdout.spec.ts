import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import { helpfulRuns, KEY, MIGRATIONS, startTrial } from '../learning/holdouts/trial.js';
import { button, press } from './steps.js';

const server = await sharedServer();
const PATH = `library/${KEY}?tab=rollout`;
const panelOf = (page) => page.getByRole('region', { name: 'Is it worth having?' });

describeInBrowser('a holdout in the console', () => {
  const browser = useBrowser();

  it('is started and stopped', async () => {
    const org = await server.createOrg();
    await org.put(`/skills/${KEY}`, MIGRATIONS);
    const page = await browser.open(org, PATH);
    await press(page, 'Start a holdout');
    await page.getByLabel('Percent of people').fill('30');
    await press(page.getByRole('dialog'), 'Start the holdout');
    await see(panelOf(page)).toContainText('Withheld from 30% of people');
    await see(panelOf(page)).toContainText('Too little traffic');
    await press(page, 'Stop the holdout');
    await press(page.getByRole('dialog'), 'Stop the holdout');
    await see(panelOf(page)).toContainText('stopped');
  });

  it('shows a viewer the verdict and both comparisons', async () => {
    const org = await server.createOrg();
    await (await startTrial(org, 60)).report(helpfulRuns);
    const page = await browser.open(await org.as('viewer'), PATH);
    await see(panelOf(page).getByRole('status').first()).toContainText('It helps');
    await see(panelOf(page).getByRole('row', { name: /^Success rate/ })).toHaveText([
      /75.0%25.0%/,
      /87.5%62.5%/,
    ]);
    await see(button(page, 'Stop the holdout')).toHaveCount(0);
    expect(await seriousFindings(page)).toEqual([]);
  });
});
