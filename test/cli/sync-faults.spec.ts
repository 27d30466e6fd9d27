import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { tarEntries } from '#libs/formats/skill-format';
import { skill } from '#test/skills.js';
import { isDownload, skillsIn, treeOf, withoutBuiltins } from './folders.js';
import { cli, dir, edit, server, org, read, relay, statuses, sync } from './sync-setup.js';

const LOCK = '.skillhive-lock.json';

it('lets syncs that start together take turns', async () => {
  for (let index = 0; index < 12; index++) await org.put(`/skills/step-${index}`, skill(`Step ${index}.`));
  const reports = await Promise.all([sync(), sync(), sync()]);
  expect(reports.flatMap(({ items }) => items).filter(({ status }) => status === 'added')).toHaveLength(13);
  expect((await sync('--check')).items).toHaveLength(13);
  expect(readdirSync(join(dir, '.skillhive'))).toEqual([]);
});

it('leaves the folder as it is when the server is down or refuses the key', async () => {
  await sync();
  const before = treeOf(dir);
  const detail = expect.stringContaining(`${dir} stays as it is`);
  expect(await sync('--force', 1, { SKILLHIVE_TOKEN: 'wrong' })).toMatchObject({
    code: 'unauthorized',
    detail,
  });
  await org.put('/skills/tidy', skill('Two.'));
  relay.before = (path) => (relay.isDown ||= isDownload(path));
  expect(await sync('', 1)).toMatchObject({ code: 'unreachable', detail });
  expect(read()).toBe(before['tidy/SKILL.md']);
  Object.assign(relay, { before: undefined, isDown: false });
  expect(await statuses()).toEqual({ tidy: 'updated' });
});

it('follows a recall, and keeps an edit, that come between the index and the download', async () => {
  await org.put('/skills/late', skill('Good.'));
  await org.put('/skills/late', skill('Bad.'));
  relay.before = (path) =>
    isDownload(path) && org.post('/skills/late/recall', { version: 2, reason: 'Unsafe.' });
  expect(await statuses()).toEqual({ late: 'added', tidy: 'added' });
  expect(read('late/SKILL.md')).toContain('Good.');

  await org.put('/skills/tidy', skill('Two.'));
  relay.before = (path) => isDownload(path) && edit();
  expect(await statuses('', 1)).toEqual({ late: 'unchanged', tidy: 'edited' });
  expect(read()).toContain('Mine.');
});

it('goes on with what is missing when a download breaks off', async () => {
  for (let index = 0; index < 6; index++) await org.put(`/skills/step-${index}`, skill(`Step ${index}.`));
  relay.rewriteArchive = (archive) => archive.subarray(0, 500);
  expect(Object.values(await statuses())).toEqual(Array(7).fill('added'));
  const asked = relay.bodies.map((body) => JSON.parse(body).items.length);
  expect(asked.length).toBeGreaterThan(1);
  expect(asked).toEqual([...new Set(asked)].sort().reverse());
  expect((await sync('--check')).inSync).toBe(true);
});

it('keeps the old copy when the new one never arrives whole, or arrives changed', async () => {
  await sync();
  const before = treeOf(join(dir, 'tidy'));
  await org.put('/skills/tidy', skill('Two.', undefined, { path: 'notes.md', content: 'Notes.' }));
  relay.rewriteArchive = (archive) => archive.subarray(0, 130);
  expect((await sync('', 1)).code).toBe('unreachable');
  relay.rewriteArchive = (archive) => gzipSync(gunzipSync(archive).toString().replace('Notes.', 'Other.'));
  expect((await sync('', 1)).items).toMatchObject([{ reason: expect.stringContaining('another digest') }]);
  relay.rewriteArchive = () => Buffer.from('<html>Sign in to the network.</html>');
  expect((await sync('', 1)).items).toMatchObject([
    { status: 'failed', reason: expect.stringMatching(/A proxy .* NO_PROXY/) },
  ]);
  expect(treeOf(join(dir, 'tidy'))).toEqual(before);
  expect(readdirSync(join(dir, '.skillhive'))).toEqual([]);
});

it('takes an archive without its end for a broken one, and not for the last word on what is served', async () => {
  await org.put('/skills/other', skill('Other.'));
  relay.rewriteArchive = (archive) => gzipSync(gunzipSync(archive).subarray(0, 1024));
  expect(await sync('', 1)).toMatchObject({ code: 'unreachable', detail: expect.stringContaining('proxy') });
  expect(skillsIn(dir)).toEqual([]);
});

