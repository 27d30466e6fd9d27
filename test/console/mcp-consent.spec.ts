import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import { startIdentityProvider } from '../tenancy/sign-in/identity-provider.js';
import { beginAuthorization, hostOf, register } from '../tenancy/sign-in/mcp-client.js';

const server = await sharedServer();

describeInBrowser("an MCP client's sign-in", () => {
  const browser = useBrowser();
  const listener = createServer((_request, response) => response.end('Done.'));
  let provider, callback: string;
  beforeAll(async () => {
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    callback = `http://127.0.0.1:${listener.address().port}/callback`;
    provider = await startIdentityProvider();
    server.allowFetch(provider.host);
  });
  afterAll(() => Promise.all([provider.stop(), listener.close().closeAllConnections()]));

  const press = (within, name: string | RegExp) => within.getByRole('button', { name, exact: true }).click();
  async function responseIn(page): Promise<URLSearchParams> {
    await page.waitForURL(`${callback}?*`);
    return new URL(page.url()).searchParams;
  }

  it('goes through the provider to consent, and is revoked among the sessions', async () => {
    const org = await server.createOrg();
    await org.put('/sso', await provider.register(org));
    provider.accounts.set('ada', { name: 'Ada', groups: ['staff'] });
    // Longer than a sign-in's `next` may be.
    const authProvider = { ...hostOf(callback), state: () => 's'.repeat(2000) };
    const transport = () => new StreamableHTTPClientTransport(new URL(`${org.base}/mcp`), { authProvider });
    const first = transport();
    await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(/Unauthorized/);

    const page = await browser.visit(server.url);
    const opened = await page.goto(authProvider.kept.authorizationUrl.href);
    expect(opened.headers()['content-security-policy']).toContain("frame-ancestors 'none'");
    await press(page, 'Continue with single sign-on');
    await page.getByLabel('User').fill('ada');
    await press(page, 'Log in');
    await see(page.locator('dl')).toContainText('SDK client');
    await see(page.locator('dl')).toContainText(new URL(callback).host);
    await see(page.getByRole('listitem')).toHaveText([/^Read the skills/, /^Report runs/]);
    expect(await seriousFindings(page)).toEqual([]);
    await press(page, 'Allow');
    await first.finishAuth(await responseIn(page));

    const client = new Client({ name: 'test', version: '1' });
    await client.connect(transport());
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('read_skill');

    await page.goto('library');
    await press(page, /^Account: Ada/);
    await press(page, 'Your sessions');
    await press(page, 'Revoke MCP client SDK client');
    await press(page, 'Revoke');
    await see(page.getByText('The session has ended.')).toBeVisible();
    await expect(client.listTools()).rejects.toThrow(/Unauthorized/);
    await client.close();
  });

  it('lets someone in another org change their account, shows a name as text, and refuses', async () => {
    const [org, other] = [await server.createOrg(), await server.createOrg()];
    const { client_id } = (await register(server.url, { client_name: '<img src=x onerror=alert(1)>' })).body;
    const { query } = await beginAuthorization(org, { client_id, redirect_uri: callback });
    const page = await browser.open(other, `authorize?${query}`);
    await see(page.getByRole('alert')).toContainText(`you are signed in to ${other.slug}`);
    await press(page, 'Use another account');
    await see(page.getByLabel('Org')).toHaveValue(org.slug);
    await page.getByPlaceholder("A key, or the operator's token").fill(org.apiKey);
    await press(page, 'Sign in with the key');
    await see(page.locator('dl')).toContainText('<img src=x onerror=alert(1)>');
    await press(page, 'Refuse');
    expect((await responseIn(page)).get('error')).toBe('access_denied');
  });
});
