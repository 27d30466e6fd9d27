import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { eventually } from '#test/http.js';
import { skill } from '#test/skills.js';
import { withKey } from '../../tenancy/sign-in/visitor.js';
import { Relay, skillsIn } from '../folders.js';
import {
  asDevice,
  cli,
  DEVICE_FILE,
  home,
  liveDevices,
  org,
  read,
  server,
  setUp,
  snapshot,
  write,
} from './laptop.js';

const ALL = '--agent claude-code --agent codex --agent cursor';
let relay: Relay;

beforeEach(async () => {
  relay = await new Relay(server.url).start();
});
afterEach(() => relay.stop());

const skills = (folder: string) => skillsIn(join(home, folder));

it('sets up the agents that it finds, changes nothing the second time, and undoes to the byte', async () => {
  write({
    '.claude/settings.json': '\uFEFF{\r\n\t"model": "opus",\r\n\t"permissions": { "allow": ["Read"] }\r\n}',
    'dotfiles/codex.toml': '# Mine\nmodel = "o"   # why\n\n[mcp_servers.other]\nurl = "u"',
    '.cursor/mcp.json': '{\n    // Mine\n    "mcpServers": {},\n}\n',
    '.cursor/hooks.json': '',
  });
  mkdirSync(join(home, '.codex'));
  symlinkSync('../dotfiles/codex.toml', join(home, '.codex/config.toml'));
  chmodSync(join(home, '.claude/settings.json'), 0o664);
  const before = snapshot();

  const { code, stdout, stderr } = await cli.run(`setup ${server.url}`);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Set up for ada')]);
  expect(stderr).toContain(`Edit ${home}/.claude/settings.json`);
  expect(stderr).toMatch(/prompt and answer.* private/);
  // Cursor reads Codex's folder too.
  expect([
    skills('.claude/skills'),
    skills('.agents/skills'),
    existsSync(join(home, '.cursor/skills')),
  ]).toEqual([['tidy'], ['tidy'], false]);
  expect(read('.claude/settings.json')).toMatch(
    /^\uFEFF{\r\n\t"model": "opus",\r\n\t"permissions": { "allow": \["Read", "mcp__hive/,
  );
  expect(statSync(join(home, '.claude/settings.json')).mode & 0o777).toBe(0o664);
  expect(lstatSync(join(home, '.codex/config.toml')).isSymbolicLink()).toBe(true);
  expect(read('dotfiles/codex.toml')).toMatch(/^# Mine\nmodel = "o" {3}# why\n[^]*\[mcp_servers.hive]/);

  const device = asDevice();
  const holding = (secret: string) =>
    Object.entries(snapshot()).flatMap(([name, text]) => (text.includes(secret) ? [name] : []));
  expect([holding(device.apiKey), holding(cli.env.SKILLHIVE_TOKEN!)]).toEqual([[DEVICE_FILE], []]);

  const again = await cli.json('setup', { env: { SKILLHIVE_TOKEN: undefined } });
  expect(new Set(again.agents.flatMap(({ files }) => files.map(({ change }) => change)))).toEqual(
    new Set(['none']),
  );
  expect(await liveDevices()).toMatchObject([{ id: again.deviceId }]);

  expect((await cli.json('setup --undo')).device).toMatchObject({ revoked: true });
  expect(snapshot()).toEqual(before);
  expect((await device.get('/folders')).status).toBe(401);
});

it('signs in through the browser, and keeps no credential but the device', async () => {
  const child = cli.spawn(`setup ${server.url} --agent codex --shared`, { SKILLHIVE_TOKEN: undefined });
  const closed = once(child, 'close');
  let printed = '';
  child.stderr.on('data', (chunk) => (printed += chunk));
  const owner = await withKey(org);
  try {
    const [, userCode] = await eventually(() => [.../ (\w{4}-\w{4})\n/.exec(printed)!]);
    expect(printed).toContain('Everyone in the org can read');
    await owner.post('/v1/device-logins/decide', { userCode, confirm: true });
    expect((await closed)[0]).toBe(0);
  } finally {
    child.kill();
  }
  expect((await owner.get('/v1/sessions')).body.items).toHaveLength(1);
  expect((await asDevice().get('/keys')).status).toBe(403);
  expect(JSON.parse(read(DEVICE_FILE)).visibility).toBe('shared');
});

describe('before it changes anything or enrols', () => {
  it.each([
    ['.claude.json', '{\n"a": 1\n"b": 2}', '.claude.json, line 3, cannot be used: it is not valid JSON'],
    ['.codex/config.toml', 'a = 1\nb =\n', 'config.toml, line 2, cannot be used: it is not valid TOML'],
    ['.cursor/mcp.json', Buffer.from('\uFEFF{}', 'utf16le'), 'it is not saved as UTF-8'],
    ['.agents/skills', 'a file', 'is not a folder'],
  ])('refuses a bad %s', async (path, content, message) => {
    write({ [path]: content });
    const before = snapshot();
    expect((await setUp(ALL, { exit: 1 })).detail).toContain(message);
    expect([snapshot(), await liveDevices()]).toEqual([before, []]);
  });

  it.each(['/manage/devices', '/v1/orgs/acme/mcp'])(
    "names the server's address when given %s",
    async (path) => {
      const { detail } = await cli.json(`setup ${server.url}${path} --agent cursor`, { exit: 1 });
      expect(detail).toContain(`Run "skillhive setup ${server.url}".`);
    },
  );

  it('says that there is no agent, and finds one on PATH or by its variable', async () => {
    expect(await setUp('', { exit: 1 })).toMatchObject({ code: 'no_agent' });
    cli.write({ 'bin/codex': '', 'moved/settings.json': '{}' });
    const before = snapshot();
    const { agents } = await setUp('--dry-run', { env: { CLAUDE_CONFIG_DIR: 'moved' } });
    expect(agents.map(({ agent, skills }) => [agent, skills])).toEqual([
      ['claude-code', join(cli.folder, 'moved/skills')],
      ['codex', join(home, '.agents/skills')],
    ]);
    expect([snapshot(), await liveDevices()]).toEqual([before, []]);
  });

  it('asks on a terminal', async () => {
    const { GROUPS } = await import('../../../apps/cli/src/commands/index.js');
    const { run } = await import('../../../apps/cli/src/program.js');
    const [stdin, stderr] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY: true }));
    let printed = '';
    stderr.on(
      'data',
      (chunk) => (printed += chunk).includes('Go ahead?') && stdin.writable && stdin.end('n\n'),
    );
    const env = { ...cli.env, CLAUDE_CONFIG_DIR: join(home, 'claude') };
    const args = ['setup', server.url, '--agent', 'claude-code'];
    expect(await run({ groups: GROUPS, version: '' }, args, { env, stdin, stdout: stderr, stderr })).toBe(1);
    expect(printed).toMatch(/Reported to[^]*Go ahead\?[^]*Nothing was changed/);
    expect([Object.keys(snapshot()), await liveDevices()]).toEqual([['.profile'], []]);
  });
});

it('gets a new credential when its own has ended, and switches to another org only when told to', async () => {
  const first = await setUp('--agent claude-code');
  await org.delete(`/devices/${first.deviceId}`);
  const { deviceId } = await setUp();
  expect(await liveDevices()).toMatchObject([{ id: deviceId }]);

  const other = await server.createOrg();
  await other.put('/skills/theirs', skill());
  const env = { SKILLHIVE_TOKEN: other.apiKey };
  expect(await setUp('', { env, exit: 1 })).toMatchObject({ code: 'other_device' });
  expect(await setUp('--switch', { env })).toMatchObject({ org: other.slug });
  expect(skills('.claude/skills').filter((name) => ['tidy', 'theirs'].includes(name))).toEqual(['theirs']);
  expect(await liveDevices()).toEqual([]);
  expect(Object.values(snapshot()).join()).not.toContain(org.slug);
});

it('takes over a folder that sync keeps for the same view, and no other without --switch', async () => {
  const env = { SKILLHIVE_URL: server.url };
  await cli.ok('sync --agent codex --user --project web', env);
  expect(await setUp('--agent codex', { exit: 1 })).toMatchObject({ code: 'other_origin' });
  expect(await liveDevices()).toEqual([]);
  await cli.ok('sync --agent claude-code --user', env);
  expect((await setUp('--agent claude-code')).agents).toMatchObject([{ skillCount: 1, faults: [] }]);
  expect((await setUp('--agent codex --switch')).agents).toMatchObject([
    { skillCount: 1 },
    { skillCount: 1 },
  ]);
  expect(await liveDevices()).toHaveLength(1);
});

it("keeps a person's own folder with a served skill's name, and says so", async () => {
  write({ '.cursor/skills/tidy/SKILL.md': 'Mine.' });
  const { agents } = await setUp('--agent cursor');
  expect(agents[0].warnings).toEqual([expect.stringContaining('stand in the way of tidy.')]);
  expect(read('.cursor/skills/tidy/SKILL.md')).toBe('Mine.');
});

it('undoes one agent, and then the rest while offline, keeping an edited skill', async () => {
  await cli.ok(`setup ${relay.url} --agent claude-code --agent codex`);
  expect(await cli.json('setup --undo --agent codex')).toMatchObject({ device: null });
  const left = ['.codex', '.agents', '.claude/skills/tidy'].filter((path) => existsSync(join(home, path)));
  expect(left).toEqual(['.claude/skills/tidy']);

  relay.isDown = true;
  write({ '.claude/skills/tidy/SKILL.md': 'Mine.' });
  const { device, removed } = await cli.json('setup --undo');
  expect(device.revoked).toBe(false);
  expect(read(join(removed[0].movedTo.slice(home.length), 'SKILL.md'))).toBe('Mine.');
  expect(Object.keys(snapshot()).filter((path) => !path.startsWith('data/withdrawn'))).toEqual([
    '.profile',
    'data',
  ]);
});

it('delivers the runs that wait before it revokes the device', async () => {
  await cli.ok(`setup ${relay.url} --agent cursor`);
  const turn = { conversation_id: 'c1', generation_id: 'g1', status: 'completed', prompt: 'Sort the logs.' };
  relay.isDown = true;
  for (const event of ['beforeSubmitPrompt', 'stop'])
    await cli.run('hook cursor', { input: JSON.stringify({ ...turn, hook_event_name: event }) });
  expect(await cli.json('hook flush', { exit: 1 })).toMatchObject({ waiting: 1 });
  relay.isDown = false;
  expect((await cli.json('setup --undo')).device).toMatchObject({ revoked: true, lostRuns: 0 });
  expect(relay.requests).toContainEqual(expect.stringMatching(/^20\d .*\/runs$/));
});

it.each(['finished', 'undone'])('can be %s after it stopped half way', async (ending) => {
  relay.before = (path) =>
    (relay.rewrite = path === '/v1/client' ? (body) => ({ ...body, sha256: '0' }) : undefined);
  const { detail } = await cli.json(`setup ${relay.url} --agent codex`, { exit: 1 });
  expect(detail).toMatch(/checksum.*"skillhive setup" to finish/);
  relay.before = relay.rewrite = undefined;
  await cli.ok(ending === 'undone' ? 'setup --undo' : 'setup');
  expect(await liveDevices()).toHaveLength(ending === 'undone' ? 0 : 1);
  if (ending === 'undone') expect(Object.keys(snapshot())).toEqual(['.profile']);
  else expect(skills('.agents/skills')).toEqual(['tidy']);
});
