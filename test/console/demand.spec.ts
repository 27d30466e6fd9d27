import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import { askEach, demandOf } from '../learning/demand/asking.js';

const server = await sharedServer();

describeInBrowser('unmet demand in the console', () => {
  const browser = useBrowser();

  it('lists a group, and does not count what is typed in the library', async () => {
    const org = await server.createOrg();
    await askEach(org, Array(3).fill('geocode postal addresses'));
    const page = await browser.open(org, 'demand');
    await see(page.getByRole('row', { name: /geocode postal addresses/ })).toContainText('3');
    expect(await seriousFindings(page, 'main')).toEqual([]);

    const library = await browser.open(org, 'library');
    const answered = library.waitForResponse(/\/search\?.*geocode/);
    await library.getByRole('searchbox').fill('geocode postal addresses');
    await answered;
    expect(await demandOf(org)).toMatchObject([{ people: 3 }]);
  });
});
