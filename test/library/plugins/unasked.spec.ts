import type { TestOrg } from '#test/http.js';
import { fullPlugin, hooksJson, json, quietPlugin } from '#test/plugins.js';
import { sharedServer } from '#test/server.js';
import { skill, skillText } from '#test/skills.js';
import { approveAll, upload, uploadApproved } from '../../channels/delivery/sample-plugins.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
});

const KEY = 'plugin:ops';
const HELD = { state: 'pending', heldFor: ['runs_unasked'] };
const ACTIVE = { state: 'active' };
const put = async (body: object, key = 'tidy') => (await org.put(`/skills/${key}`, body)).body;
const pluginsOf = async (query = '') =>
  (await org.items(`/skills${query}`)).find(({ key }) => key === 'tidy').plugins;
const hooked = (command: string, body = 'Tidy.') =>
  skillText(body, `description: Tidies.\nhooks: ${JSON.stringify(JSON.parse(hooksJson(command)).hooks)}`);

describe('a skill whose files a hook runs', () => {
  const quiet = { ...quietPlugin('ops'), 'skills/tidy/run.sh': 'echo 1\n' };
  const running = { ...quiet, 'hooks/hooks.json': hooksJson('sh ${CLAUDE_PLUGIN_ROOT}/skills/tidy/run.sh') };
  const stranger = (content: string) => skill('Other.', undefined, { path: 'run.sh', content });

  it('is held while a rollback or a recall could bring that hook back', async () => {
    await uploadApproved(org, running);
    await upload(org, quiet);
    expect((await upload(org, { ...quiet, 'skills/tidy/run.sh': 'echo 2\n' })).items).toMatchObject([HELD]);
  });

  it('is left out of the plugin when a recall falls back on a version from before the hook', async () => {
    await upload(org, quiet);
    await uploadApproved(org, { ...running, 'skills/tidy/run.sh': 'echo 2\n' });
    await upload(org, { ...running, 'skills/tidy/run.sh': 'echo 2\n', 'README.md': 'One.\n' });
    expect(await pluginsOf()).toEqual([KEY]);
    await org.post('/skills/tidy/recall', { version: 2, reason: 'Harmful.' });
    await upload(org, { ...running, 'README.md': 'Two.\n' });
    expect(await pluginsOf()).toBeUndefined();
    await uploadApproved(org, { ...running, 'skills/tidy/run.sh': 'echo 3\n' });
    expect(await pluginsOf()).toEqual([KEY]);
  });

  it('is held from another source too, as its source can change with no new version', async () => {
    await uploadApproved(org, running);
    expect(await put({ ...stranger('echo 2\n'), source: 'local:/else', force: true })).toMatchObject(HELD);
  });

  it('is held with bytes that were once served as a stranger’s', async () => {
    await put(stranger('echo 2\n'));
    await uploadApproved(org, running, 'force=true');
    expect(await put(stranger('echo 2\n'))).toMatchObject(HELD);
  });

  it('brings no unreviewed version into the plugin with a held one', async () => {
    await uploadApproved(org, running);
    await org.delete('/skills/tidy');
    await put(stranger('echo 2\n'));
    expect(await put({ ...stranger('echo 3\n'), plugins: [KEY] })).toMatchObject(HELD);
    expect(await pluginsOf()).toBeUndefined();
    await approveAll(org);
    expect(await pluginsOf()).toEqual([KEY]);
  });
});

