import { RULES } from '#libs/formats/audit';
import { describeInBrowser, see, seriousFindings, settled, useBrowser } from '#test/browser.js';
import { GitServer } from '#test/git-server.js';
import { startOwnServer, type TestServer } from '#test/server.js';
import { eventually, Http } from '#test/http.js';
import { heldSkill, skill, skillText } from '#test/skills.js';
import { isSignedWith, startReceiver } from '../channels/webhooks/receiver.js';

const press = (within, name: string) => within.getByRole('button', { name, exact: true }).click();
const dialogOf = (page) => page.getByRole('dialog');
const menuOf = (page) => page.getByRole('navigation', { name: 'Settings' }).getByRole('link');
const sectionOf = (page, name: string) => page.getByRole('region', { name, exact: true });

async function go(page, name: string, section = name) {
  await menuOf(page).getByText(name, { exact: true }).click();
  await see(sectionOf(page, section)).toBeVisible();
}

async function confirm(page, verb: string) {
  await press(dialogOf(page), verb);
  await see(dialogOf(page)).toBeHidden();
}

async function save(section) {
  await press(section, 'Save');
  await see(section.getByText('Not saved yet.')).toBeHidden();
}

async function takeSecret(page, verb: string): Promise<string> {
  await press(dialogOf(page), verb);
  const secret = await dialogOf(page).locator('pre').textContent();
  await confirm(page, 'Done');
  expect(page.url() + (await page.content())).not.toContain(secret);
  return secret;
}

