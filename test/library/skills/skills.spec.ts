import { createHash } from 'node:crypto';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { blockedSkill, BUILTIN_KEYS, heldSkill, skill, skillText } from '#test/skills.js';

const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
const keysOf = (items) => items.map(({ key }) => key);

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

describe('installing', () => {
  it('answers 201 for a new skill, 200 for a change, and adds no version for equal content', async () => {
    const created = await org.put('/skills/tidy', skill('One.'));
    const same = await org.put('/skills/tidy', skill('One.'));
    const changed = await org.put('/skills/tidy', skill('Two.'));

    expect([created.status, same.status, changed.status]).toEqual([201, 200, 200]);
    expect(created.body).toMatchObject({
      key: 'tidy',
      version: 1,
      state: 'active',
      audit: { verdict: 'pass', findings: [] },
    });
    expect(created.body.digest).toBe(sha256(`SKILL.md\t${sha256(skillText('One.'))}`));
    expect(same.body).toEqual({ ...created.body, change: 'unchanged' });
    expect(changed.body).toMatchObject({ version: 2, change: 'updated' });
  });

  it('gives every file back byte for byte', async () => {
    const files = {
      'SKILL.md': Buffer.from(`\ufeff${skillText().replaceAll('\n', '\r\n')}`, 'utf16le'),
      'assets/all bytes 100%.png': Buffer.from([
        ...Buffer.from('89504e470d0a1a0a', 'hex'),
        ...Array(256).keys(),
      ]),
      'references/日本語 #1?.md': Buffer.from('a\r\nb\r'),
      'scripts/empty.sh': Buffer.alloc(0),
    };
    const upload = Object.entries(files).map(([path, bytes]) => ({
      path,
      content: bytes.toString('base64'),
      encoding: 'base64',
    }));
    expect((await org.put('/skills/tidy', { files: upload })).status).toBe(201);

    for (const [path, bytes] of Object.entries(files)) {
      const file = await org.get(`/skills/tidy/files/${path.split('/').map(encodeURIComponent).join('/')}`);
      expect(file.bytes).toEqual(bytes);
      expect(file.headers.get('content-disposition')).toBe('attachment');
    }
    expect((await org.get('/skills/tidy')).body).toMatchObject({
      description: 'Sorts log files.',
      body: 'Sort by date.\n',
      files: Object.entries(files).map(([path, bytes]) => ({
        path,
        size: bytes.length,
        sha256: sha256(bytes),
      })),
    });
  });

  it('makes a version of a change of mode alone, and says so in the diff', async () => {
    const script = (executable) =>
      skill(undefined, undefined, { path: 'count.sh', content: 'wc -l\n', executable });
    await org.put('/skills/tidy', script(false));
    expect((await org.put('/skills/tidy', script(true))).body.version).toBe(2);
    expect((await org.get('/skills/tidy/diff')).body.files).toEqual([
      {
        path: 'count.sh',
        change: 'modified',
        executable: true,
        patch: null,
        note: 'Only the execute bit changed.',
      },
    ]);
  });

  it('keeps a description that holds a NUL or markup as text', async () => {
    await org.put('/skills/tidy', skill('Body.', 'description: "a\\0b <i>\\ud800"'));
    expect((await org.get('/skills/tidy')).body.description).toMatch(/^a.?b <i>.$/s);
  });

  it('lists a refused upload as skipped until its key installs, and stores none of its files', async () => {
    const invalid = await org.put('/skills/broken', skill('Body.', 'name: broken'));
    const blocked = await org.put('/skills/wipe', blockedSkill('marker-of-that-upload'));
    expect(invalid.body).toMatchObject({ status: 422, code: 'missing_description' });
    expect(blocked.body).toMatchObject({ status: 422, code: 'audit_blocked', audit: { verdict: 'block' } });
    expect((await org.get('/skills')).body.skipped).toEqual([
      { key: 'broken', reason: invalid.body.detail },
      { key: 'wipe', reason: expect.stringContaining('destructive_commands') },
    ]);
    expect(
      await server.sql(`SELECT FROM blobs WHERE position('marker-of-that-upload' IN bytes) > 0`),
    ).toEqual([]);
    expect((await (await org.as('agent')).get('/skills')).body.skipped).toEqual([]);

    await org.put('/skills/broken', skill());
    await org.delete('/skills/wipe');
    expect((await org.get('/skills')).body.skipped).toEqual([]);
  });

  it('keeps the served version when an update is blocked', async () => {
    await org.put('/skills/tidy', skill('Good.'));
    const before = await org.get('/skills/tidy');
    await org.put('/skills/tidy', blockedSkill());
    const after = await org.get('/skills/tidy');
    expect([after.text, after.headers.get('etag')]).toEqual([before.text, before.headers.get('etag')]);
  });

  it('needs force to take a key from another source, but not to edit it or to replace a built-in', async () => {
    await org.put('/skills/tidy', { ...skill('One.'), source: 'local:/a' });
    expect((await org.put('/skills/tidy', { ...skill('Two.'), source: 'local:/b' })).body.code).toBe(
      'source_conflict',
    );
    expect((await org.put('/skills/tidy', skill('Edited.'))).status).toBe(200);
    expect((await org.get('/skills/tidy')).body.source).toBe('local:/a');
    expect(
      (await org.put('/skills/tidy', { ...skill('Two.'), source: 'local:/b', force: true })).status,
    ).toBe(200);
    expect((await org.put('/skills/skill-creator', { ...skill(), source: 'local:/b' })).status).toBe(200);
  });
});

