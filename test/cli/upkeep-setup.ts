// Importing this gives each test of the file an org with one skill, and a set-up machine behind a relay.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { enrolDevice } from '#test/devices.js';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { GitClient } from '../channels/delivery/git-client.js';
import { Cli } from './cli.js';
import { Relay, script, skillsIn, withoutBuiltins } from './folders.js';

const HOMES = { 'claude-code': '.claude', codex: '.codex', cursor: '.cursor' };
export const FOLDERS = ['.claude/skills', '.agents/skills', '.cursor/skills'];
export const CHECKOUTS = { '.claude': 'plugins/marketplaces/hive', '.codex': '.tmp/marketplaces/hive' };

const server = await sharedServer();
const git = new GitClient();
export let org: TestOrg;
export let device: Awaited<ReturnType<typeof enrolDevice>>;
export let relay: Relay;
export let cli: Cli;

export const at = (...steps: string[]) => join(cli.folder, ...steps);
export const read = (path: string) => readFileSync(at(path), 'utf8');
export const listed = (folder: string) => (existsSync(at(folder)) ? skillsIn(at(folder)) : []);
export const sync = (exit = 0) => cli.json('sync', { exit });
export const recall = (key: string, version: number) =>
  org.post(`/skills/${key}/recall`, { version, reason: 'Unsafe.' });
export const exposure = async (key: string, version: number) =>
  (await org.get(`/skills/${key}/exposure?version=${version}`)).body;
export const held = async () => (await org.get(`/devices/${device.deviceId}`)).body;

export async function enrol(person = org): Promise<void> {
  device = await enrolDevice(person);
  const agents = Object.entries(HOMES).map(([agent, home], index) => [
    agent,
    { home: at(home), skills: at(FOLDERS[index]) },
  ]);
  const stored = { url: relay.url, org: org.slug, id: device.deviceId, token: device.apiKey, network: {} };
  cli.write({ 'data/device/device.json': JSON.stringify({ ...stored, agents: Object.fromEntries(agents) }) });
}

/** Lays the marketplace out as the agent does when it installs or updates these plugins. */
export async function installPlugins(home: keyof typeof CHECKOUTS, version: string, ...plugins: string[]) {
  const { folder } = await git.clone(org.base, org.apiKey);
  const config = join(folder, '.git', 'config');
  writeFileSync(config, readFileSync(config, 'utf8').replace(org.url, relay.url));
  for (const name of plugins)
    cpSync(join(folder, 'plugins', name), at(home, 'plugins/cache/hive', name, version), { recursive: true });
  rmSync(at(home, CHECKOUTS[home]), { recursive: true, force: true });
  cpSync(folder, at(home, CHECKOUTS[home]), { recursive: true });
}

beforeEach(async () => {
  org = await withoutBuiltins(await server.createOrg());
  relay = await new Relay(server.url).start();
  cli = new Cli({ SKILLHIVE_URL: org.url, SKILLHIVE_TOKEN: org.apiKey });
  await org.put('/skills/tidy', skill('One.', undefined, script()));
  await enrol();
});
afterEach(() => {
  relay.stop();
  cli.remove();
});
afterAll(() => git.remove());
