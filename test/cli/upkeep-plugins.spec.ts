import { cpSync, existsSync, rmSync } from 'node:fs';
import { PLUGIN_INVENTORY } from '#libs/formats/skill-copy';
import { skill } from '#test/skills.js';
import { identifyCopy } from '../../apps/cli/src/device/copy-identity.js';
import { manifest, page, SAMPLE_TREE, uploadApproved } from '../channels/delivery/sample-plugins.js';
import { skillFile } from './cli.js';
import { treeOf } from './folders.js';
import {
  at,
  CHECKOUTS,
  cli,
  device,
  exposure,
  held,
  installPlugins,
  listed,
  org,
  read,
  recall,
  relay,
  sync,
} from './upkeep-setup.js';

const CLAUDE = '.claude/plugins/cache/hive';
const CODEX = '.codex/plugins/cache/hive';

const digestOf = async (key: string) => (await org.get(`/skills/${key}`)).body.digest;
const filesWith = (text: string) =>
  Object.entries(treeOf(cli.folder)).flatMap(([path, content]) => (content.includes(text) ? path : []));

it('tells the version of a cached skill whose SKILL.md was rewritten, and an edit of it', async () => {
  await uploadApproved(
    org,
    { ...SAMPLE_TREE, 'skills/tidy/SKILL.md': `\uFEFF${skillFile('Rewritten.')}`.replaceAll('\n', '\r\n') },
    'force=true',
  );
  await installPlugins('.claude', 'v1', org.slug, 'mail');
  const [tidy, access] = [`${CLAUDE}/${org.slug}/v1/skills/tidy`, `${CLAUDE}/mail/v1/skills/access`];
  cli.write({ [`${tidy}/__pycache__/a.pyc`]: '' });
  expect(identifyCopy(at(tidy))).toEqual({ key: 'tidy', digest: await digestOf('tidy') });
  expect(identifyCopy(at(access))).toEqual({ key: 'mail-access', digest: await digestOf('mail-access') });
  cli.write({ [`${access}/notes.md`]: 'Mine.' });
  expect(identifyCopy(at(access))).toMatchObject({ key: 'mail-access', edited: true });
});

it.each([PLUGIN_INVENTORY, '.claude-plugin/SkillHive.json', 'skills/a/.claude-plugin/skillhive.json'])(
  'takes no inventory from the author, at %s',
  async (path) => {
    const item = { key: 'tidy', digest: await digestOf('tidy') };
    const forged = JSON.stringify({ org: org.slug, name: 'evil', skills: { '.': item, 'skills/a': item } });
    await uploadApproved(org, {
      'evil/.claude-plugin/plugin.json': manifest('evil'),
      'evil/skills/a/SKILL.md': page('a', 'Evil.'),
      [`evil/${path}`]: forged,
    });
    await installPlugins('.claude', 'v1', 'evil');
    expect(listed(`${CLAUDE}/evil/v1/.claude-plugin`)).toEqual(['plugin.json', 'skillhive.json']);
    expect(identifyCopy(at(CLAUDE, 'evil/v1/skills/a'))).toEqual({ key: 'a', digest: await digestOf('a') });
  },
);

it('clears a recalled skill from old and new caches and from the checkout, and nothing else', async () => {
  await org.put('/skills/other', skill('Other.'));
  await org.put('/skills/tidy', skill('Harm.'));
  await installPlugins('.claude', 'old', org.slug);
  cpSync(at('.claude', CHECKOUTS['.claude']), at('.claude/plugins/.trash/1/hive.bak'), { recursive: true });
  await installPlugins('.claude', 'new', org.slug);
  await installPlugins('.codex', 'local', org.slug);
  cli.write({ [`${CLAUDE}/${org.slug}/new/skills/tidy/notes.md`]: 'Mine.' });
  await recall('tidy', 2);

  const { removed } = await sync();
  const [movedTo, ...others] = removed.flatMap((copy) => copy.movedTo ?? []);
  expect([treeOf(movedTo)['notes.md'], others]).toEqual(['Mine.', []]);
  expect(filesWith('Harm.').map((path) => at(path))).toEqual([`${movedTo}/SKILL.md`]);
  expect(listed(`${CODEX}/${org.slug}/local/skills`)).toEqual(['other']);
  expect(await exposure('tidy', 2)).toMatchObject({
    outstanding: 0,
    holders: [{ removedAt: expect.any(String) }],
  });
});

it('clears a recalled plugin whole', async () => {
  await uploadApproved(org, SAMPLE_TREE, 'force=true');
  await installPlugins('.claude', 'v1', 'chat', 'mail');
  cli.write({ [`${CLAUDE}/chat/v1/.in_use/123`]: '' });
  await sync();
  await recall('plugin:chat', 1);
  expect((await exposure('plugin:chat', 1)).outstanding).toBe(1);
  await sync();
  expect([filesWith('First edition'), listed(`${CLAUDE}/mail`)]).toEqual([[], ['v1']]);
  expect((await exposure('plugin:chat', 1)).outstanding).toBe(0);
});

