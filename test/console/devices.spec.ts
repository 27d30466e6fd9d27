import { readFileSync } from 'node:fs';
import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { enrolDevice } from '#test/devices.js';
import { sharedServer } from '#test/server.js';
import { installTidy, laptopOf } from '../cli/laptops.js';
import { button, press } from './steps.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const server = await sharedServer({ background: true });
const row = (page, name) => page.getByRole('row', { name });

describeInBrowser('devices in the console', () => {
  const browser = useBrowser();

  it('tells a member how to set up, and then shows them their own device to revoke', async () => {
    const org = await server.createOrg();
    const { good } = await installTidy(org);
    const ada = await laptopOf(org, 'Ada', 'ada-mac', good);
    const newcomer = await browser.open(await org.as('member'), 'devices');
    await see(newcomer.getByText(`skillhive setup ${server.url}`)).toBeVisible();

    const page = await browser.open(ada.person, 'devices');
    await see(row(page, /ada-mac/)).toContainText(/Claude Code.*active.*1 outdated.*outdated client/);
    await page.getByRole('link', { name: 'ada-mac' }).click();
    await see(row(page, /tidy v1/)).toContainText(/outdated.*v2/);
    await see(button(page, 'Write off ada-mac')).toHaveCount(0);
    expect(await seriousFindings(page, 'main')).toEqual([]);
    await press(page, 'Revoke');
    await press(page.getByRole('dialog'), 'Revoke');
    await see(page.getByText('because it was revoked')).toBeVisible();
    expect((await ada.get('/skills')).status).toBe(401);
  });

  it('pages through many devices, and keeps its filters in the URL', async () => {
    const org = await server.createOrg();
    const { bad } = await installTidy(org);
    for (let number = 0; number < 50; number++) await enrolDevice(org, `spare-${number}`);
    await laptopOf(org, MARKUP, 'last', bad);
    await org.post('/skills/tidy/recall', { version: 2, reason: 'Wrong' });

    const page = await browser.open(org, 'devices');
    await see(page.getByText('51 devices')).toBeVisible();
    await see(row(page, /^last/)).toHaveCount(0);
    await press(page, 'Show more');
    await see(row(page, /^last/)).toContainText(MARKUP);

    await page.getByLabel('Skills', { exact: true }).selectOption('recalled');
    await page.getByRole('searchbox').fill('onerror');
    await see(page).toHaveURL(/skills=recalled&q=onerror/);
    await page.reload();
    await see(page.locator('tbody tr')).toHaveText([/^last.*1 recalled/]);
    await page.getByLabel('State').selectOption('ended');
    await see(page.getByText('No device matches')).toBeVisible();
  });

  it('counts a recall down to zero by itself, and saves its report', async () => {
    const org = await server.createOrg();
    const { good, bad } = await installTidy(org);
    const ada = await laptopOf(org, 'Ada', 'ada-mac', bad);
    const lost = await laptopOf(org, MARKUP, 'lost-pc', bad, { place: 'plugin-cache' });
    await org.delete(`/devices/${lost.deviceId}`);

    const page = await browser.open(org, 'library/tidy?tab=versions');
    const dialog = page.getByRole('dialog');
    await press(page, 'Actions for version 2');
    await page.getByRole('menuitem', { name: 'Recall' }).click();
    await see(dialog).toContainText('2 devices hold it.');
    await dialog.getByLabel('Reason').fill('Wrong');
    await press(dialog, 'Recall');
    await see(page.getByText('2 devices hold the recalled v2')).toBeVisible();
    await see(row(page, /^lost-pc/)).toContainText(/Claude Code's plugin cache.*access ended/);
    expect(await seriousFindings(page, 'main')).toEqual([]);

    await ada.hold(good);
    await see(page.getByText('1 device holds the recalled v2')).toBeVisible();
    await see(row(page, /^ada-mac/)).toContainText('removed');
    await press(page, 'Write off lost-pc');
    await dialog.getByLabel('Reason').fill('Stolen');
    await press(dialog, 'Write off');
    await see(page.getByText('No device holds the recalled v2')).toBeVisible();

    await press(page, 'Incident report');
    const saving = page.waitForEvent('download');
    await page.getByRole('menuitem', { name: /HTML/ }).click();
    const download = await saving;
    expect(download.suggestedFilename()).toBe(`${org.slug}-incident-tidy-v2.html`);
    const report = await browser.visit(server.url);
    await report.setContent(readFileSync(await download.path(), 'utf8'));
    await see(row(report, /Stolen/)).toContainText('written off');
    await see(row(report, /plugin cache written off/)).toContainText(MARKUP);
    expect(await seriousFindings(report)).toEqual([]);
  });

  it('shows a use after a recall on the overview and under Review, until it is dismissed', async () => {
    const org = await server.createOrg();
    const { bad } = await installTidy(org);
    const ada = await laptopOf(org, 'Ada', 'ada-mac', bad);
    await org.post('/skills/tidy/recall', { version: 2, reason: 'Wrong' });
    await ada.use(bad);

    const page = await browser.open(await org.as('reviewer'));
    const alert = page.getByRole('alert').filter({ hasText: 'Used after its recall' });
    await see(alert).toContainText(/tidy v2.*Ada on ada-mac/);
    await page.getByRole('link', { name: 'Show the devices' }).click();
    await see(row(page, /^ada-mac/)).toContainText('1 recalled');

    await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Review' }).click();
    await press(alert, 'Dismiss the alert for tidy v2');
    await press(page.getByRole('dialog'), 'Dismiss');
    await see(alert).toHaveCount(0);
    expect((await org.get('/reviews')).body.alerts).toEqual([]);
  });
});