it('moves a skill to another source with the same content when forced, and adds no version', async () => {
  await org.put('/skills/tidy', { ...skill(), source: 'local:/a' });
  await org.put('/skills/tidy', { ...skill(), source: 'local:/b' });
  expect((await org.get('/skills/tidy')).body.source).toBe('local:/a');
  await org.put('/skills/tidy', { ...skill(), source: 'local:/b', force: true });
  expect((await org.get('/skills/tidy')).body).toMatchObject({ version: 1, source: 'local:/b' });
});

describe('the built-ins', () => {
  it('come with a new org, and would pass the audit that they skip', async () => {
    const items = await org.items('/skills');
    expect(items).toMatchObject(
      BUILTIN_KEYS.map((key) => ({ key, source: `builtin:${key}`, trust: 'builtin', state: 'active' })),
    );
    for (const key of BUILTIN_KEYS) {
      const files = [{ path: 'SKILL.md', content: (await org.get(`/skills/${key}/files/SKILL.md`)).text }];
      expect((await org.post('/audit', { files })).body).toEqual({ verdict: 'pass', findings: [] });
    }
  });

  it('are audited once edited, and can be installed again after a removal', async () => {
    expect((await org.put('/skills/commit-message', blockedSkill())).status).toBe(422);
    await org.delete('/skills/commit-message');
    expect(keysOf(await org.items('/skills'))).not.toContain('commit-message');
    expect((await org.post('/skills', { source: 'builtin:commit-message' })).body).toMatchObject({
      version: 2,
      state: 'active',
    });
  });
});