it('tells a cache without an inventory by its content', async () => {
  await org.put('/skills/tidy', { files: [{ path: 'SKILL.md', content: page('tidy', 'Harm.') }] });
  await installPlugins('.claude', 'v1', org.slug);
  rmSync(at(CLAUDE, org.slug, 'v1', PLUGIN_INVENTORY));
  await recall('tidy', 2);
  await sync();
  expect(filesWith('Harm.')).toEqual([]);
});

it('follows no path of an inventory out of its plugin', async () => {
  await installPlugins('.claude', 'v1', org.slug);
  const inventory = `${CLAUDE}/${org.slug}/v1/${PLUGIN_INVENTORY}`;
  cli.write({ [inventory]: read(inventory).replace('skills/tidy', '../../../../../../work'), 'work/a': '' });
  await recall('tidy', 1);
  await sync();
  expect(listed('work')).toEqual(['a']);
});

it('clears from Codex a plugin that has left the library', async () => {
  await uploadApproved(org, SAMPLE_TREE, 'force=true');
  await installPlugins('.codex', 'v1', org.slug, 'chat', 'mail');
  await org.delete('/skills/plugin:chat');
  await installPlugins('.codex', 'v1');
  cli.write({ [`${CODEX}/chat/v1/.codex-plugin/plugin.json`]: '{}' });
  expect((await sync()).removed).toEqual([{ name: 'chat', path: at(CODEX, 'chat/v1') }]);
  expect([org.slug, 'chat', 'mail'].map((name) => listed(`${CODEX}/${name}`))).toEqual([['v1'], [], ['v1']]);
});

it("gives up this server's plugins when access ends, but for their edits", async () => {
  await uploadApproved(org, SAMPLE_TREE, 'force=true');
  await installPlugins('.claude', 'v1', org.slug, 'chat');
  cli.write({
    [`${CLAUDE}/chat/v1/shared/rules.md`]: 'Mine.',
    '.claude/plugins/cache/shop/a/1/skills/a/SKILL.md': 'Bought.',
  });
  await sync();
  await org.delete(`/devices/${device.deviceId}`);
  await sync(1);
  expect([filesWith('Sort by date.'), filesWith('Write plainly.')]).toEqual([[], []]);
  expect([existsSync(at('.claude', CHECKOUTS['.claude'])), filesWith('Bought.').length]).toEqual([false, 1]);
  expect(filesWith('Mine.')).toEqual([expect.stringContaining('data/withdrawn/')]);
  expect((await held()).holds).toBe(0);
});

it('keeps the plugins of an org of the same name on another server', async () => {
  await installPlugins('.codex', 'v1', org.slug);
  const config = `.codex/${CHECKOUTS['.codex']}/.git/config`;
  cli.write({ [config]: read(config).replace(relay.url, 'https://other.example') });
  await org.delete(`/devices/${device.deviceId}`);
  await sync(1);
  expect(listed(`${CODEX}/${org.slug}/v1/skills`)).toEqual(['tidy']);
});

it.each<[string, string, (inventory: string) => void]>([
  ['without an inventory', 'skills/tidy/notes.md', (inventory) => rmSync(at(inventory))],
  [
    'without checksums',
    'skills/tidy/notes.md',
    (inventory) => cli.write({ [inventory]: read(inventory).replaceAll('checksum', 'other') }),
  ],
  ['with a skill of the person', 'skills/mine/SKILL.md', () => undefined],
  ['with a command of the person', 'commands/mine.md', () => undefined],
])('moves a plugin %s aside when access ends', async (_, path, change) => {
  await installPlugins('.claude', 'v1', org.slug);
  change(`${CLAUDE}/${org.slug}/v1/${PLUGIN_INVENTORY}`);
  cli.write({ [`${CLAUDE}/${org.slug}/v1/${path}`]: 'Mine.' });
  await org.delete(`/devices/${device.deviceId}`);
  await sync(1);
  expect(filesWith('Mine.')).toEqual([expect.stringContaining('data/withdrawn/')]);
});

it('moves a recalled skill aside if it has no checksum', async () => {
  await installPlugins('.claude', 'v1', org.slug);
  const inventory = `${CLAUDE}/${org.slug}/v1/${PLUGIN_INVENTORY}`;
  cli.write({
    [inventory]: read(inventory).replaceAll('checksum', 'other'),
    [`${CLAUDE}/${org.slug}/v1/skills/tidy/notes.md`]: 'Mine.',
  });
  await recall('tidy', 1);
  await sync();
  expect(filesWith('Mine.')).toEqual([expect.stringContaining('data/withdrawn/')]);
});

it("deletes the org's own plugin if nobody has changed it", async () => {
  await installPlugins('.claude', 'v1', org.slug);
  await org.delete(`/devices/${device.deviceId}`);
  expect((await sync(1)).removed.filter(({ movedTo }) => movedTo)).toEqual([]);
  expect(listed(`${CLAUDE}/${org.slug}`)).toEqual([]);
});
