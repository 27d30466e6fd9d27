// The server behind its TLS proxy, the identity provider, and a person with a browser.
import { register } from 'node:module';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { launchOptions } from '../../test/support/chromium.js';
import { requestJson } from '../support/request.js';
import { CLI, serverProcess } from '../support/server-process.js';
import { run } from '../try-clients/sandbox.js';
import { SERVER_ADDRESS, SERVER_NAME, startFront } from './network.js';

const ORG = 'acme';

/** The tests' `oidc-provider`, which is TypeScript and expects Jest's way out of its sandbox. */
async function startProvider() {
  register('../generate/source-loader.js', import.meta.url);
  globalThis.importOutsideSandbox = (url) => import(url);
  return (await import('../../test/tenancy/sign-in/identity-provider.ts')).startIdentityProvider();
}

async function confirmInBrowser(url, code, user) {
  const resolver = `--host-resolver-rules=MAP ${SERVER_NAME} ${SERVER_ADDRESS}, MAP * ~NOTFOUND, EXCLUDE localhost`;
  const browser = await chromium.launch({ ...launchOptions, args: [...launchOptions.args, resolver] });
  try {
    const page = await browser.newPage({ ignoreHTTPSErrors: true });
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    await page.goto(url);
    await page.getByLabel('Org').fill(ORG);
    await press('Continue with single sign-on');
    await page.getByLabel('User').fill(user);
    await press('Log in');
    await page.getByLabel('The code in your terminal').fill(code);
    await press('Continue');
    await press('Confirm');
    await page.getByRole('link', { name: 'Go to the console' }).waitFor();
  } finally {
    await browser.close();
  }
}

export async function startCompany(folder, tls) {
  const [front, provider] = await Promise.all([startFront(tls), startProvider()]);
  const adminToken = crypto.randomUUID();
  const server = serverProcess({
    env: {
      SKILLHIVE_DATA_DIR: join(folder, 'server'),
      SKILLHIVE_EMBEDDING_MODEL: 'off',
      SKILLHIVE_LOG_LEVEL: 'warn',
      SKILLHIVE_ADMIN_TOKEN: adminToken,
      SKILLHIVE_PUBLIC_URL: front.url,
      SKILLHIVE_FETCH_ALLOW: provider.host,
    },
  });
  await server.start();
  front.upstreamPort = Number(new URL(server.url).port);

  const { apiKey } = await requestJson(`${server.url}/v1/orgs`, adminToken, 'POST', { slug: ORG });
  const call = (method, path, body, token = apiKey) =>
    requestJson(`${server.url}/v1/orgs/${ORG}${path}`, token, method, body);
  const sso = await provider.register({
    slug: ORG,
    get: async (path) => ({ body: await call('GET', path) }),
  });
  await call('PUT', '/sso', { ...sso, groupRoles: [{ group: 'staff', role: 'member' }] });
  const env = {
    SKILLHIVE_URL: server.url,
    SKILLHIVE_TOKEN: apiKey,
    SKILLHIVE_DATA_DIR: join(folder, 'admin'),
  };

  return {
    front,
    call,
    /** The administrator's CLI. */
    cli: (...args) => run(process.execPath, [CLI, ...args], { env, cwd: folder }),
    confirm(url, code, user) {
      provider.accounts.set(user, { name: user, email: `${user}@example.test`, groups: ['staff'] });
      return confirmInBrowser(url, code, user);
    },
    stop: () => Promise.all([server.end(), provider.stop()]),
  };
}
