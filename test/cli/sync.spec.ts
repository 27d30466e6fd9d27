import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '#test/http.js';
import { skill } from '#test/skills.js';
import { addUnserved, script, skillsIn, treeOf } from './folders.js';
import { cli, dir, edit, server, org, read, relay, statuses, sync } from './sync-setup.js';

it('installs, updates and withdraws, with execute bits, and records the download', async () => {
  expect(await statuses()).toEqual({ tidy: 'added' });
  expect(read()).toMatch(/^---\nname: tidy\n/);
  expect(execFileSync(join(dir, 'tidy/scripts/count.sh')).toString()).toBe('3\n');
  expect(read('.skillhive-lock.json')).not.toContain(cli.env.SKILLHIVE_TOKEN);
  await org.drain();
  expect((await org.get('/skills/tidy/exposure')).text).toMatch(/"laptop".*"channels":\["sync"\]/);

  await org.put('/skills/tidy', skill('One.', undefined, script(false)));
  expect(await statuses()).toEqual({ tidy: 'updated' });
  expect(statSync(join(dir, 'tidy/scripts/count.sh')).mode & 0o111).toBe(0);

  await org.put('/skills/tidy', skill('Three.'));
  expect(await cli.ok('sync --dir skills')).toContain('updated  tidy  v2 → v3');
  expect(Object.keys(treeOf(join(dir, 'tidy')))).toEqual(['SKILL.md']);

  await org.post('/skills/tidy/disable');
  expect(await statuses()).toEqual({ tidy: 'removed' });
  expect(Object.keys(treeOf(dir))).toEqual(['.skillhive-lock.json']);
});

it("delivers nothing held, blocked, disabled, recalled or another project's", async () => {
  await addUnserved(org);
  await org.put('/skills/ours?project=web', skill('Ours.'));
  await sync('', 0, { SKILLHIVE_TOKEN: (await org.as({ role: 'agent', project: 'web' })).apiKey });
  expect(skillsIn(dir)).toEqual(['mended', 'ours', 'tidy', 'waiting']);
  for (const name of ['mended', 'waiting']) expect(read(`${name}/SKILL.md`)).toMatch(/\nGood\.\n$/);

  for (const path of ['held', 'off', 'mended?version=2', 'waiting?version=2', 'theirs?project=other']) {
    const { key, digest } = (await org.get(`/skills/${path}`)).body;
    expect([digest.length, (await org.get(`/folders/${key}/${digest}`)).status]).toEqual([64, 404]);
  }
});

it('takes one request when nothing is new, also with CRLF and leftovers in the copy', async () => {
  await sync();
  cli.write({
    'skills/tidy/SKILL.md': read().replaceAll('\n', '\r\n'),
    'skills/tidy/scripts/__pycache__/count.cpython-312.pyc': 'x',
    'skills/tidy/.DS_Store': 'x',
  });
  const before = treeOf(dir);
  for (const env of [{}, { SKILLHIVE_ORG: org.slug }]) {
    relay.requests = [];
    expect((await sync('', 0, env)).items).toMatchObject([{ status: 'unchanged' }]);
    expect(relay.requests).toEqual([expect.stringMatching(/^304 .*\/folders$/)]);
  }
  expect(treeOf(dir)).toEqual(before);
});

it('keeps a local edit until it is forced, and is loud once that version is replaced', async () => {
  await sync();
  edit();
  cli.write({ 'skills/tidy/notes.md': 'Mine.' });
  chmodSync(join(dir, 'tidy/scripts/count.sh'), 0o644);
  const [item] = (await sync('', 1)).items;
  expect(item.edits.map(({ change }) => change)).toEqual(['changed', 'added', 'mode']);
  expect(item.withdrawn).toBeUndefined();
  expect(await statuses('--force')).toEqual({ tidy: 'restored' });
  expect(read()).toContain('One.');

  edit();
  await org.put('/skills/tidy', skill('Two.'));
  await org.put('/skills/other', skill('Other.'));
  expect(await statuses('', 1)).toEqual({ other: 'added', tidy: 'edited' });
  expect(await cli.run('sync --dir skills')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /^warning: Your edit of tidy was made to v1, and v2 is served now[^A-Z]*To[^A-Z]*$/,
    ),
  });
  expect(read()).toContain('Mine.');
  expect(await statuses('--force')).toEqual({ other: 'unchanged', tidy: 'updated' });
});

it('takes the new version once the edit itself is served', async () => {
  await sync();
  edit();
  cli.write({ 'skills/tidy/__pycache__/a.pyc': '' });
  const owner = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  await cli.ok('skill install skills/tidy --force', owner);
  expect(await statuses()).toEqual({ tidy: 'updated' });
  expect(read()).toContain('Mine.');
});

it('brings back a deleted folder, and leaves alone those that it did not write', async () => {
  await org.put('/skills/constructor', skill('Served.'));
  cli.write({ 'skills/constructor/SKILL.md': 'Mine.', 'skills/private/SKILL.md': 'Mine.' });
  expect(await statuses('--force', 1)).toEqual({ constructor: 'conflict', tidy: 'added' });
  await org.delete('/skills/constructor');
  await sync('--force');
  rmSync(join(dir, 'tidy'), { recursive: true });
  expect(await statuses()).toEqual({ tidy: 'restored' });
  expect([read('constructor/SKILL.md'), read('private/SKILL.md')]).toEqual(['Mine.', 'Mine.']);
});

it('only looks with --check', async () => {
  expect(await statuses('--check', 1)).toEqual({ tidy: 'added' });
  expect(existsSync(dir)).toBe(false);
  await sync();
  expect((await sync('--check')).inSync).toBe(true);
  const before = treeOf(dir);
  await org.post('/skills/tidy/disable');
  expect(await statuses('--check', 1)).toEqual({ tidy: 'removed' });
  expect(treeOf(dir)).toEqual(before);
});

it("finds each agent's folder", async () => {
  const home = { HOME: join(cli.folder, 'home') };
  await cli.ok('sync --agent claude-code', home);
  await cli.ok('sync --agent codex --user', home);
  for (const path of ['.claude/skills', 'home/.agents/skills']) {
    expect(skillsIn(join(cli.folder, path))).toEqual(['tidy']);
  }
});

it.each(['', '--agent vim', '--dir a --agent codex', '--dir a --check --force', '--dir a --interval 5'])(
  'calls "sync %s" wrong usage',
  async (flags) => expect((await cli.json(`sync ${flags}`.trim(), { exit: 2 })).code).toBe('invalid_usage'),
);

it('watches through an outage', async () => {
  const child = cli.spawn('sync --dir skills --watch --interval 1');
  const closed = once(child, 'close');
  let errors = '';
  child.stderr.on('data', (chunk) => (errors += chunk));
  try {
    await eventually(() => expect(read()).toContain('One.'));
    relay.isDown = true;
    await eventually(() => expect(errors).toContain('does not answer'));
    await org.put('/skills/tidy', skill('Two.'));
    relay.isDown = false;
    await eventually(() => expect(read()).toContain('Two.'));
  } finally {
    child.kill('SIGINT');
  }
  expect(await closed).toEqual([0, null]);
});