it('takes a recalled copy away even if every download breaks off', async () => {
  await org.put('/skills/tidy', skill('Bad.'));
  await sync();
  await org.post('/skills/tidy/recall', { version: 2, reason: 'Unsafe.' });
  relay.rewriteArchive = (archive) => archive.subarray(0, 130);
  expect((await sync('', 1)).code).toBe('unreachable');
  expect(skillsIn(dir)).toEqual([]);
  relay.rewriteArchive = undefined;
  expect(await statuses()).toEqual({ tidy: 'added' });
});

it('says that a server without archives is too old', async () => {
  const { text } = await org.post('/folders/no-such-route', {});
  relay.before = (path) => (relay.answer = isDownload(path) ? { status: 404, body: text } : undefined);
  expect((await sync('', 1)).items).toMatchObject([
    { reason: expect.stringContaining('Upgrade the server') },
  ]);
});

it('needs three requests for a first sync of many skills', async () => {
  for (let index = 0; index < 20; index++) await org.put(`/skills/step-${index}`, skill(`Step ${index}.`));
  expect((await sync()).items).toHaveLength(21);
  expect(relay.requests.map((line) => line.split('/').at(-1))).toEqual(['whoami', 'folders', 'archive']);
});

it('follows another server, org or scope only with --switch', async () => {
  await sync();
  const before = treeOf(dir);
  const stranger = { SKILLHIVE_TOKEN: (await withoutBuiltins(await server.createOrg())).apiKey };
  const bound = { SKILLHIVE_TOKEN: (await org.as({ role: 'agent', project: 'web' })).apiKey };
  for (const env of [stranger, bound, { SKILLHIVE_URL: server.url }]) {
    expect((await sync('--force', 1, env)).code).toBe('other_origin');
  }
  expect((await sync('--project web', 1)).code).toBe('other_origin');
  expect(treeOf(dir)).toEqual(before);
  expect((await sync('--switch', 0, stranger)).items).toMatchObject([{ name: 'tidy', status: 'removed' }]);
});

describe('nothing outside the folder is touched', () => {
  const outside = () => join(cli.folder, 'outside');
  beforeEach(() => cli.write({ 'outside/SKILL.md': 'Precious.' }));
  const expectIntact = () => expect(treeOf(outside())).toEqual({ 'SKILL.md': 'Precious.' });

  it('by names and paths from the server', async () => {
    relay.rewrite = (body) => ({
      ...body,
      items: body.items?.map((item) => ({ ...item, name: '../outside' })),
    });
    expect((await sync('--force', 1)).code).toBe('unexpected_answer');
    relay.rewrite = undefined;
    for (const path of ['../../../outside/new.md', join(outside(), 'new.md')]) {
      const entry = await tarEntries([{ path: `tidy/${path}`, bytes: Buffer.from('x'), executable: false }]);
      relay.rewriteArchive = (archive) => Buffer.concat([gzipSync(entry), archive]);
      expect(await statuses('--force', 1)).toEqual({ tidy: 'failed' });
    }
    expect(skillsIn(dir)).toEqual([]);
    expectIntact();
  });

  it('by a tampered lock file', async () => {
    await sync();
    const lock = read(LOCK);
    for (const text of [lock.replace('"name": "tidy"', '"name": "../outside"'), '<<<<<<< HEAD', '[]']) {
      cli.write({ [`skills/${LOCK}`]: text });
      expect((await sync('--force', 1)).code).toBe('invalid_lock');
    }
    cli.write({ [`skills/${LOCK}`]: lock.replace('scripts/count.sh', '../../outside/SKILL.md') });
    expect(await statuses('--force')).toEqual({ tidy: 'restored' });
    expectIntact();
  });

  it('by links', async () => {
    await sync();
    const link = (path: string) => {
      rmSync(join(dir, path), { recursive: true });
      symlinkSync(outside(), join(dir, path));
    };
    for (const path of ['tidy', 'tidy/scripts']) {
      link(path);
      expect(await statuses('', 1)).toEqual({ tidy: 'edited' });
      expect(await statuses('--force')).toEqual({ tidy: 'restored' });
    }
    link(LOCK);
    expect((await sync('--force', 1)).code).toBe('invalid_lock');
    link('.skillhive');
    expect((await sync('--force', 1)).code).toBe('not_a_folder');
    expectIntact();
  });
});
