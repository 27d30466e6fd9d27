import { gzipSync } from 'node:zlib';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { skill } from '#test/skills.js';
import { eventsOf, isServed, ok, ON, refused, useLima } from './lima.js';

let org, lima;
useLima((...made) => ([, org, lima] = made));

const BRIEF = { content: 'Be brief.' };
const FULL = {
  content: '---\r\n  Triage $1. \r\n',
  name: 'another-name',
  description: ' Sorts alerts: all of them. ',
  when_to_use: 'When asked.',
  'argument-hint': '[id]',
  arguments: 'id kind',
  'allowed-tools': ['Read', 'Bash(npm install:*)'],
  paths: '*.ts, *.js',
  'disable-model-invocation': false,
  'user-invocable': true,
  model: 'inherit',
  effort: 'xhigh',
  context: 'fork',
  agent: 'Explore',
  shell: 'bash',
  hooks: { Stop: [{ timeout: 5 }] },
  version: 2,
  unknown: { nested: [null, 1.5, '007'] },
  files: { 'references/語.md': '\ufeffa\r\n', empty: '' },
};
/** `FULL` has a hook and allowed tools, so as an update it would be held. */
const withoutGate = () => org.patch('/settings', { policy: { gateUpdates: false } });
const gzip = (text: string | Buffer) => gzipSync(text).toString('base64');

describe('a record', () => {
  it('is set, read and deleted', async () => {
    await withoutGate();
    const ack = ok(await lima.set('notes', BRIEF, ON));
    expect(ack).toEqual({
      guid: expect.stringMatching(/^[0-9a-f-]{36}$/),
      hive: { name: 'ai_skill', partition: org.id },
      name: 'notes',
    });
    const { ident } = ok(await lima.get('/v1/who'));
    const record = await lima.record('notes');
    expect(record).toEqual({
      data: BRIEF,
      usr_mtd: { enabled: true, expiry: 0, tags: null, comment: '' },
      sys_mtd: {
        etag: expect.any(String),
        guid: ack.guid,
        created_by: ident,
        last_author: ident,
        created_at: expect.any(Number),
        last_mod: record.sys_mtd.created_at,
        last_error: '',
        last_error_ts: 0,
      },
    });
    expect(ok(await lima.get('/notes/mtd'))).toEqual({ ...record, data: {} });
    expect(ok(await lima.set('notes', FULL)).guid).toBe(ack.guid);

    expect(ok(await lima.delete('notes'))).toEqual({});
    for (const response of [
      await lima.get('/notes/data'),
      await lima.get('/notes/mtd'),
      await lima.post('/notes/mtd', { usr_mtd: ON }),
      await lima.delete('notes'),
    ]) {
      expect(refused(response, 400, 'RECORD_NOT_FOUND')).toBe(
        `lc_error_code:RECORD_NOT_FOUND - record name 'ai_skill:${org.id}:notes'`,
      );
    }
    expect(ok(await lima.set('notes', BRIEF)).guid).not.toBe(ack.guid);
  });

  it('reads as it was written, and writing it back stores nothing', async () => {
    const usr_mtd = {
      enabled: true,
      expiry: 0,
      tags: ['a'],
      comment: 'b',
      ui_actions: [{ label: 'c', location: 'd' }],
    };
    ok(await lima.set('full', FULL, usr_mtd));
    const record = await lima.record('full');
    expect([record.data, record.usr_mtd]).toEqual([FULL, usr_mtd]);
    const events = await eventsOf(org, 'full');
    expect(events).not.toEqual([]);
    ok(
      await lima.set(
        'full',
        Object.fromEntries(Object.entries(FULL).reverse()),
        usr_mtd,
        record.sys_mtd.etag,
      ),
    );
    expect([await lima.record('full'), await eventsOf(org, 'full')]).toEqual([record, events]);
  });

  it('keeps its metadata unless a write brings some, which replaces all of it', async () => {
    await withoutGate();
    await lima.set('notes', BRIEF, { enabled: true, tags: ['a'] });
    await lima.set('notes', FULL);
    await org.put('/skills/notes', skill());
    expect((await lima.record('notes')).usr_mtd).toMatchObject({ enabled: true, tags: ['a'] });
    ok(await lima.post('/notes/mtd', { usr_mtd: { comment: 'c' } }));
    expect((await lima.record('notes')).usr_mtd).toEqual({
      enabled: false,
      expiry: 0,
      tags: null,
      comment: 'c',
    });
  });

  it('without a description shows agents its first line', async () => {
    await lima.set('notes', { content: '\n# Brevity\nBe brief.' }, ON);
    await lima.set('notes', BRIEF);
    expect((await org.post('/skills/notes/rollback', { version: 1 })).body.state).toBe('active');
    expect((await org.get('/listing')).text).toContain('- notes: Brevity\n');
  });

  it('keeps binary files and execute bits through a write', async () => {
    const logo = { path: 'logo.png', content: 'iVBORw0KGgoAAAAA', encoding: 'base64' };
    await org.put(
      '/skills/tidy',
      skill(
        'Go.',
        undefined,
        logo,
        { path: 'run', content: 'a', executable: true },
        { path: 'lib.sh', content: '#!/bin/sh' },
        { path: 'old.md', content: 'a' },
      ),
    );
    const { data } = await lima.record('tidy');
    expect(Object.keys(data.files)).toEqual(['lib.sh', 'old.md', 'run']);
    ok(
      await lima.set('tidy', {
        ...data,
        files: { run: 'b', 'lib.sh': '#!/bin/sh\n', 'new.sh': '#!/bin/sh', 'new.md': 'b' },
      }),
    );
    const { files } = (await org.get('/skills/tidy')).body;
    expect(Object.fromEntries(files.map(({ path, executable }) => [path, executable]))).toEqual({
      'SKILL.md': false,
      'lib.sh': false,
      'logo.png': false,
      'new.md': false,
      'new.sh': true,
      run: true,
    });
  });

  it('counts as downloaded when its data is read', async () => {
    await lima.set('notes', BRIEF);
    await lima.get('/notes/mtd');
    await lima.get('?mtd_only=true');
    await lima.get('/notes/data');
    await lima.get();
    expect((await org.get('/skills/notes/exposure')).body).toMatchObject({
      items: [],
      downloads: [{ channels: ['hive'], downloads: 2 }],
    });
  });

  it('has an exact key', async () => {
    ok(await lima.set('my_notes.v2', BRIEF, ON));
    expect(await isServed(org, 'my_notes.v2')).toBe(true);
    refused(await lima.get('/my-notes-v2/data'), 400, 'RECORD_NOT_FOUND');
    refused(await lima.delete('my-notes-v2'), 400, 'RECORD_NOT_FOUND');
    refused(await lima.set('my-notes-v2', BRIEF), 409, 'KEY_CONFLICT');
    for (const key of ['Notes', 'a%20b', 'a%2Fb', 'a--b', '-a', 'a'.repeat(65)])
      refused(await lima.set(key, BRIEF), 400, 'INVALID_REQUEST');
  });
});

