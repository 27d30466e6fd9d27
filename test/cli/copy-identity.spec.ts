import { chmodSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { skill } from '#test/skills.js';
import { identifyCopy } from '../../apps/cli/src/device/copy-identity.js';
import { cli, dir, edit, org, read, statuses, sync } from './sync-setup.js';

const tidy = () => join(dir, 'tidy');
const served = async () => ({ key: 'tidy', digest: (await org.get('/skills/tidy')).body.digest });
const write = (path: string, content: string) => cli.write({ [`skills/tidy/${path}`]: content });

it.each([
  ['left alone', () => undefined, false],
  ['saved with a BOM and CRLF', () => write('SKILL.md', `\uFEFF${read().replaceAll('\n', '\r\n')}`), false],
  ['run', () => write('scripts/__pycache__/a.pyc', ''), false],
  [
    'checked out with a lock file in CRLF',
    () =>
      cli.write({
        'skills/.skillhive-lock.json': `\uFEFF${read('.skillhive-lock.json').replaceAll('\n', '\r\n')}`,
      }),
    false,
  ],
  ['changed', edit, true],
  ['added to', () => write('notes.md', ''), true],
  ['given another mode', () => chmodSync(join(tidy(), 'scripts/count.sh'), 0o644), true],
])('agrees with sync about a copy that was %s', async (_, change, isEdited) => {
  await sync();
  change();
  expect(identifyCopy(tidy())).toEqual({ ...(await served()), ...(isEdited && { edited: true }) });
  expect(await statuses('--check', Number(isEdited))).toEqual({ tidy: isEdited ? 'edited' : 'unchanged' });
});

it('takes data, and text that is not UTF-8, for unedited', async () => {
  const file = (path: string, bytes: Buffer) => ({
    path,
    content: bytes.toString('base64'),
    encoding: 'base64',
  });
  const files = [
    file('wide.txt', Buffer.from('\uFEFFSort by date.\r\n', 'utf16le')),
    file('logo.png', Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\r', 'latin1')),
  ];
  expect((await org.put('/skills/tidy', skill('Two.', undefined, ...files))).status).toBe(200);
  await sync();
  expect(identifyCopy(tidy())).toEqual(await served());
});

it('names the version that a running sync has put in place, before the lock file does', async () => {
  await sync();
  const before = read('.skillhive-lock.json');
  await org.put('/skills/tidy', skill('Two.'));
  await sync();
  writeFileSync(
    join(dir, '.skillhive/tidy.json'),
    JSON.stringify(JSON.parse(read('.skillhive-lock.json')).skills[0]),
  );
  writeFileSync(join(dir, '.skillhive-lock.json'), before);
  expect(identifyCopy(tidy())).toEqual(await served());
});

it('gives any other copy its own digest, also through a link, unless it is too large', async () => {
  await cli.ok('skill export --dir exported');
  renameSync(join(cli.folder, 'exported'), dir);
  symlinkSync(tidy(), join(dir, 'linked'));
  cli.write({ 'skills/.skillhive-lock.json': '{"skills": [null, {"name": "tidy"}]}' });
  const { digest } = await served();
  expect([identifyCopy(tidy()), identifyCopy(join(dir, 'linked'))]).toEqual([{ digest }, { digest }]);
  write('large.txt', 'x'.repeat(3 << 20));
  expect(identifyCopy(tidy())?.digest).toBeUndefined();
  expect([identifyCopy(dir), identifyCopy(join(dir, 'absent'))]).toEqual([undefined, undefined]);
});