describeInBrowser('the settings', () => {
  const browser = useBrowser();
  let server: TestServer;
  let git: GitServer;
  let receiver: Awaited<ReturnType<typeof startReceiver>>;
  beforeAll(async () => {
    [receiver, git] = [await startReceiver(), await GitServer.start()];
    server = await startOwnServer({
      role: 'all',
      env: {
        SKILLHIVE_FETCH_ALLOW: `${receiver.host},${git.host}`,
        SKILLHIVE_FEATURE_SESSION_SEARCH: 'off',
        SKILLHIVE_LOG_LEVEL: 'silent',
      },
    });
  });
  afterAll(() => Promise.all([server.stop(), receiver.stop(), git.stop()]));

  it("offers the profiles in a key's dialog after an automation's has read them", async () => {
    const org = await server.createOrg();
    await org.put('/profiles/ops', {});
    const page = await browser.open(org, 'automations');
    const offered = dialogOf(page).getByRole('option', { name: 'ops' });

    await press(page, 'New automation');
    await see(offered).toBeAttached();
    await press(page, 'Cancel');
    await page.getByRole('link', { name: 'Settings' }).click();
    await go(page, 'Keys');
    await press(page, 'New key');
    await see(offered).toBeAttached();
  });

  it('shows each secret once: a key, a link, a provider, a credential and a webhook', async () => {
    const org = await server.createOrg();
    const page = await browser.open(org, 'settings/keys');
    const dialog = dialogOf(page);

    await press(page, 'New key');
    await dialog.getByLabel('Name').fill('deploy bot');
    await dialog.getByLabel('Only for the project').fill('web');
    const holder = new Http(server.url, await takeSecret(page, 'Create key'));
    await see(page.getByRole('button', { name: 'New key' })).toBeFocused();
    const { key } = (await holder.get('/v1/whoami')).body;
    expect(key).toMatchObject({ role: 'agent', project: 'web', expiresAt: expect.any(String) });
    await press(page, 'Revoke deploy bot');
    await confirm(page, 'Revoke');
    expect((await holder.get('/v1/whoami')).status).toBe(401);

    await go(page, 'Links');
    await press(page, 'New link');
    const link = new Http(await takeSecret(page, 'Create link'));
    expect((await link.get('/.well-known/agent-skills/index.json')).status).toBe(200);

    await go(page, 'Providers');
    await press(page, 'New provider');
    await dialog.getByLabel('Name').fill('local');
    await dialog.getByLabel('Base URL').fill(`http://${receiver.host}/v1`);
    await dialog.getByLabel('API key').fill('not-a-real-key');
    await confirm(page, 'Save');
    await press(page, 'Edit local');
    await see(dialog.getByLabel('API key')).toHaveValue('');
    await confirm(page, 'Save');
    expect(await page.content()).not.toContain('not-a-real-key');

    await go(page, 'Sources', 'Credentials');
    await press(page, 'Set a credential');
    await dialog.getByLabel('Host').fill(git.host);
    await dialog.getByLabel('Token').fill('not-a-real-token');
    await confirm(page, 'Save');
    const { body, text } = await org.get('/settings');
    expect(body.providers.local.hasApiKey).toBe(true);
    expect(body.sources.credentials).toEqual({ [git.host]: { username: 'git' } });
    expect(text).not.toContain('not-a-real');

    git.credential = { username: 'git', token: 'not-a-real-token' };
    const repository = git.repository('acme/tools');
    repository.commit({ 'tidy/SKILL.md': skillText() });
    const follows = sectionOf(page, 'Followed repositories');
    await press(follows, 'Follow a repository');
    await dialog.getByLabel('Source').fill(repository.url);
    await confirm(page, 'Follow');
    await eventually(async () => expect((await org.items('/follows'))[0].commit).not.toBeNull());
    repository.commit({ 'installer/SKILL.md': heldSkill().files[0].content });
    await follows.getByRole('button', { name: 'Poll now' }).click();
    await see(follows).toContainText('held installer');
    await follows.getByRole('button', { name: 'Unfollow' }).click();
    await confirm(page, 'Unfollow');
    expect(await org.items('/follows')).toEqual([]);

    const inbox = receiver.inbox();
    await go(page, 'Webhooks');
    await press(page, 'New webhook');
    await dialog.getByLabel('Name').fill('Chat');
    await dialog.getByLabel('URL').fill(inbox.url);
    const first = await takeSecret(page, 'Create webhook');
    await page.getByRole('link', { name: 'Chat' }).click();
    await press(page, 'Send a test');
    await eventually(() => expect(inbox.received.length).toBeGreaterThan(0));
    expect(isSignedWith(first, inbox.received[0])).toBe(true);
    await see(page.getByRole('table', { name: 'Deliveries' })).toContainText('delivered');
    await press(page, 'Rotate secret');
    const second = await takeSecret(page, 'Rotate');
    await page.getByRole('button', { name: 'Redeliver' }).click();
    await eventually(() => expect(inbox.received.length).toBeGreaterThan(1));
    expect(isSignedWith(second, inbox.received[1])).toBe(true);
    await press(page, 'Edit the webhook');
    await dialog.getByLabel('Name').fill('Pager');
    await confirm(page, 'Save');
    await press(page, 'Disable');
    await confirm(page, 'Disable');
    expect(await org.items('/webhooks')).toMatchObject([{ name: 'Pager', enabled: false }]);
  });

  it("tries a policy before saving it, and saves nothing over another's change unasked", async () => {
    const org = await server.createOrg();
    const settings = async () => (await org.get('/settings')).body;
    const { digest } = (await org.put('/skills/installer', heldSkill())).body;
    await org.post('/skills/installer/approve', { digest });
    const page = await browser.open(org, 'settings/policy');

    const rules = sectionOf(page, 'Warnings that block');
    await see(rules.locator('label[for]')).toContainText(RULES.map(({ id }) => id));
    await rules.getByText('remote_exec').click();
    await press(page, 'Review and save');
    await see(dialogOf(page).getByRole('row', { name: /installer.*blocked/ })).toBeVisible();
    expect((await settings()).policy.blockRules).toEqual([]);
    await confirm(page, 'Save policy');
    expect((await settings()).policy.blockRules).toEqual(['remote_exec']);

    await go(page, 'Flags');
    await see(page.getByLabel('session_search')).toHaveText('Off, fixed by the server');
    await page.getByLabel('routing_feedback').selectOption('Opt-in');
    await org.patch('/settings', { flags: { skills_hub_v2: 'off' } });
    await save(page);
    await see(page.getByLabel('skills_hub_v2')).toHaveValue('off');
    expect((await settings()).flags).toMatchObject({ routing_feedback: 'opt-in', skills_hub_v2: 'off' });

    await go(page, 'Learning', 'Curator');
    const [curator, memory] = [sectionOf(page, 'Curator'), sectionOf(page, 'Memory')];
    await curator.getByLabel('Quiet time').fill('0.5');
    await memory.getByLabel("Keep a run's text for").fill('7');
    await save(memory);
    await save(curator);
    expect(await settings()).toMatchObject({ curator: { minIdleHours: 0.5 }, memory: { retentionDays: 7 } });

    await org.put('/profiles/ops', { model: 'small' });
    await go(page, 'Profiles');
    await press(page, 'New profile');
    await dialogOf(page).getByLabel('Id').fill('ops');
    await press(dialogOf(page), 'Save');
    await see(dialogOf(page)).toContainText('exists already');
    await press(dialogOf(page), 'Cancel');
    await confirm(page, 'Discard');
    await press(page, 'Edit ops');
    await dialogOf(page).getByLabel('Preferred model').fill('large');
    await confirm(page, 'Save');
    expect((await org.get('/profiles/ops')).body.model).toBe('large');
  });

  it.each([
    [{ role: 'viewer' }, ['Connect', 'Projects', 'Sources', 'Limits'], '/mcp'],
    [{ role: 'agent', project: 'web' }, ['Connect'], '/projects/web/mcp'],
  ])('offers %j only what it may open', async (request, entries, address) => {
    const org = await server.createOrg();
    const caller = await org.as(request);
    const page = await browser.open(caller, 'settings/keys');
    const refused: string[] = [];
    page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
    await see(page.getByText('This page is closed to you')).toBeVisible();
    await see(page.getByText('It needs the role owner for the whole org.')).toBeVisible();
    await see(menuOf(page)).toHaveText(entries);

    await go(page, 'Connect', 'Connect an agent');
    await see(page.getByRole('tabpanel')).toContainText(org.base + address);
    expect(await page.content()).not.toContain(caller.apiKey);
    if (entries.includes('Sources')) {
      await go(page, 'Sources', 'Followed repositories');
      await settled(page);
      await see(page.getByRole('main').getByRole('button')).toHaveCount(0);
    }
    expect(refused).toEqual([]);
  });

  it('shows the one command for a laptop, and the settings to push to all of them', async () => {
    const page = await browser.open(await server.createOrg(), 'settings/connect');
    await see(page.getByRole('tabpanel')).toContainText(`setup ${server.url} --agent claude-code`);
    await page.getByLabel('Machines').selectOption('All machines, locked down');
    await see(page.getByRole('tabpanel')).toContainText('"allowManagedHooksOnly": true');
    await page.getByRole('tab', { name: 'Codex' }).click();
    await see(page.getByRole('tabpanel')).toContainText('allow_managed_hooks_only = true');
    expect(await seriousFindings(page)).toEqual([]);
  });

  it('lets the operator make an org, see it parked, and rebuild', async () => {
    const page = await browser.open({ url: server.url, apiKey: server.adminToken }, 'operator');
    await press(page, 'New org');
    await dialogOf(page).getByLabel('Slug').fill('apiary');
    const owner = new Http(`${server.url}/v1/orgs/apiary`, await takeSecret(page, 'Create org'));
    await page.getByLabel('Find an org').fill('piar');
    await see(page.getByRole('table', { name: 'Orgs' }).getByRole('link')).toHaveText(['apiary']);

    await server.sql(`ALTER TABLE activity ADD CONSTRAINT poisoned CHECK (subject <> 'poison') NOT VALID`);
    const { position } = (await owner.put('/skills/poison', skill())).body;
    await see(page.getByRole('row', { name: `parked at event ${position}` })).toContainText('poisoned');
    expect(await seriousFindings(page)).toEqual([]);
    await page.getByRole('link', { name: 'apiary' }).click();
    await press(page, "Issue an owner's key");
    const recovered = new Http(owner.base, await takeSecret(page, 'Issue key'));

    await server.sql('ALTER TABLE activity DROP CONSTRAINT poisoned');
    await press(page, 'Rebuild activity of apiary');
    await confirm(page, 'Rebuild');
    await eventually(async () =>
      expect(
        await server.sql(`SELECT follower AS projection FROM checkpoints WHERE live AND generation = 1`),
      ).toEqual([{ projection: 'activity' }]),
    );
    await see(page.getByRole('row', { name: 'activity' })).toContainText('current');
    expect(await recovered.items('/activity?subject=poison')).toHaveLength(1);
  });
});
