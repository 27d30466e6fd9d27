// Importing this gives each test of the file an org with one skill, and a laptop with a key of Ada's.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { Cli } from '../cli.js';
import { withoutBuiltins } from '../folders.js';

export const server = await sharedServer();
export let org: TestOrg;
export let cli: Cli;
export let home: string;

/** Each shell treats something in it specially. */
const HOME = "Ada's $home";

beforeEach(async () => {
  org = await withoutBuiltins(await server.createOrg());
  await org.put('/skills/tidy', skill('One.'));
  cli = new Cli();
  home = join(cli.folder, HOME);
  cli.env = {
    HOME: home,
    // No agent of this machine is on it.
    PATH: join(cli.folder, 'bin'),
    SKILLHIVE_DATA_DIR: join(home, 'data'),
    SKILLHIVE_TOKEN: (await org.as({ role: 'agent', name: 'ada' })).apiKey,
  };
  write({ '.profile': '' });
});
afterEach(() => cli.remove());

export const read = (path: string) => readFileSync(join(home, path), 'utf8');

export function write(files: Record<string, string | Uint8Array>): void {
  for (const [path, content] of Object.entries(files)) cli.write({ [join(HOME, path)]: content });
}

export const setUp = (flags = '', options?: Parameters<Cli['json']>[1]) =>
  cli.json(`setup ${server.url} ${flags}`.trim(), options);

export const DEVICE_FILE = 'data/device/device.json';

export const asDevice = () => new TestOrg(server.url, org.id, org.slug, JSON.parse(read(DEVICE_FILE)).token);

export const liveDevices = async (of = org) => (await of.items('/devices')).filter(({ ended }) => !ended);

/** Every entry below the home, with its mode and bytes. */
export function snapshot(): Record<string, string> {
  const entries = readdirSync(home, { recursive: true, encoding: 'utf8' }).map((name) => {
    const path = join(home, name);
    const stats = lstatSync(path);
    const content = stats.isSymbolicLink()
      ? readlinkSync(path)
      : stats.isFile()
        ? readFileSync(path, 'latin1')
        : '';
    return [name, `${stats.mode.toString(8)} ${content}`];
  });
  return Object.fromEntries(entries);
}
