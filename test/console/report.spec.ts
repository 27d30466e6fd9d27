import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '#libs/shared/kernel';
import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import { runAs } from '../admin/report/runs.js';
import { Cli } from '../cli/cli.js';
import { publish } from '../library/selections/library.js';
import { press } from './steps.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const server = await sharedServer();

describeInBrowser('the report in the console', () => {
  const browser = useBrowser();
  const cli = new Cli();
  afterAll(() => cli.remove());

  it("shows figures and advice, keeps its period in the URL, and saves the CLI's CSV", async () => {
    const org = await server.createOrg();
    for (const key of ['deploy', 'refunds', 'rare']) await publish(org, key, `Do ${key}.`);
    await org.put('/teams/pay', { name: MARKUP });
    server.clock.advance(70 * DAY_MS);
    const [pay, web] = [await org.inTeam('pay', 'agent'), await org.inTeam('web', 'agent')];
    await runAs(pay, 'pay', 8, ['refunds'], { outcome: 'failure', basis: 'reply' });
    await runAs(web, 'web', 9, ['deploy'], { basis: 'check' });
    await runAs(web, 'web', 5, ['commit-message']);
    await runAs(web, 'web', 1, ['rare']);

    const page = await browser.open(org, 'report');
    const row = (table: string, name: RegExp) =>
      page.getByRole('table', { name: table, exact: true }).getByRole('row', { name });
    await see(row('What to retire', /refunds/)).toContainText(/retire: failing.*8 of 8 people/);
    await see(row('Teams', /onerror/)).toContainText(MARKUP);
    await see(row('Skills', /deploy/)).toContainText(/100%.*check\s9/);
    await see(row('Skills', /rare/)).toContainText('withheld');
    expect(await seriousFindings(page, 'main')).toEqual([]);

    const saving = page.waitForEvent('download');
    await press(page, 'Save as CSV');
    cli.env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
    await cli.ok('report --csv -o report.csv');
    expect(readFileSync(await (await saving).path())).toEqual(readFileSync(join(cli.folder, 'report.csv')));

    await page.getByLabel('Period').selectOption('Other days');
    await page.getByLabel('First day').fill('2001-01-01');
    await see(page.getByText('at most 366 days')).toBeVisible();
    await page.getByLabel('Last day').fill('2001-01-31');
    await page.reload();
    await see(page.getByText('2001-01-01 to 2001-01-31')).toBeVisible();
    await see(row('Skills', /deploy/)).not.toContainText('100%');
  });
});