describe('history', () => {
  it('rolls back as a new version, and shows diffs', async () => {
    const first = await org.put('/skills/tidy', skill('One.'));
    await org.put('/skills/tidy', skill('Two.', undefined, { path: 'notes.md', content: 'Note.\n' }));
    expect((await org.post('/skills/tidy/rollback', { version: 1 })).body).toMatchObject({
      version: 3,
      digest: first.body.digest,
    });

    expect(await org.items('/skills/tidy/versions?limit=2')).toMatchObject([
      { version: 1, operation: 'install', served: false },
      { version: 2, operation: 'update', served: false },
      { version: 3, operation: 'rollback', served: true },
    ]);
    expect((await org.get('/skills/tidy/diff?from=1&to=2')).body.files).toEqual([
      { path: 'SKILL.md', change: 'modified', patch: expect.stringContaining('-One.\n+Two.\n') },
      {
        path: 'notes.md',
        change: 'added',
        patch: '--- /dev/null\n+++ b/notes.md\n@@ -0,0 +1,1 @@\n+Note.\n',
      },
    ]);
  });

  it('shows the library as it was at a position or a time, also after a removal', async () => {
    const first = await org.put('/skills/tidy', skill('One.', 'description: First.'));
    server.clock.advance(60_000);
    const between = new Date(server.clock.now().getTime() - 30_000).toISOString();
    const second = await org.put('/skills/tidy', skill('Two.'));
    const disabled = await org.post('/skills/tidy/disable');
    const removed = await org.delete('/skills/tidy');

    const at = async (asOf) => (await org.items(`/skills?asOf=${asOf}`)).find(({ key }) => key === 'tidy');
    expect(await at(first.body.position - 1)).toBeUndefined();
    expect(await at(first.body.position)).toMatchObject({ version: 1, description: 'First.' });
    expect(await at(between)).toMatchObject({ version: 1 });
    expect(await at(second.body.position)).toMatchObject({ version: 2 });
    expect(await at(disabled.body.position)).toBeUndefined();
    expect(await org.items('/skills?asOf=2001-01-01')).toEqual([]);
    expect((await org.get(`/skills/tidy/files/SKILL.md?asOf=${between}`)).text).toContain('One.');
    expect((await org.get(`/skills/tidy?asOf=${disabled.body.position}`)).body.state).toBe('disabled');
    expect((await org.get(`/skills/tidy?asOf=${removed.body.position}`)).status).toBe(404);
    expect((await org.get('/skills/tidy')).status).toBe(404);
    expect((await org.get('/skills/tidy?version=2')).body.body).toBe('Two.\n');
    expect((await org.put('/skills/tidy', skill('Two.'))).body).toMatchObject({
      version: 3,
      state: 'active',
      change: 'created',
    });
  });

  it('purges a version that is not served: its text goes, shared files stay, and the chain stands', async () => {
    const shared = { path: 'shared.md', content: 'In both versions.' };
    const leaked = await org.put(
      '/skills/tidy',
      skill('leaked-marker', 'description: leaked-marker', shared),
    );
    await org.get('/skills/tidy');
    expect((await org.post('/skills/tidy/purge', { version: 1, reason: 'A leak.' })).body.code).toBe(
      'version_served',
    );
    await org.put('/skills/tidy', skill('Clean.', undefined, shared));
    expect((await org.post('/skills/tidy/purge', { version: 1, reason: 'A leak.' })).status).toBe(200);
    await org.drain();

    expect(await server.sql(`SELECT FROM blobs WHERE position('leaked-marker' IN bytes) > 0`)).toEqual([]);
    for (const table of ['events', 'catalog', 'activity']) {
      expect(await server.sql(`SELECT FROM ${table} t WHERE t::text LIKE '%leaked-marker%'`)).toEqual([]);
    }
    const asOf = `asOf=${leaked.body.position}`;
    for (const path of ['?version=1', `?${asOf}`, '/files/SKILL.md?version=1', '/diff?from=1']) {
      expect((await org.get(`/skills/tidy${path}`)).body).toMatchObject({ status: 410, code: 'purged' });
    }
    expect((await org.get(`/skills?${asOf}`)).text).not.toContain('leaked-marker');
    expect((await org.post('/skills/tidy/rollback', { version: 1 })).status).toBe(410);
    expect((await org.get('/skills/tidy/files/shared.md')).text).toBe(shared.content);
    expect((await org.get('/events/verify')).body.ok).toBe(true);
  });
});

describe('switches', () => {
  it('disables, archives, restores and pins', async () => {
    await org.put('/skills/tidy', skill());
    const state = async (action) => (await org.post(`/skills/tidy/${action}`)).body.state;

    expect(await state('disable')).toBe('disabled');
    expect(keysOf(await org.items('/skills?state=disabled'))).toEqual(['tidy']);
    expect((await org.put('/skills/tidy', skill('Changed.'))).body.state).toBe('disabled');
    expect([await state('enable'), await state('archive'), await state('restore')]).toEqual([
      'active',
      'archived',
      'active',
    ]);
    await org.post('/skills/tidy/pin');
    expect([
      (await org.post('/skills/tidy/archive')).body.code,
      (await org.delete('/skills/tidy')).body.code,
    ]).toEqual(['pinned', 'pinned']);
    await org.post('/skills/tidy/unpin');
    expect((await org.delete('/skills/tidy')).body.state).toBe('removed');
  });
});

