import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Agent, fetch as fetchWith } from 'undici';
import { see, useBrowser } from '#test/browser.js';
import { chromiumPath } from '#test/chromium.js';
import { eventually, type TestOrg } from '#test/http.js';
import { createAuthority, hasPrograms, startNginx } from '#test/network.js';
import { startOwnServer, type TestServer } from '#test/server.js';
import { freePort } from '#test/services.js';
import { heldSkill } from '#test/skills.js';
import { createStorage, hasRealServers } from '#test/storage.js';
import { connected } from '../channels/rpc/socket.js';
import { Cli } from '../cli/cli.js';
import { startIdentityProvider } from '../tenancy/sign-in/identity-provider.js';
import { hostOf } from '../tenancy/sign-in/mcp-client.js';

const canRun = hasRealServers && chromiumPath && hasPrograms('nginx', 'openssl');

(canRun ? describe : describe.skip)('over HTTPS, with nginx in front of two nodes', () => {
  const browser = useBrowser();
  const cli = new Cli();
  let authority, storage, provider, nginx;
  let nodes: TestServer[] = [];
  let org: TestOrg;

  const visit = () => browser.visit(nginx.url, { ignoreHTTPSErrors: true });
  const press = (page, name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();

  beforeAll(async () => {
    [authority, storage, provider] = [
      createAuthority(),
      await createStorage(),
      await startIdentityProvider(),
    ];
    const port = await freePort();
    const env = {
      SKILLHIVE_PUBLIC_URL: `https://127.0.0.1:${port}`,
      SKILLHIVE_TRUSTED_PROXIES: '127.0.0.1',
      SKILLHIVE_FETCH_ALLOW: provider.host,
    };
    nodes = await Promise.all(['all', 'api'].map((role) => startOwnServer({ storage, role, env })));
    nginx = await startNginx({ port, authority, nodeUrls: nodes.map(({ url }) => url) });
    cli.env = { NODE_EXTRA_CA_CERTS: authority.caFile };
  });
  beforeEach(async () => {
    org = await nodes[0].createOrg();
  });
  afterAll(async () => {
    await nginx?.stop();
    await Promise.all([provider.stop(), ...nodes.map((node) => node.stop())]);
    await storage.drop();
    cli.remove();
    authority.remove();
  });

  it('signs in with a key, into a secure cookie that both nodes know until the sign-out', async () => {
    const page = await visit();
    await page.goto('library');
    const key = page.getByPlaceholder("A key, or the operator's token");
    await key.fill(org.apiKey);
    await key.press('Enter');
    await see(page.getByRole('button', { name: /^Account:/ })).toBeVisible();
    const [cookie] = await page.context().cookies();
    expect(cookie).toMatchObject({ name: expect.stringMatching(/^__Host-/), secure: true, httpOnly: true });

    const headers = { cookie: `${cookie.name}=${cookie.value}` };
    const statuses = () =>
      Promise.all(nodes.map(async ({ url }) => (await fetch(`${url}/v1/session`, { headers })).status));
    expect(await statuses()).toEqual([200, 200]);
    await press(page, /^Account:/);
    await press(page, 'Sign out');
    await see(page.getByRole('heading', { name: 'Sign in to Skillhive' })).toBeVisible();
    expect(await statuses()).toEqual([401, 401]);
  });

  it('signs a person in by single sign-on, and their CLI through the browser', async () => {
    await org.put('/sso', await provider.register(org));
    provider.accounts.set('reviewer', { name: 'Test Reviewer', groups: ['security'] });
    await org.put('/skills/held', heldSkill());

    const login = cli.spawn(`login ${nginx.url} --browser`);
    const closed = once(login, 'close');
    let printed = '';
    login.stderr.on('data', (chunk) => (printed += chunk));
    try {
      const [, url, code] = await eventually(() => [.../Open (https:\S+)[^]*?(\w{4}-\w{4})\n/.exec(printed)]);
      const page = await visit();
      await page.goto(url);
      await page.getByLabel('Org').fill(org.slug);
      await press(page, 'Continue with single sign-on');
      await page.getByLabel('User').fill('reviewer');
      await press(page, 'Log in');
      await page.getByLabel('The code in your terminal').fill(code);
      await press(page, 'Continue');
      await press(page, 'Confirm');
      expect((await closed)[0]).toBe(0);
    } finally {
      login.kill();
    }
    expect((await cli.json('whoami')).key).toMatchObject({ name: 'Test Reviewer', role: 'reviewer' });
    await cli.ok('skill approve held');
    for (const { url } of nodes) expect(nginx.log()).toMatch(new RegExp(`:${new URL(url).port} \\w+ /v1/`));
  });

  it('signs an MCP client in at the public address', async () => {
    const dispatcher = new Agent({ connect: { ca: readFileSync(authority.caFile) } });
    const authProvider = hostOf(`${nginx.url}/healthz`);
    const transport = () =>
      new StreamableHTTPClientTransport(new URL(`${org.at(nginx.url).base}/mcp`), {
        authProvider,
        fetch: (url, init) => fetchWith(url, { ...init, dispatcher }),
      });
    const [first, client] = [transport(), new Client({ name: 'test', version: '1' })];
    try {
      await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(/Unauthorized/);
      const page = await visit();
      await page.goto(authProvider.kept.authorizationUrl.href);
      await page.getByPlaceholder("A key, or the operator's token").fill(org.apiKey);
      await press(page, 'Sign in with the key');
      await press(page, 'Allow');
      await page.waitForURL(/healthz\?code=/);
      await first.finishAuth(new URL(page.url()).searchParams);
      await client.connect(transport());
      expect((await client.listTools()).tools).not.toEqual([]);
    } finally {
      await client.close();
      await dispatcher.destroy();
    }
  });

  it('carries the WebSocket', async () => {
    const socket = await connected(org.at(nginx.url), { ca: readFileSync(authority.caFile) });
    socket.ws.close(1000);
    expect(await socket.closed).toBe(1000);
  });
});
