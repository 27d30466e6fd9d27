// What agents and people call through something other than bare REST: MCP, hooks, git, the CLI and the console.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { chromiumPath, launchOptions } from '../../../test/support/chromium.js';
import { outputOf } from '../../../test/support/launcher.js';
import { request } from '../../support/request.js';
import { words } from '../generated-skills.js';

const QUIET_MS = 150;

async function mcp({ call, agent }, method, params) {
  const { result, error } = await call('/mcp', 'POST', { jsonrpc: '2.0', id: 1, method, params }, agent);
  if (error || result.isError) throw new Error(`${method} failed: ${JSON.stringify(error ?? result)}`);
  return result;
}

const wholeList = (name) => async (company) => {
  let [count, cursor] = [0, undefined];
  do {
    const page = await mcp(company, `${name}/list`, { cursor });
    [count, cursor] = [count + page[name].length, page.nextCursor];
  } while (cursor);
  if (count < company.skills / 2) throw new Error(`MCP lists only ${count} ${name}.`);
};

const tool = (name, input) => (company) => mcp(company, 'tools/call', { name, arguments: input() });
const HELLO = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};

const MCP = {
  initialize: (company) => mcp(company, 'initialize', HELLO),
  'tools/list': (company) => mcp(company, 'tools/list'),
  'prompts/list': wholeList('prompts'),
  'resources/list': wholeList('resources'),
  'skills/list': wholeList('skills'),
  'prompts/get': (company) => mcp(company, 'prompts/get', { name: 'skill-0' }),
  'resources/read': (company) => mcp(company, 'resources/read', { uri: 'skill://skill-0/SKILL.md' }),
  'skills/get': (company) => mcp(company, 'skills/get', { uri: 'skill://skill-0/SKILL.md' }),
  read_skill: tool('read_skill', () => ({ key: 'skill-0' })),
  search_skills: tool('search_skills', () => ({ query: words(3) })),
  report_run: tool('report_run', () => ({ outcome: 'success', prompt: words(9) })),
};

async function turn({ base, agent }) {
  const ids = { session_id: randomUUID(), prompt_id: randomUUID() };
  for (const event of [
    { hook_event_name: 'UserPromptSubmit', prompt: `Fix ${words(9)}` },
    { hook_event_name: 'PostToolUse', tool_name: 'Skill', tool_input: { skill: 'skill-0' } },
    { hook_event_name: 'Stop', last_assistant_message: words(20) },
  ])
    await (await request(`${base}/hooks`, agent, 'POST', { ...ids, ...event })).text();
}

export const agentCalls = [
  ...Object.entries(MCP).map(([name, run]) => ({ name: `MCP ${name}`, route: 'POST /mcp', run })),
  { name: 'hooks, a turn', route: 'POST /hooks', run: turn },
];

const COMMANDS = [
  'skill list',
  'skill search fix',
  'skill check',
  'skill usage',
  'device list',
  'inbox',
  'report',
];

/** The real programs, with `home` for their files. */
export function programCalls(server, home) {
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1', SKILLHIVE_URL: server.url };
  const git = (cwd, ...args) => outputOf('git', args, { cwd, env });
  const cli = (token, ...args) =>
    outputOf(process.execPath, [server.cli, ...args], { cwd: home, env: { ...env, SKILLHIVE_TOKEN: token } });
  const fresh = () => mkdtempSync(join(home, 'copy-'));
  const route = 'POST /hive.git/git-upload-pack';
  async function clone(company) {
    const url = Object.assign(new URL(`${company.base}/hive.git`), {
      username: 'key',
      password: company.agent,
    });
    await git((company.clone = fresh()), 'clone', '--bare', '--template=', url.href, '.');
  }
  async function sync({ agent, synced }) {
    await cli(agent, 'sync', '--dir', synced);
    if (!existsSync(join(synced, 'skill-0/SKILL.md'))) throw new Error('The sync wrote no skill-0.');
  }
  return [
    { name: 'git clone', route, run: clone },
    {
      name: 'git fetch',
      route,
      run: (company) => git(company.clone, 'fetch', 'origin', '+HEAD:refs/latest'),
    },
    { name: 'CLI sync, first', run: (company) => sync(Object.assign(company, { synced: fresh() })) },
    { name: 'CLI sync', run: sync },
    ...COMMANDS.map((line) => ({ name: `CLI ${line}`, run: ({ owner }) => cli(owner, ...line.split(' ')) })),
  ];
}

const DETAIL_PAGES = ['library/skill-0', 'review/held-0', 'teams/team-0'];

/** By page, the API requests that a browser makes to show it. The pages are those of the console's navigation. */
async function requestsOfPages(browser, server, { owner }) {
  const page = await browser.newPage({ extraHTTPHeaders: { authorization: `Bearer ${owner}` } });
  let [urls, open, lastAt] = [[], 0, 0];
  page.on('request', (sent) => {
    open++;
    if (sent.method() === 'GET' && sent.url().includes('/v1/')) urls.push(sent.url());
  });
  for (const end of ['requestfinished', 'requestfailed'])
    page.on(end, () => ([open, lastAt] = [open - 1, performance.now()]));
  async function visit(path) {
    await page.goto('about:blank');
    [urls, open] = [[], 0];
    await page.goto(`${server.url}/manage/${path}`);
    await page.locator('main h1').first().waitFor();
    do await page.waitForTimeout(QUIET_MS / 3);
    while (
      open > 0 ||
      performance.now() - lastAt < QUIET_MS ||
      (await page.locator('[aria-busy=true]').count()) > 0
    );
    return urls;
  }
  const pages = new Map([['', await visit('')]]);
  const links = await page.locator('nav a').evaluateAll((all) => all.map(({ pathname }) => pathname));
  for (const path of [...links.map((link) => link.replace(/^\/manage\/?/, '')), ...DETAIL_PAGES])
    if (!pages.has(path)) pages.set(path, await visit(path));
  return pages;
}

/** A browser opens each page once, and each call repeats that page's requests. None without Chromium. */
export async function consoleCalls(server, companies) {
  if (!chromiumPath) return [];
  const browser = await chromium.launch(launchOptions);
  const found = await Promise.all(
    companies.map((company) => requestsOfPages(browser, server, company)),
  ).finally(() => browser.close());
  return [...found[0].keys()].map((path) => ({
    name: `console /${path}`,
    async run(company) {
      for (const url of found[companies.indexOf(company)].get(path)) {
        const response = await fetch(url, { headers: { authorization: `Bearer ${company.owner}` } });
        const text = await response.text();
        // A page also asks for what may not exist, such as a skill's rollout.
        if (!response.ok && response.status !== 404)
          throw new Error(`${url} gave ${response.status}: ${text}`);
      }
    },
  }));
}