describe('scopes', () => {
  const bodyIn = async (query: string) =>
    (await (await org.as('agent')).get(`/skills/tidy?${query}`)).body.body;

  it('resolves profile, then project, then org', async () => {
    await org.put('/skills/tidy', skill('Org.'));
    await org.put('/skills/tidy?project=web', skill('Web.'));
    expect((await org.put('/skills/tidy?profile=ops', skill('Ops.'))).status).toBe(404);
    await org.put('/profiles/ops', {});
    await org.put('/skills/tidy?profile=ops', skill('Ops.'));

    expect(await bodyIn('')).toBe('Org.\n');
    expect(await bodyIn('project=web')).toBe('Web.\n');
    expect(await bodyIn('project=unknown')).toBe('Org.\n');
    expect(await bodyIn('project=web&profile=ops')).toBe('Ops.\n');
    expect(await org.items('/projects')).toEqual([{ id: 'web', skills: 1, include: null, versions: {} }]);
  });

  it("uncovers the org's skill while a project's is held or removed, and hides it while disabled", async () => {
    await org.put('/skills/tidy', skill('Org.'));
    await org.put('/skills/tidy?project=web', heldSkill());
    expect(await bodyIn('project=web')).toBe('Org.\n');
    await org.put('/skills/tidy?project=web', skill('Web.'));
    await org.post('/skills/tidy/disable?project=web');
    expect(await bodyIn('project=web')).toBeUndefined();
    await org.delete('/skills/tidy?project=web');
    expect(await bodyIn('project=web')).toBe('Org.\n');
  });

  it("lets a project switch off an org's skill of which it has no copy", async () => {
    await org.put('/skills/tidy', skill('Org.'));
    expect((await org.post('/skills/tidy/disable?project=web')).body.state).toBe('disabled');
    expect([await bodyIn('project=web'), await bodyIn('')]).toEqual([undefined, 'Org.\n']);
    expect((await org.post('/skills/tidy/enable?project=web')).body.state).toBe('active');
    expect(await bodyIn('project=web')).toBe('Org.\n');
  });

  it("tells a project's held version from the org's served one of the same number, and compares them", async () => {
    await org.put('/skills/tidy', skill('Org.'));
    await org.put('/skills/tidy?project=web', heldSkill('Web.'));
    await org.drain();
    const file = async (query) =>
      (await org.get(`/skills/tidy/files/SKILL.md?project=web&version=1${query}`)).text;
    expect(await file('')).toContain('Org.');
    expect(await file('&scope=project:web')).toContain('Web.');
    expect((await org.get('/skills/tidy?scope=project:web')).status).toBe(400);
    expect(await org.items('/reviews')).toMatchObject([{ servedVersion: 1, servedScope: 'global' }]);
    expect((await org.get('/skills/tidy/diff?project=web')).body).toMatchObject({
      fromScope: 'global',
      files: [{ patch: expect.stringContaining('-Org.') }],
    });
  });

  it('records a switch under the real key, however it was spelt', async () => {
    expect((await org.post('/skills/commit_message/disable?project=web')).status).toBe(200);
    expect((await org.put('/skills/commit-message?project=web', skill())).status).toBe(201);
  });

  it('keeps a bound key inside its view', async () => {
    await org.put('/skills/secret?project=other', heldSkill());
    const bound = await org.as({ role: 'owner', project: 'web' });
    expect((await bound.put('/skills/tidy', skill())).body.scope).toBe('project:web');
    expect(keysOf(await org.items('/skills'))).toEqual(BUILTIN_KEYS);
    expect((await bound.delete('/skills/commit-message')).status).toBe(404);
    await org.drain();
    expect([await bound.items('/skills?state=pending'), await bound.items('/reviews')]).toEqual([[], []]);
    for (const path of ['/skills?project=other', '/skills?profile=ops', '/events', '/activity', '/keys']) {
      expect((await bound.get(path)).status).toBe(403);
    }
  });
});
