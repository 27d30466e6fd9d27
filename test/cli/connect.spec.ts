import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';
import { jest } from '@jest/globals';
import { parse as parseToml } from 'smol-toml';
import { Config } from '#libs/infra/platform';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { Cli, type Env } from './cli.js';

const server = await sharedServer();
let org: TestOrg;
let cli: Cli;

beforeAll(async () => {
  org = await server.createOrg();
  cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey });
});
afterAll(async () => {
  cli.remove();
});

async function snippets(line: string, env?: Env): Promise<Record<string, string>> {
  const connection = await cli.json(`connect ${line}`, { env });
  return Object.fromEntries(connection.snippets.map(({ id, text }) => [id, text]));
}

it.each(['claude-code', 'codex', 'cursor', 'mcp'])(
  'tells %s where the key goes, and prints none',
  async (agent) => {
    const output = await cli.ok(`connect ${agent}`);
    expect(output).toContain(`"${org.base}/mcp"`);
    expect(output).toContain('SKILLHIVE_TOKEN');
    expect(output).toContain('skillhive key create PERSON --role agent');
    expect(output).not.toContain(org.apiKey);
    // Claude Code refuses HTTP hooks for a server with a private address.
    expect(output).not.toContain('/hooks');
  },
);

it("writes each client's own format, for the scope asked or the key's", async () => {
  const claude = await snippets('claude-code --project web');
  expect(JSON.parse(claude.mcp).mcpServers.hive).toEqual({
    type: 'http',
    url: `${org.base}/projects/web/mcp`,
    headers: { Authorization: 'Bearer ${SKILLHIVE_TOKEN}' },
  });
  expect(claude.marketplace).toBe(
    `claude plugin marketplace add ${org.base}/projects/web/hive.git\nclaude plugin install ${org.slug}@hive`,
  );
  expect(claude.sync).toContain('skillhive sync --agent claude-code --project web');

  await org.put('/profiles/night', {});
  const { apiKey } = await org.as({ role: 'agent', profile: 'night' });
  expect(parseToml((await snippets('codex', { SKILLHIVE_TOKEN: apiKey })).mcp)).toEqual({
    mcp_servers: {
      hive: { url: `${org.base}/profiles/night/mcp`, bearer_token_env_var: 'SKILLHIVE_TOKEN' },
    },
  });
});

it('prints commands that make a key, and have git read it from the environment', async () => {
  const { key, 'git-credentials': setup } = await snippets('cursor');
  const { apiKey } = await cli.json(key.replace('skillhive ', ''));
  const env = { PATH: process.env.PATH, HOME: cli.folder, GIT_CONFIG_NOSYSTEM: '1' };
  execFileSync('sh', ['-ec', setup], { env: { ...env, SKILLHIVE_TOKEN: 'at-setup' }, cwd: cli.folder });
  const filled = execFileSync('git', ['credential', 'fill'], {
    env: { ...env, SKILLHIVE_TOKEN: apiKey, GIT_TERMINAL_PROMPT: '0' },
    cwd: cli.folder,
    input: `url=${org.base}/hive.git\n`,
  });
  expect(filled.toString()).toContain(`password=${apiKey}\n`);
});

it('leads with a command that checks the client and sets the machine up', async () => {
  const printed = await snippets('codex');
  expect(Object.keys(printed).slice(0, 2)).toEqual(['setup', 'oauth']);
  const env = { PATH: process.env.PATH, HOME: cli.folder, SKILLHIVE_TOKEN: org.apiKey };
  const run = (script: string) => promisify(execFile)('sh', ['-c', script], { env, cwd: cli.folder });
  await expect(run(printed.setup.replace('&&', '&& echo >> skillhive.mjs &&'))).rejects.toThrow();
  expect(await org.items('/devices')).toEqual([]);
  expect((await run(printed.setup)).stdout).toContain('Set up for');
});

it('prints managed settings that update by themselves, and are complete when locked down', async () => {
  const open = JSON.parse((await snippets('claude-code --managed')).settings);
  const locked = JSON.parse((await snippets('claude-code --managed --lockdown --windows')).settings);
  const source = { source: 'git', url: `${org.base}/hive.git` };
  expect(open).toMatchObject({
    extraKnownMarketplaces: { hive: { source, autoUpdate: true } },
    enabledPlugins: { [`${org.slug}@hive`]: false },
  });
  expect(open).not.toHaveProperty('allowManagedHooksOnly');
  expect(locked).toMatchObject({
    hooks: {
      Stop: [{ hooks: [{ command: 'node "C:/Program Files/Skillhive/skillhive.mjs" hook claude-code' }] }],
    },
    enabledPlugins: { [`${org.slug}@hive`]: true },
    env: { CLAUDE_CODE_SYNC_PLUGIN_INSTALL: '1' },
    strictKnownMarketplaces: [source],
    allowManagedHooksOnly: true,
  });
  expect(parseToml((await snippets('codex --managed --lockdown')).requirements)).toMatchObject({
    allow_managed_hooks_only: true,
    marketplaces: { allowed_sources: { hive: source } },
  });
});

it.each(['mcp --managed', 'codex --lockdown', 'codex --managed --project web'])(
  'refuses "connect %s"',
  async (line) => {
    expect(await cli.run(`connect ${line}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--managed'),
    });
  },
);

it("gives the server's public address", async () => {
  const proxied = jest.replaceProperty(server.app.get(Config), 'publicUrl', 'https://skills.example.com');
  const { mcpUrl } = await cli.json('connect mcp').finally(() => proxied.restore());
  expect(mcpUrl).toBe(`https://skills.example.com/v1/orgs/${org.slug}/mcp`);
});

it.each(['connect', 'connect vim'])('names the agents after "%s"', async (line) => {
  expect(await cli.run(line)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('claude-code, codex'),
  });
});
