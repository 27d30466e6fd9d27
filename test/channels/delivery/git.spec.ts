import { randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { jest } from '@jest/globals';
import { ServedSkills } from '#libs/library/skills';
import { sharedServer, startOwnServer } from '#test/server.js';
import { Http, type TestOrg } from '#test/http.js';
import { BUILTIN_KEYS, skill } from '#test/skills.js';
import { describeOnServers } from '#test/storage.js';
import { addUnservedSkills, GitClient } from './git-client.js';

const REFS = '/hive.git/info/refs?service=git-upload-pack';
const client = new GitClient();
const server = await sharedServer();
let org: TestOrg;
let agent: TestOrg;
afterAll(() => client.remove());
beforeEach(async () => {
  org = await server.createOrg();
  agent = await org.as({ role: 'agent', agentId: 'builder' });
});
afterEach(() => void jest.restoreAllMocks());

const clone = (...options: string[]) => client.clone(agent.base, agent.apiKey, ...options);
const commitOf = async (who: Http) => /([0-9a-f]{40}) HEAD/.exec((await who.get(REFS)).text)[1];
const withBuiltins = (...names: string[]) => [...BUILTIN_KEYS, ...names].sort();

async function publish(key: string, body: object) {
  const answer = await org.put(`/skills/${key}`, body);
  expect(answer.body).toHaveProperty('digest');
  if (answer.status === 202) await org.post(`/skills/${key}/approve`, { digest: answer.body.digest });
}

describe('a clone', () => {
  it('is one sound commit of a marketplace, with the approved bytes and modes', async () => {
    const noise = randomBytes(300_000);
    const script = { path: 'scripts/count.sh', content: '#!/bin/sh\nwc -l\n', executable: true };
    const texts = ['a/b.md', 'a.md', 'a-b.md', 'a0.md', '語.md', '\uff21.txt', '😀.txt'].map((path) => ({
      path,
      content: 'Same.\n',
    }));
    const binary = { path: 'noise.bin', content: noise.toString('base64'), encoding: 'base64' };
    await publish(
      'tidy',
      skill('Sort.', 'description: Good for: logs', script, binary, { path: 'empty', content: '' }, ...texts),
    );
    await publish('tidy-twin', skill('Sort.', undefined, script));

    const { git, folder, skills, names, read } = await clone();
    await git('fsck', '--strict', '--full');
    expect(await git('log', '--format=%H %P')).toBe(await commitOf(agent));
    expect(names()).toEqual(withBuiltins('tidy', 'tidy-twin'));
    expect(read('tidy/SKILL.md')).toBe('---\nname: tidy\ndescription: "Good for: logs"\n---\nSort.\n');
    expect(readFileSync(join(skills, 'tidy/noise.bin')).equals(noise)).toBe(true);
    const executable = (path: string) => (statSync(join(skills, 'tidy', path)).mode & 0o100) > 0;
    expect([executable('scripts/count.sh'), executable('a.md')]).toEqual([true, false]);
    const json = (path: string) => JSON.parse(readFileSync(join(folder, path), 'utf8'));
    expect(json(`plugins/${org.slug}/.claude-plugin/plugin.json`)).toEqual({ name: org.slug });
    expect(json('.claude-plugin/marketplace.json')).toEqual({
      name: 'hive',
      owner: { name: org.slug },
      forceRemoveDeletedPlugins: true,
      plugins: [{ name: org.slug, source: `./plugins/${org.slug}` }],
    });
  });

  it.each([[[]], [['--depth=1']]])('made with %j follows an update and a withdrawal', async (options) => {
    await publish('tidy', skill('One.'));
    const copy = await clone(...options);
    await publish('tidy', skill('Two.'));
    await copy.update(...options);
    expect(copy.read('tidy/SKILL.md')).toContain('Two.');
    await org.post('/skills/tidy/disable');
    await copy.update(...options);
    expect(copy.names()).toEqual(BUILTIN_KEYS);
    await copy.git('fsck', '--strict');
  });

  it('can fetch though it has many commits of its own', async () => {
    const copy = await clone();
    for (let n = 0; n < 60; n++) await copy.git('commit', '--allow-empty', '-m', `Local ${n}`);
    await publish('tidy', skill());
    await copy.update();
    expect(copy.names()).toContain('tidy');
  });

  it('works when nothing is served', async () => {
    for (const key of BUILTIN_KEYS) await org.post(`/skills/${key}/disable`);
    const { git, names } = await clone('--depth=1');
    await git('fsck', '--strict');
    expect(names()).toEqual([]);
  });

  it('survives names that git would obey or refuse, and says what became of them', async () => {
    const files = {
      '.gitattributes': '* text eol=crlf working-tree-encoding=UTF-16\n',
      '_.gitattributes': 'Taken.\n',
      '.gitmodules': '[submodule "../x"]\npath = x\nurl = -x\n',
      'docs/GITMOD~1/a.md': 'In a folder.\n',
      'docs/aux.md': 'A device on Windows.\n',
    };
    await publish(
      'odd',
      skill('Sort.', undefined, ...Object.entries(files).map(([path, content]) => ({ path, content }))),
    );
    expect(
      (await org.put('/skills/alias', skill('Sort.', undefined, { path: 'git~1/x', content: '' }))).status,
    ).toBe(422);

    const { git, read } = await clone();
    await git('fsck', '--strict');
    expect(read('odd/SKILL.md')).toMatch(/^---\nname: odd\n/);
    const renamed = [
      '_2_.gitattributes',
      '_.gitattributes',
      '_.gitmodules',
      'docs/_GITMOD~1/a.md',
      'docs/_aux.md',
    ];
    expect(renamed.map((path) => read(`odd/${path}`))).toEqual(Object.values(files));
    expect(read('odd/SKILLHIVE-RENAMED.txt').match(/.* -> .*/g)).toEqual([
      '.gitattributes -> _2_.gitattributes',
      '.gitmodules -> _.gitmodules',
      'docs/GITMOD~1 -> docs/_GITMOD~1',
      'docs/aux.md -> docs/_aux.md',
    ]);
  });

  it('counts as a download of each skill, which asking for the commit does not', async () => {
    await publish('tidy', skill());
    await commitOf(agent);
    await clone('--depth=1');
    await org.drain();
    expect((await org.get('/skills/tidy/exposure')).body).toMatchObject({
      items: [],
      downloads: [{ agentId: 'builder', version: 1, channels: ['git'], downloads: 1 }],
    });
  });

  it("costs one skill's work after one skill has changed", async () => {
    await clone();
    await publish('tidy', skill());
    const files = jest.spyOn(server.app.get(ServedSkills), 'filesOfEach');
    await Promise.all([clone(), clone(), clone()]);
    expect(files.mock.calls.flatMap(([, skills]) => skills.map(({ key }) => key))).toEqual(['tidy']);
  });

  it('fails while the database is out of reach, and works once it is back', async () => {
    jest.spyOn(server.app.get(ServedSkills), 'filesOfEach').mockImplementationOnce(() => {
      throw Object.assign(new Error('down'), { code: 'ECONNREFUSED' });
    });
    await expect(clone()).rejects.toThrow(/503/);
    expect((await clone()).names()).toEqual(BUILTIN_KEYS);
  });
});

describe('what is not served', () => {
  it('is in no object of the repository', async () => {
    await addUnservedSkills(org);
    for (const base of [agent.base, `${agent.base}/projects/mine`]) {
      const { git, names, read } = await client.clone(base, agent.apiKey);
      expect(names()).toEqual(withBuiltins('tidy'));
      expect(read('tidy/SKILL.md')).toContain('Good.');
      expect(await git('cat-file', '--batch-all-objects', '--batch')).not.toMatch(/Secret(,| of| update|\.)/);
    }
  });

  it('cannot be fetched by its id after a recall', async () => {
    await publish('tidy', skill('Good.'));
    await publish('tidy', skill('Bad.'));
    const ids = await (
      await clone()
    ).git('rev-parse', 'HEAD', `HEAD:plugins/${org.slug}/skills/tidy/SKILL.md`);
    await org.post('/skills/tidy/recall', { version: 2, reason: 'Harmful.' });

    const { git, read } = await clone();
    expect(read('tidy/SKILL.md')).toContain('Good.');
    for (const id of ids.split('\n')) {
      await expect(git('fetch', 'origin', id)).rejects.toThrow();
      const { text } = await agent.post('/hive.git/git-upload-pack', `0032want ${id}\n00000009done\n`);
      expect(text).toMatch(/^[0-9a-f]{4}ERR [^\n]*\n$/);
    }
  });
});

describe('access', () => {
  it('gives each scope and each bound key its own view', async () => {
    await org.put('/profiles/ops', {});
    await org.put('/skills/of-web?project=web', skill());
    await org.put('/skills/of-ops?profile=ops', skill());
    const bound = await org.as({ role: 'agent', project: 'web' });
    const namesAt = async (path: string, { apiKey } = agent) =>
      (await client.clone(org.base + path, apiKey)).names();
    expect(await namesAt('/projects/web')).toEqual(withBuiltins('of-web'));
    expect(await namesAt('/profiles/ops')).toEqual(withBuiltins('of-ops'));
    expect(await namesAt('', bound)).toEqual(withBuiltins('of-web'));
    await expect(namesAt('/projects/other', bound)).rejects.toThrow(
      /remote: This key is bound to project:web/,
    );
  });

  it("asks for a password, and refuses another org's key and a push", async () => {
    const { status, headers } = await new Http(org.base).get(REFS);
    expect([status, headers.get('www-authenticate')]).toEqual([401, 'Basic realm="Skillhive"']);
    await expect(client.clone(org.base, (await server.createOrg()).apiKey)).rejects.toThrow(/no such org/);
    await expect((await clone()).git('push', 'origin', 'HEAD:other')).rejects.toThrow(/read-only/);
  });

  it('answers malformed and oversized requests with a problem', async () => {
    const post = async (body: string | Buffer, headers?) =>
      (await agent.post('/hive.git/git-upload-pack', body, headers)).status;
    const gzip = { 'content-encoding': 'gzip' };
    expect([
      await post('hello'),
      await post('hello', gzip),
      await post(gzipSync(Buffer.alloc(8 << 20)), gzip),
    ]).toEqual([400, 400, 413]);
  });
});

describeOnServers('two nodes', () => {
  it("serve one commit, and each other's writes at once", async () => {
    const second = await startOwnServer({ storage: server.storage, role: 'api' });
    try {
      second.clock.advance(3600_000);
      const commits = new Set<string>();
      for (const body of ['One.', 'Two.', 'Three.']) {
        await publish('tidy', skill(body));
        const there = await commitOf(agent.at(second.url));
        expect(await commitOf(agent)).toBe(there);
        commits.add(there);
      }
      expect(commits.size).toBe(3);
    } finally {
      await second.stop();
    }
  });
});
