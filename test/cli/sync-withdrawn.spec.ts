import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { skill } from '#test/skills.js';
import { treeOf } from './folders.js';
import { cli, dir, edit, org, read, relay, statuses, sync } from './sync-setup.js';

const recall = (version: number) => org.post('/skills/tidy/recall', { version, reason: 'Unsafe.' });
const holdsEdit = () => Object.values(treeOf(dir)).some((text) => text.includes('Mine'));

async function editedCopy() {
  await sync();
  edit();
  cli.write({ 'skills/tidy/.git/HEAD': 'Mine.', 'skills/tidy/.venv/lib': 'Mine.' });
  return treeOf(join(dir, 'tidy'));
}

it.each([
  ['recalled', () => recall(1), 'removed'],
  ['disabled', () => org.post('/skills/tidy/disable'), 'removed'],
  ['archived', () => org.post('/skills/tidy/archive'), 'removed'],
  ['removed', () => org.delete('/skills/tidy'), 'removed'],
  [
    'replaced and then recalled',
    () => org.put('/skills/tidy', skill('Two.')).then(() => recall(1)),
    'updated',
  ],
  [
    'removed and made anew',
    () => org.delete('/skills/tidy').then(() => org.put('/skills/tidy', skill('Two.'))),
    'updated',
  ],
])('moves an edited copy aside, whole, once its version is %s', async (_, withdraw, status) => {
  const copy = await editedCopy();
  await withdraw();
  expect((await sync('--check', 1)).items).toMatchObject([{ status, withdrawn: true }]);
  expect(holdsEdit()).toBe(true);

  const { items, inSync } = await sync();
  expect([inSync, items[0].status, items[0].withdrawn]).toEqual([true, status, undefined]);
  expect(holdsEdit()).toBe(false);
  expect(items[0].movedTo).toContain(join(cli.dataDir, 'withdrawn', 'tidy-v1-'));
  expect(treeOf(items[0].movedTo)).toEqual(copy);
  expect((await sync('--check')).inSync).toBe(true);
});

it('puts the older version in its place after a recall, and says where the edit is', async () => {
  await org.put('/skills/tidy', skill('One, with harm.'));
  await editedCopy();
  await recall(2);
  const { code, stdout, stderr } = await cli.run('sync --dir skills');
  expect([code, read()]).toEqual([0, expect.stringContaining('One.')]);
  expect(stdout).toMatch(/updated +tidy +v2 → v1 \(set aside: /);
  expect(stderr).toContain(`moved, whole, to ${join(cli.dataDir, 'withdrawn')}`);
});

it('moves an edit aside that its author uploaded, once that is recalled', async () => {
  await sync();
  edit();
  expect((await sync('', 1)).items).toMatchObject([{ status: 'edited' }]);
  await cli.ok('skill install skills/tidy --force', { SKILLHIVE_URL: org.url, SKILLHIVE_TOKEN: org.apiKey });
  await recall(2);
  expect((await sync('--check', 1)).items).toMatchObject([{ status: 'updated', withdrawn: true }]);
  const { code, stderr } = await cli.run('sync --dir skills');
  expect([code, holdsEdit(), read()]).toEqual([0, false, expect.stringContaining('One.')]);
  expect(stderr).toContain(
    'this copy of tidy is no longer served (v1 is served instead). Your copy was moved',
  );
  expect((await sync('--check')).inSync).toBe(true);
});

it('takes a recalled copy from agents even if its replacement cannot be had', async () => {
  await org.put('/skills/tidy', skill('Harm.'));
  await sync();
  await recall(2);
  relay.rewriteArchive = () => Buffer.from('No archive.');
  expect((await sync('', 1)).items).toMatchObject([
    { status: 'failed', localVersion: 2, movedTo: expect.any(String) },
  ]);
  expect(existsSync(join(dir, 'tidy'))).toBe(false);
  relay.rewriteArchive = undefined;
  expect(await statuses()).toEqual({ tidy: 'added' });
});

it('keeps the copy hidden while the data folder cannot take it, and carries it out later', async () => {
  const copy = await editedCopy();
  await recall(1);
  cli.write({ 'data/withdrawn': 'A file in the way.' });
  const [{ movedTo }] = (await sync()).items;
  expect([movedTo.startsWith(join(dir, '.skillhive')), treeOf(movedTo)]).toEqual([true, copy]);

  const home = join(cli.dataDir, 'withdrawn');
  renameSync(home, `${home}.txt`);
  await sync();
  expect([holdsEdit(), treeOf(join(home, readdirSync(home)[0]))]).toEqual([false, copy]);
});

it('keeps an edited copy that has only left the selection, until it is recalled', async () => {
  await org.put('/projects/web', { include: ['tidy'] });
  await sync('--project web');
  edit();
  await org.put('/projects/web', { include: [] });
  const { stdout, stderr } = await cli.run('sync --dir skills --project web');
  expect([stdout, stderr]).toEqual([expect.stringMatching(/edited +tidy .*no longer selected/), '']);
  expect(holdsEdit()).toBe(true);

  await recall(1);
  expect((await sync('--project web')).items[0].movedTo).toContain('tidy-v1-');
  expect(holdsEdit()).toBe(false);
});
