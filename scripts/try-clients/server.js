import { randomBytes } from 'node:crypto';
import { requestJson } from '../support/request.js';
import { CLI, serverProcess } from '../support/server-process.js';
import { run } from './sandbox.js';

const SLUG = 'acme';

/** HTTP hooks need no device, and Claude Code allows them on loopback. */
function httpHookSettings(base) {
  const hook = {
    type: 'http',
    url: `${base}/hooks`,
    headers: { Authorization: 'Bearer $SKILLHIVE_TOKEN' },
    allowedEnvVars: ['SKILLHIVE_TOKEN'],
  };
  const events = ['UserPromptSubmit', 'UserPromptExpansion', 'PostToolUse', 'Stop'];
  return JSON.stringify({ hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [hook] }]])) });
}

async function prepareOrg(url, adminToken, env) {
  const { apiKey } = await requestJson(`${url}/v1/orgs`, adminToken, 'POST', { slug: SLUG });
  const base = `${url}/v1/orgs/${SLUG}`;
  const call = (method, path, body) => requestJson(base + path, apiKey, method, body);
  async function items(path, cursor) {
    const page = await call('GET', cursor ? `${path}&cursor=${cursor}` : path);
    return page.nextCursor ? [...page.items, ...(await items(path, page.nextCursor))] : page.items;
  }
  async function cli(...args) {
    const login = { ...env, SKILLHIVE_URL: url, SKILLHIVE_ORG: SLUG, SKILLHIVE_TOKEN: apiKey };
    const output = await run(process.execPath, [CLI, ...args, '--json'], { env: login }).catch(
      // One refused skill makes the command fail, though the others were installed.
      (error) => (error.stdout?.includes('"items"') ? error.stdout : Promise.reject(error)),
    );
    return JSON.parse(output);
  }
  /** So that as much as possible is put to the clients. */
  async function approveAll() {
    const held = [...(await items('/skills?state=pending')), ...(await items('/plugins?state=pending'))];
    for (const { key, digest } of held) await call('POST', `/skills/${key}/approve`, { digest });
    return held.length;
  }
  return {
    url,
    hookSettings: httpHookSettings(base),
    base,
    call,
    plugin: SLUG,
    agentKey: (await call('POST', '/keys', { name: 'clients', role: 'agent' })).apiKey,
    link: (await call('POST', '/links', {})).url,
    served: () => items('/skills?limit=1000'),

    async installFolder(folder) {
      const { items: found, plugins = [], skipped } = await cli('skill', 'install', folder);
      const blocked = [...found, ...plugins].filter(({ state }) => state === 'blocked');
      return `Found ${found.length} skills and ${plugins.length} plugins: ${await approveAll()} held and approved, ${blocked.length} blocked, ${skipped.length} skipped`;
    },

    async follow(source) {
      const { id } = await cli('follow', 'add', source);
      await cli('follow', 'poll', id);
      const held = await approveAll();
      return `Following ${source}: ${(await items('/plugins?limit=1000')).length} plugins are served, after ${held} approvals`;
    },
  };
}

/** The built server on a free loopback port, with one org, an agent's key and a link. */
export async function startHive(dataDir, gitHost = '') {
  const adminToken = randomBytes(32).toString('hex');
  const env = {
    PATH: process.env.PATH,
    SKILLHIVE_DATA_DIR: dataDir,
    SKILLHIVE_EMBEDDING_MODEL: 'off',
    SKILLHIVE_LOG_LEVEL: 'warn',
  };
  const server = serverProcess({
    env: { ...env, SKILLHIVE_ADMIN_TOKEN: adminToken, SKILLHIVE_FETCH_ALLOW: gitHost },
  });
  const stop = () => server.end();
  try {
    await server.start();
    return { ...(await prepareOrg(server.url, adminToken, env)), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