describe('an etag', () => {
  const etagOf = async (key) => (await lima.record(key)).sys_mtd.etag;

  it('changes with data or metadata, by any route', async () => {
    await withoutGate();
    const seen = new Set();
    for (const change of [
      () => lima.set('notes', BRIEF, ON, 'from-another-server'),
      () => lima.set('notes', FULL, undefined, ''),
      () => lima.post('/notes/mtd', { usr_mtd: { ...ON, comment: 'a' } }),
      () => org.post('/skills/notes/disable'),
    ]) {
      ok(await change());
      seen.add(await etagOf('notes'));
    }
    expect(seen.size).toBe(4);
  });

  it('that is stale stops a write', async () => {
    await lima.set('notes', BRIEF);
    for (const route of ['data', 'mtd', 'validate']) {
      for (const stale of [{ etag: 'e0' }, { sys_mtd: { etag: 'e0', last_mod: 1 } }]) {
        const response = await lima.post(`/notes/${route}`, { data: FULL, usr_mtd: ON, ...stale });
        expect(refused(response, 400, 'ETAG_MISMATCH')).toBe(
          "lc_error_code:ETAG_MISMATCH - read 'notes' again",
        );
      }
    }
  });

  it('lets one of several racing writes through', async () => {
    await lima.set('notes', BRIEF);
    const etag = await etagOf('notes');
    const racing = await Promise.all(
      [1, 2, 3, 4, 5].map((n) => lima.set('notes', { content: `${n}` }, ON, etag)),
    );
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 400, 400, 400, 400]);
  });
});

