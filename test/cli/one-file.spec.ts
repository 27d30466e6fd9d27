import { execFile, execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernStdio } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { enrolDevice } from '#test/devices.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { Cli } from './cli.js';

const server = await sharedServer();
const download = async (path: string) => Buffer.from(await (await fetch(server.url + path)).arrayBuffer());
const release = await (await fetch(`${server.url}/v1/client`)).json();
const bytes = await download(release.path);

let org, device, machine: Cli, installed: string;

beforeEach(async () => {
  org = await server.createOrg();
  await org.put('/skills/deploy', skill());
  device = await enrolDevice(org);
  machine = new Cli();
  installed = join(machine.dataDir, 'device', 'skillhive.mjs');
  const stored = { url: server.url, org: org.slug, id: device.deviceId, token: device.apiKey };
  machine.write({
    'data/device/skillhive.mjs': bytes,
    'data/device/device.json': JSON.stringify({ ...stored, agents: {}, network: {} }),
  });
});
afterEach(() => machine.remove());

/** With no variable that could lead it to the data folder, and no package within reach. */
const runFile = (path: string, args: string[], input = '') =>
  new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd: machine.folder, env: { HOME: machine.folder } };
    execFile(process.execPath, [path, ...args], options, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    ).stdin.end(input);
  });

it('is offered to anyone, under 2 MB, with a checksum that the usual tool accepts', async () => {
  expect(bytes.length).toBe(release.bytes);
  expect(bytes.length).toBeLessThanOrEqual(2_000_000);
  machine.write({ 'skillhive.mjs': bytes, sum: await download(`${release.path}.sha256`) });
  expect(execFileSync('shasum', ['-c', 'sum'], { cwd: machine.folder }).toString()).toBe(
    'skillhive.mjs: OK\n',
  );
  const program = brotliDecompressSync(Buffer.from(/^\/\/\| (.*)/m.exec(bytes.toString())[1], 'base64'));
  expect([bytes, program].some((part) => part.includes(process.cwd()))).toBe(false);
});

it('runs under any name, and says what to do on a machine that is not set up', async () => {
  machine.write({ 'bin/skillhive': bytes });
  expect(await runFile('bin/skillhive', ['whoami'])).toMatchObject({
    code: 1,
    stderr: 'error: This machine is not set up. Run "skillhive setup <url>".\n',
  });
});

it("acts as the device, as the whole CLI does, and says when it is not the server's client", async () => {
  const current = await runFile(installed, ['whoami', '--json']);
  expect([JSON.parse(current.stdout).key.role, current.stderr]).toEqual(['agent', '']);
  expect((await machine.json('whoami')).key.role).toBe('agent');

  appendFileSync(installed, '// Another build.\n');
  expect((await runFile(installed, ['whoami'])).stderr).toContain(
    `is out of date. Replace it with ${server.url}/client/skillhive.mjs`,
  );
});

it("gives git the device's credential for its own server, and for no other", async () => {
  const ask = async (operation: string, host: string, protocol = 'http') =>
    (await runFile(installed, ['git-credential', operation], `protocol=${protocol}\nhost=${host}\n\n`))
      .stdout;
  const { host } = new URL(server.url);
  expect(await ask('get', host)).toBe(`username=device\npassword=${device.apiKey}\n`);
  expect([await ask('get', 'github.com'), await ask('get', host, 'https'), await ask('store', host)]).toEqual(
    ['', '', ''],
  );
});

describe.each([
  ['2025-11-25', () => new Client({ name: 'test', version: '1' }), StdioClientTransport],
  [
    '2026-07-28',
    () =>
      new ModernClient(
        { name: 'test', version: '1' },
        { versionNegotiation: { mode: { pin: '2026-07-28' } } },
      ),
    ModernStdio,
  ],
])('the MCP bridge in revision %s', (_revision, newClient, Stdio) => {
  let client;
  const call = (name: string, input: object) => client.callTool({ name, arguments: input });

  beforeEach(async () => {
    client = newClient();
    await client.connect(new Stdio({ command: process.execPath, args: [installed, 'mcp'] }));
  });
  afterEach(() => client.close());

  it('reads skills as the person, and passes a refusal on in words', async () => {
    expect((await call('read_skill', { key: 'deploy' })).content[0].text).toContain('deploy');
    expect(await org.items('/skills/deploy/exposure')).toMatchObject([{ channels: ['mcp'], loads: 1 }]);
    await org.delete(`/devices/${device.deviceId}`);
    await expect(call('read_skill', { key: 'deploy' })).rejects.toThrow('This device was revoked.');
  });

  it("keeps a verdict's text on the machine, where the hook makes it part of the turn's run", async () => {
    expect(await call('report_run', { outcome: 'success', prompt: 'Ship it' })).toMatchObject({
      isError: false,
    });
    expect(await call('report_run', { outcome: 'fine' })).toMatchObject({ isError: true });
    expect(await server.sql('SELECT FROM runs WHERE org_id = $1', [org.id])).toEqual([]);
  });
});

it('says how to get past a damaged device file', async () => {
  machine.write({ 'data/device/device.json': '{' });
  expect((await runFile(installed, ['setup', '--undo'])).stderr).toContain('is damaged. Delete it, and run');
});