describe('hooks in a skill’s frontmatter', () => {
  it('hold a plugin’s skill when they or their files change, and no loose one', async () => {
    const tree = (command: string, script: string, body?: string) => ({
      ...quietPlugin('ops'),
      'skills/tidy/SKILL.md': hooked(command, body),
      'skills/tidy/run.sh': script,
    });
    await uploadApproved(org, quietPlugin('ops'));
    for (const [files, outcome] of [
      [tree('sh ./run.sh', 'echo 1'), HELD],
      [tree('sh ./run.sh', 'echo 1', 'Tidy well.'), ACTIVE],
      [tree('sh ./run.sh', 'echo 2'), HELD],
      [tree('sh ./run.sh now', 'echo 2'), HELD],
    ] as const) {
      expect((await upload(org, files)).items).toMatchObject([outcome]);
      await approveAll(org);
    }
    expect(await put({ files: [{ path: 'SKILL.md', content: hooked('date') }] }, 'loose')).toMatchObject(
      ACTIVE,
    );
  });

  it('hold the plugin when a file of its own that they run changes', async () => {
    const tree = { ...quietPlugin('ops'), 'skills/tidy/SKILL.md': hooked('sh ${CLAUDE_PLUGIN_ROOT}/go.sh') };
    await uploadApproved(org, { ...tree, 'go.sh': 'echo 1\n' });
    expect((await upload(org, { ...tree, 'go.sh': 'echo 2\n' })).plugins).toMatchObject([HELD]);
  });

  it('keep an override out of the plugin', async () => {
    await org.patch('/settings', { policy: { gateUpdates: false } });
    await uploadApproved(org, quietPlugin('ops'));
    await org.put('/skills/tidy?project=web', skill('Ours.'));
    expect(await pluginsOf('?project=web')).toEqual([KEY]);
    await org.put('/skills/tidy?project=web', { files: [{ path: 'SKILL.md', content: hooked('date') }] });
    expect(await pluginsOf('?project=web')).toBeUndefined();
  });
});

it('holds a skill that a client would load as a plugin with a server', async () => {
  const manifest = { path: '.claude-plugin/plugin.json', content: json({ name: 'tidy' }) };
  const servers = { path: '.mcp.json', content: json({ docs: { command: 'docs-server' } }) };
  expect(await put(skill('One.', undefined, servers))).toMatchObject(ACTIVE);
  expect(await put(skill('One.', undefined, manifest))).toMatchObject(ACTIVE);
  expect(await put(skill('One.', undefined, manifest, servers))).toMatchObject(HELD);
  await approveAll(org);
  expect((await org.get('/skills/tidy')).body.capabilities.mcpServers).toEqual([
    expect.stringMatching(/^docs: docs-server /),
  ]);
  expect(await put(skill('Two.', undefined, manifest, servers))).toMatchObject(ACTIVE);
  expect(await put(skill('Two.', undefined, { ...manifest, content: '{' }))).toMatchObject(HELD);
});

it('answers a plugin’s key on every route, and lets no agent change it or see its held version', async () => {
  await uploadApproved(org, fullPlugin('ops'));
  const { plugins } = await upload(org, { ...fullPlugin('ops'), 'scripts/note.sh': 'echo unapproved\n' });
  const [{ digest }] = plugins;
  const { paths } = (await server.operator.get('/openapi.json')).body;
  const prefix = '/v1/orgs/{org}';
  const routes = Object.keys(paths)
    .filter((path) => path.startsWith(prefix) && path.includes('{key}'))
    .flatMap((path) =>
      Object.keys(paths[path]).map((method) => [method.toUpperCase(), path.slice(prefix.length)]),
    )
    .sort(([left], [right]) => Number(left === 'DELETE') - Number(right === 'DELETE'));
  expect(routes.length).toBeGreaterThan(20);
  const values = { key: KEY, digest, path: 'scripts/note.sh' };
  const bodies = [{}, { digest }, { version: 1 }, { version: 2, reason: 'Wrong.' }, skill()];
  const sweep = async (who: TestOrg) => {
    const answers: string[] = [];
    for (const [method, route] of routes) {
      const path = route.replace(/\{(\w+|\*)\}/g, (_all, name) => values[name] ?? values.path);
      for (const body of ['GET', 'DELETE'].includes(method) ? [undefined] : bodies) {
        const { status, text } = await who.send(method, path, body);
        expect([method, route, status < 500]).toEqual([method, route, true]);
        answers.push(text);
      }
    }
    return answers.join();
  };

  const before = await org.items('/plugins?state=all');
  expect(await sweep(await org.as({ role: 'agent', agentId: 'builder' }))).not.toContain('unapproved');
  expect(await org.items('/plugins?state=all')).toEqual(before);
  await sweep(org);
  await org.drain();
});
