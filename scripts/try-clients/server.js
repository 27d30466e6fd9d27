import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { run } from './sandbox.js';

const CLI = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));
const SLUG = 'acme';

async function request(token, method, url, body) {
  const response = await fetch(url, {
    method,
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(`${method} ${url}: ${answer.detail}`);
  return answer;
}

async function urlOnceReady(child) {
  for await (const line of createInterface({ input: child.stdout })) {
    const url = /ready at (\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error('The server did not start. Has "npm run build" been run?');
}

async function prepareOrg(url, adminToken, env) {
  const { apiKey } = await request(adminToken, 'POST', `${url}/v1/orgs`, { slug: SLUG });
  const base = `${url}/v1/orgs/${SLUG}`;
  const call = (method, path, body) => request(apiKey, method, base + path, body);
  async function items(path, cursor) {
    const page = await call('GET', cursor ? `${path}&cursor=${cursor}` : path);
    return page.nextCursor ? [...page.items, ...(await items(path, page.nextCursor))] : page.items;
  }
  return {
    url,
    base,
    call,
    plugin: SLUG,
    agentKey: (await call('POST', '/keys', { name: 'clients', role: 'agent' })).apiKey,
    link: (await call('POST', '/links', {})).url,
    served: async () => (await items('/skills?limit=1000')).map(({ key }) => key),

    /** Held skills are approved, so that as many as possible are put to the clients. */
    async installFolder(folder) {
      const login = { ...env, SKILLHIVE_URL: url, SKILLHIVE_ORG: SLUG, SKILLHIVE_TOKEN: apiKey };
      const output = await run(process.execPath, [CLI, 'skill', 'install', folder, '--json'], {
        env: login,
      }).catch(
        // One refused skill makes the command fail, though the others were installed.
        (error) => (error.stdout?.includes('"items"') ? error.stdout : Promise.reject(error)),
      );
      const { items: found, skipped } = JSON.parse(output);
      const held = await items('/skills?state=pending');
      for (const { key, digest } of held) await call('POST', `/skills/${key}/approve`, { digest });
      const blocked = found.filter(({ state }) => state === 'blocked');
      return `Found ${found.length + skipped.length} skills: ${held.length} held and approved, ${blocked.length} blocked, ${skipped.length} skipped`;
    },
  };
}

/** The built server on a free loopback port, with one org, an agent's key and a link. */
export async function startHive(dataDir) {
  const adminToken = randomBytes(32).toString('hex');
  const env = { PATH: process.env.PATH, SKILLHIVE_DATA_DIR: dataDir };
  const child = spawn(process.execPath, [CLI, 'serve'], {
    env: { ...env, SKILLHIVE_PORT: '0', SKILLHIVE_ADMIN_TOKEN: adminToken },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  async function stop() {
    child.kill();
    await exited;
  }
  try {
    return { ...(await prepareOrg(await urlOnceReady(child), adminToken, env)), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
