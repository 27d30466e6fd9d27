import { execFile } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { skill } from '#test/skills.js';
import { Relay } from '../folders.js';
import { cli, DEVICE_FILE, home, org, read, server, setUp, write } from './laptop.js';

const CLIENT = 'data/device/skillhive.mjs';

/** The status of each check, from the one-file client, with none of the variables that `setup` had. */
async function examine(client = join(home, CLIENT)) {
  const stdout = await new Promise<string>((resolve) =>
    execFile(process.execPath, [client, 'doctor', '--json'], { env: { HOME: home } }, (_, out) =>
      resolve(out),
    ),
  );
  const { ok, checks } = JSON.parse(stdout);
  for (const { status, mend } of checks) expect(!!mend).toBe(['warn', 'fail'].includes(status));
  const others = checks
    .filter(({ status }) => status !== 'ok')
    .map(({ name, status }) => `${status} ${name}`);
  return { ok, others, names: checks.map(({ name }) => name) };
}

it('passes each link after setup, names those that break, and passes again after the fix', async () => {
  await setUp('--agent claude-code --agent codex');
  const { names, ...fresh } = await examine();
  expect(fresh).toEqual({ ok: true, others: [] });
  expect(names).toEqual(
    expect.arrayContaining(['Codex hooks', 'Claude Code MCP', 'clock', 'skills', 'spool']),
  );

  chmodSync(join(home, DEVICE_FILE), 0o644);
  await org.put('/skills/tidy', skill('Two.'));
  write({
    '.claude/settings.json': read('.claude/settings.json').replace('mcp__hive__read_skill', 'Read'),
    '.codex/config.toml': read('.codex/config.toml').replace('sha256:', 'sha256:0'),
    [CLIENT]: `${read(CLIENT)}// An older one\n`,
  });
  expect(await examine()).toMatchObject({
    ok: false,
    others: [
      'fail device',
      'warn client',
      'fail Claude Code permissions',
      'fail Codex hooks',
      'warn skills',
      'warn skills',
    ],
  });

  await cli.ok('setup');
  expect(await cli.json('doctor')).toMatchObject({
    ok: true,
    checks: names.map((name) => ({ name, status: 'ok' })),
  });
});

it('tells a client that does not run, an ended credential and a server that is down apart', async () => {
  const { deviceId } = await setUp('--agent cursor');
  const copy = join(cli.folder, 'skillhive.mjs');
  copyFileSync(join(home, CLIENT), copy);
  const faults = async () =>
    (await cli.json('doctor', { exit: 1 })).checks
      .filter(({ status }) => status === 'fail')
      .map(({ name }) => name);

  write({ [CLIENT]: 'process.exit(3);' });
  expect(await faults()).toEqual(['Cursor hooks', 'Cursor MCP']);
  rmSync(join(home, CLIENT));
  await org.delete(`/devices/${deviceId}`);
  expect(await faults()).toEqual(['client', 'credential']);

  const relay = await new Relay(server.url).start();
  relay.isDown = true;
  copyFileSync(copy, join(home, CLIENT));
  write({ [DEVICE_FILE]: read(DEVICE_FILE).replace(server.url, relay.url) });
  expect(await faults().finally(() => relay.stop())).toEqual(['connection']);
  expect(await examine(copy)).toMatchObject({ ok: false, others: ['fail device'] });
});

it('gives a way out of a damaged device file', async () => {
  await setUp('--agent cursor');
  write({ [DEVICE_FILE]: '{' });
  const { checks } = await cli.json('doctor', { exit: 1 });
  expect(checks[0].mend).toContain('Deleting that file is safe');
  rmSync(join(home, DEVICE_FILE));
  expect(await setUp()).toMatchObject({ ok: true, agents: [{ agent: 'cursor', skillCount: 1 }] });
});
