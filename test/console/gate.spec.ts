import { describeInBrowser, see, useBrowser } from '#test/browser.js';
import { eventually } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { heldSkill, skill } from '#test/skills.js';

const server = await sharedServer({ background: true });

describeInBrowser('the gate in the console', () => {
  const browser = useBrowser();

  it('lets an owner trust a domain and an installer from the review, which releases the version', async () => {
    const org = await server.createOrg();
    await org.put('/skills/tidy', skill());
    await org.put('/skills/tidy', heldSkill('See https://example.net/a.'));
    await org.drain();

    const page = await browser.open(org, 'review');
    await page.getByRole('link', { name: 'tidy' }).click();
    const gate = page.getByRole('region', { name: 'Where it reaches further' });
    await see(gate).toContainText('SKILL.md:4');
    for (const entry of ['example.net', 'https://example.com/install.sh']) {
      await gate.getByRole('button', { name: `Trust for all skills: ${entry}` }).click();
      await see(page.getByText(`${entry} is trusted for all skills.`)).toBeVisible();
    }
    await eventually(async () => expect((await org.get('/skills/tidy')).body.version).toBe(2));
  });
});