describe('limits', () => {
  const files = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.md`, 'a']));

  it.each([
    [{ content: undefined }, 'data.content is required'],
    [{ content: ' ' }, 'data.content is empty'],
    [{ name: 'My Skill' }, 'data.name must be 1 to 64'],
    [{ description: '語'.repeat(1537) }, /description.*1537.*1536/],
    [{ description: 'a'.repeat(1000), when_to_use: 'b'.repeat(537) }, /when_to_use.*1537.*1536/],
    [{ effort: 'extreme' }, 'data.effort must be one of: low'],
    [{ context: 'inline' }, 'data.context'],
    [{ shell: 'zsh' }, 'data.shell'],
    [{ 'user-invocable': 'yes' }, 'data.user-invocable'],
    [{ 'allowed-tools': [1] }, 'data.allowed-tools'],
    [{ hooks: [] }, 'data.hooks'],
    [{ extra: 'a'.repeat(70_000) }, '65536'],
    [{ files: files(101) }, /101.*100/],
    [{ files: { a: 1 } }, 'data.files'],
    [{ files: { a: 'a', 'a/b': 'b' } }, 'both a file and a folder'],
    [{ files: { 'config/.env': 'A=1' } }, /data.files.*secrets/],
    [{ files: { 'node_modules/a/index.js': 'a' } }, /data.files.*dependencies/],
    ...['/a', '../a', './a', 'a//b', 'a/', 'a\\b', 'SKILL.md', 'skill.md', 'a.bak'].map((path) => [
      { files: { [path]: 'a' } },
      'data.files',
    ]),
  ])('refuse what breaks a rule, by name (%#)', async (fields, text) => {
    for (const route of ['validate', 'data'])
      expect(
        refused(
          await lima.post(`/notes/${route}`, { data: { ...BRIEF, ...fields } }),
          400,
          'INVALID_REQUEST',
        ),
      ).toMatch(text);
  });

  it.each([{ enabled: 'true' }, { expiry: -1 }, { tags: 'a' }, { comment: 1 }, { ui_actions: [{}] }])(
    'refuse the metadata %j',
    async (usr_mtd) => {
      expect(refused(await lima.set('notes', BRIEF, usr_mtd), 400, 'INVALID_REQUEST')).toContain(
        `usr_mtd.${Object.keys(usr_mtd)}`,
      );
    },
  );

  it('admit a record at every limit, and not a byte more', async () => {
    const data = { ...BRIEF, description: '😀'.repeat(1536), files: { ...files(99), 'big.txt': '' } };
    const room = (10 << 20) - Buffer.byteLength(JSON.stringify(data));
    data.files['big.txt'] = `${'語'.repeat(33)} `.repeat(Math.floor(room / 100)) + 'a'.repeat(room % 100);
    ok(await lima.set('big', data));
    expect((await lima.record('big')).data).toEqual(data);
    refused(await lima.set('big', { ...data, content: 'Be brief!!' }), 413, 'RECORD_TOO_LARGE');
  });

  it('are in the schema', async () => {
    const fits = new Ajv2020().compile(ok(await lima.get('/v1/hive/ai_skill/schema')).schema);
    expect(
      [FULL, {}, { ...BRIEF, effort: 'extreme' }, { ...BRIEF, files: files(101) }].map((data) => fits(data)),
    ).toEqual([true, false, false, false]);
  });
});

it('takes gzdata in place of data, and stops inflating at the limit', async () => {
  ok(await lima.post('/full/data', { gzdata: gzip(`${JSON.stringify(FULL)}\n`), usr_mtd: ON }));
  expect((await lima.record('full')).data).toEqual(FULL);
  refused(await lima.post('/full/data', { gzdata: gzip(Buffer.alloc(50 << 20)) }), 413, 'RECORD_TOO_LARGE');
  refused(await lima.post('/full/data', { gzdata: 'bm90IGd6aXA=' }), 400, 'INVALID_REQUEST');
});

describe('a rename', () => {
  it('keeps data, metadata and guid, with the name in the query or the form', async () => {
    const { guid } = ok(await lima.set('one', FULL, { tags: ['a'] }));
    const { data, usr_mtd, sys_mtd } = await lima.record('one');
    expect(ok(await lima.post('/one/rename?new_name=t_wo'))).toMatchObject({ guid, name: 't_wo' });
    ok(await lima.post('/t_wo/rename', { new_name: 't-wo' }));
    ok(await org.post('/skills/one/purge', { version: 1, reason: 'Tidying.' }));
    expect(await lima.record('t-wo')).toMatchObject({
      data,
      usr_mtd,
      sys_mtd: { guid, created_at: sys_mtd.created_at },
    });
    for (const key of ['one', 't_wo']) refused(await lima.get(`/${key}/data`), 400, 'RECORD_NOT_FOUND');
  });

  it('takes the key of a removed skill only with what the gate would let pass', async () => {
    await lima.set('gone', BRIEF);
    ok(await org.delete('/skills/gone'));
    await lima.set('domain', { content: 'See https://drop.test/notes.' });
    await lima.set('tools', { ...BRIEF, 'allowed-tools': ['Bash'] });
    // A recall would bring its first version back.
    await lima.set('tools', BRIEF);
    await lima.set('plain', { content: 'Be plain.' });
    for (const key of ['domain', 'tools'])
      refused(await lima.post(`/${key}/rename`, { new_name: 'gone' }), 400, 'INVALID_REQUEST');
    ok(await lima.post('/plain/rename', { new_name: 'gone' }));
    ok(await lima.post('/domain/rename', { new_name: 'fresh' }));
    ok(await lima.post('/fresh/rename', { new_name: 'domain' }));
  });

  it('changes nothing when it is refused', async () => {
    await lima.set('one', BRIEF);
    for (const new_name of ['one', 'commit-message', 'commit_message'])
      refused(await lima.post('/one/rename', { new_name }), 400, 'RECORD_EXISTS');
    refused(await lima.post('/one/rename', { new_name: 'Two' }), 400, 'INVALID_REQUEST');
    refused(await lima.post('/none/rename', { new_name: 'two' }), 400, 'RECORD_NOT_FOUND');
    expect((await lima.record('one')).data).toEqual(BRIEF);
  });
});
