import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { jest } from '@jest/globals';
import { sql } from 'kysely';
import pg from 'pg';
import { BACKED_UP, LEFT_OUT } from '#libs/admin/backup';
import { eventHash, EventStore } from '#libs/infra/event-store';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { readLocalCredentials } from '#libs/shared/local';
import { Authenticator, keyAggregate, systemCaller } from '#libs/tenancy/orgs';
import { Config, Database, Secrets } from '#libs/infra/platform';
import { RunIntake } from '#libs/learning/runs';
import { tablesHolding } from '#test/dump.js';
import { startOwnServer, type TestServer } from '#test/server.js';
import { eventually, Http, type TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { describeOnServers } from '#test/storage.js';
import { upgraded } from '../../../libs/admin/backup/restore/upgrades.js';
import { Credentials } from '../../../libs/admin/backup/credentials.js';
import { profileAggregate } from '../../../libs/tenancy/orgs/aggregates.js';
import { Cli } from '../../cli/cli.js';
import { connected } from '../../channels/rpc/socket.js';
import { Visitor } from '../../tenancy/sign-in/visitor.js';
import { backUp, linesIn, readFixtures, restore, rewritten, rowsOf } from './fixtures.js';
import { ERASED_TEXT } from './sample-org.js';

const MAX_BYTES = 4 << 20;
const fixture = readFixtures().at(-1);
let server: TestServer;
let bystander: TestOrg;
let cli: Cli;

beforeAll(async () => {
  const env = { SKILLHIVE_MAX_RESTORE_BYTES: String(MAX_BYTES), SKILLHIVE_LOG_LEVEL: 'error' };
  server = await startOwnServer({ env });
  fixture.setClock(server);
  bystander = await server.createOrg('bystander');
  cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_ADMIN_TOKEN: server.adminToken });
});
afterAll(async () => {
  cli.remove();
  await server.stop();
});

const remove = ({ id }) => server.operator.delete(`/v1/orgs/${id}`);
const keysOf = async (org: TestOrg) => (await org.items('/skills')).map(({ key }) => key);

const ownSecretKey = () =>
  server.app.get(Config).secretKey ?? readLocalCredentials(server.storage.env.SKILLHIVE_DATA_DIR).secretKey;

async function restoreSample() {
  expect((await restore(server, fixture, 'existing=replace')).status).toBe(200);
  return fixture.orgAt(server);
}

describe('every table', () => {
  const tables = () =>
    server.sql(`
      SELECT relname AS name, EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgname = 'demand_org') AS tied
      FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'm') AND NOT relispartition`);

  it('is backed up, or left out for a reason', async () => {
    expect((await tables()).map(({ name }) => name).sort()).toEqual(
      [...BACKED_UP, ...Object.keys(LEFT_OUT)].sort(),
    );
  });

  it('has called tie_to_org, unless it is written behind a head or its rows go by themselves', async () => {
    const untied = (await tables()).filter(({ tied }) => !tied).map(({ name }) => name);
    expect(untied.sort().join(' ')).toBe(
      'blob_holds blobs catalog events heads org_removals pending_orgs replies run_skills runs version_outcomes',
    );
  });

  it('that is backed up has rows in the newest fixture', () => {
    const [{ schema }, ...lines] = linesIn(fixture.bytes);
    const batches = lines.flatMap(({ name }) => (name ? upgraded({ table: name, rows: [] }, schema) : []));
    expect(batches.map(({ table }) => table)).toEqual(BACKED_UP);
  });
});

describe('a back-up', () => {
  it('holds no erased text, no key and no readable credential', () => {
    const lines = linesIn(fixture.bytes);
    const start = lines.findIndex(({ name }) => name === 'blobs');
    const end = lines.findIndex((line, index) => index > start && !Array.isArray(line));
    const column = lines[start].columns.indexOf('bytes');
    const blobs = lines.slice(start + 1, end).map((row) => Buffer.from(row[column], 'base64').toString());
    const text = gunzipSync(fixture.bytes) + blobs.join();
    expect(text).toContain('Sort by size.');
    for (const secret of [
      ERASED_TEXT,
      fixture.apiKey,
      fixture.providerKey,
      fixture.webhookSecret,
      fixture.key,
    ])
      expect(text.includes(secret)).toBe(false);
  });

  it('leaves out what has been erased since the last one', async () => {
    const org = await restoreSample();
    const holdsPrompt = async () =>
      gunzipSync((await backUp(server, org)).bytes).includes('a private errand');
    await org.post('/runs', { agentId: 'gone', prompt: 'Run a private errand', outcome: 'success' });
    expect(await holdsPrompt()).toBe(true);
    await org.post('/erasures', { agentId: 'gone' });
    expect(await holdsPrompt()).toBe(false);
  });

  it('names its own file, and goes to no pipe', async () => {
    const { file } = await cli.json('backup --org bystander');
    expect(file).toMatch(/^bystander-\d{8}T\d{6}Z\.backup$/);
    expect(readdirSync(cli.folder)).toContain(file);
    expect((await cli.run('backup -')).code).toBe(2);
  });

  it('goes to an owner without its key, and to no lesser admin', async () => {
    const org = await restoreSample();
    expect((await (await org.as({ permissions: ['org.admin'] })).get('/backup')).status).toBe(403);
    const env = { SKILLHIVE_ADMIN_TOKEN: undefined, SKILLHIVE_TOKEN: org.apiKey };
    expect(await cli.json('backup own --org sample', { env })).toMatchObject({
      keyFile: null,
      items: [{ slug: 'sample', hasCredentials: true }],
    });
    expect((await cli.json('backup own --org sample', { env, exit: 1 })).code).toBe('file_exists');
    cli.write({ 'server.key': 'something else' });
    expect((await cli.json('backup server --force', { exit: 1 })).code).toBe('file_exists');
    // This installation needs no key for its own back-up.
    expect((await cli.json('restore own --replace')).items).toMatchObject([{ signature: 'verified' }]);
    expect((await org.get('/settings')).body.providers.own.hasApiKey).toBe(true);
  });

  it.each([
    ['breaks off', 'backup_failed', (response) => response.destroy()],
    ['ends early', 'invalid_backup', (response) => response.end()],
  ])('that %s leaves the earlier file and no other', async (_name, code, end) => {
    const stranger = createServer((_request, response) =>
      response.write(fixture.bytes.subarray(0, 9000), () => setImmediate(end, response)),
    );
    await once(stranger.listen(0, '127.0.0.1'), 'listening');
    cli.write({ 'failing/file': 'earlier' });
    const env = { SKILLHIVE_URL: `http://127.0.0.1:${stranger.address().port}` };
    const response = await cli
      .json('backup failing/file --force', { env, exit: 1 })
      .finally(() => stranger.close());
    expect(response.code).toBe(code);
    expect(readdirSync(join(cli.folder, 'failing'))).toEqual(['file']);
    expect(readFileSync(join(cli.folder, 'failing/file'), 'utf8')).toBe('earlier');
  });

  it('names an org that is damaged, and the others can still be restored', async () => {
    const org = await server.createOrg('damaged');
    await server.sql(`UPDATE events SET actor = 'someone' WHERE org_id = $1 AND position = 2`, [org.id]);
    const { items } = await cli.json('backup all', { exit: 1 });
    expect(items.filter(({ fault }) => fault)).toMatchObject([
      { slug: 'damaged', fault: 'the event at position 2 does not match its hash' },
    ]);
    await Promise.all([org, bystander].map(remove));
    expect((await cli.json('restore all --skip-existing', { exit: 1 })).detail).toContain('--except damaged');
    expect((await bystander.get('/skills')).status).toBe(401);
    const restored = (await cli.json('restore all --skip-existing --except damaged')).items;
    expect(restored.filter(({ outcome }) => outcome !== 'skipped')).toMatchObject([{ slug: 'bystander' }]);
    expect((await bystander.get('/events/verify')).body.ok).toBe(true);
  });
});

describe('a restore', () => {
  const edited = (edit) => () => rewritten(fixture.bytes, edit);
  const tableAt = (lines, table: string) => lines.findIndex(({ name }) => name === table);
  const setting = (table: string, column: string, value: unknown) =>
    edited((lines) => {
      const at = tableAt(lines, table);
      lines[at + 1][lines[at].columns.indexOf(column)] = value;
    });
  const withText = (edit) => () => gzipSync(edit(gunzipSync(fixture.bytes).toString()));
  const invalid = 'invalid_backup';

  it.each([
    ['an empty file', () => Buffer.alloc(0), invalid, 'not a Skillhive back-up'],
    ['JSON', () => Buffer.from('{"a": 1}'), invalid, 'not a Skillhive back-up'],
    ["another's gzip file", () => gzipSync('one\ntwo\n'), invalid, 'not a Skillhive back-up'],
    ['half a file', () => fixture.bytes.subarray(0, fixture.bytes.length >> 1), invalid, 'cut short'],
    ['a changed word', withText((text) => text.replace('lighthouse', 'darkhouse')), invalid, 'checksum'],
    [
      'an oversized file',
      () => Buffer.alloc(MAX_BYTES + 1),
      'backup_too_large',
      'SKILLHIVE_MAX_RESTORE_BYTES',
    ],
    [
      'a file that inflates',
      withText((text) => text.split('\n')[0] + '\n' + ' '.repeat(MAX_BYTES)),
      'backup_too_large',
      'bytes',
    ],
    [
      'a later schema',
      edited((lines) => Object.assign(lines[0], { schema: '9000-x', release: '9.1.0' })),
      'backup_too_new',
      'Skillhive 9.1.0',
    ],
    ['a later format', edited((lines) => (lines[0].version = 2)), 'backup_too_new', 'version 2'],
    ['a changed event', setting('events', 'actor', 'someone'), invalid, 'position 1 does not match'],
    [
      'a dropped last event',
      edited((lines) => lines.splice(tableAt(lines, 'blobs') - 1, 1)),
      invalid,
      'its head',
    ],
    ['a changed blob', setting('blobs', 'bytes', 'AAAA'), invalid, 'does not match its digest'],
    [
      "another org's id",
      edited((lines) => (lines[1].id = bystander.id)),
      invalid,
      'position 1 does not match',
    ],
    [
      'a table that is no data',
      edited((lines) => (lines[tableAt(lines, 'runs')].name = 'sessions')),
      invalid,
      '"sessions"',
    ],
    [
      "a projection's checkpoint",
      edited((lines) => {
        const at = tableAt(lines, 'checkpoints');
        lines[at].columns = ['follower', 'position'];
        lines[at + 1] = ['activity', 1];
      }),
      invalid,
      'a row does not belong in checkpoints',
    ],
    [
      'a column for the org',
      edited((lines) => (lines[tableAt(lines, 'runs')].columns[0] = 'org_id')),
      invalid,
      '"org_id"',
    ],
    [
      'SQL for a name',
      edited((lines) => (lines[tableAt(lines, 'runs')].columns[0] = 'id"); --')),
      invalid,
      'line',
    ],
    [
      'a bad value in the last table',
      setting('webhook_deliveries', 'tries', 'many'),
      invalid,
      'refuses a row',
    ],
  ])('refuses %s, and leaves the org as it was', async (_name, make, code, cause) => {
    const head = () => server.sql('SELECT epoch FROM heads WHERE org_id = $1', [fixture.id]);
    if ((await head()).length === 0) await restoreSample();
    const before = await head();
    const { body } = await restore(server, { ...fixture, bytes: make() }, 'existing=replace');
    expect(body).toMatchObject({ code, detail: expect.stringContaining(cause) });
    expect(await head()).toEqual(before);
    expect((await fixture.orgAt(server).get('/events/verify')).body.ok).toBe(true);
  });

  it('refuses a recomputed chain whose key it has, and never signs one that had no signature', async () => {
    const org = await server.createOrg();
    const { bytes } = await backUp(server, org);
    const forged = rewritten(bytes, (lines) => {
      const last = tableAt(lines, 'blobs') - 1;
      const { columns } = lines[2];
      const [earlier, event] = [last - 1, last].map((at) =>
        Object.fromEntries(columns.map((column, index) => [column, lines[at][index]])),
      );
      event.actor = 'someone';
      lines[1].hash = event.hash = eventHash(earlier.hash, new Date(event.at).toISOString(), event);
      lines[last] = Object.values(event);
    });
    expect((await restore(server, { bytes: forged }, 'existing=replace')).body.detail).toContain(
      'after its head was signed',
    );
    const unsigned = rewritten(forged, (lines) => (lines[1].signature = null));
    expect((await restore(server, { bytes: unsigned }, 'existing=replace')).body.items[0].signature).toBe(
      'missing',
    );
    expect((await org.get('/events/verify')).body.ok).toBe(false);
  });

  it("refuses an org that holds another org's key", async () => {
    const org = await server.createOrg();
    await server.app.get(EventStore).execute({ orgId: org.id, actor: 'system' }, 'keys', async (changes) => {
      const key = {
        keyId: 'copy',
        secretDigest: sha256(bystander.apiKey),
        label: '',
        grant: { role: 'viewer' },
      };
      const command = {
        type: 'issue',
        key: { ...key, grant: { permissions: [] }, expiresAt: null },
        makerHolds: [],
      };
      await changes.decide(keyAggregate, key.keyId, command);
      return {};
    });
    const backup = await backUp(server, org);
    await remove(org);
    expect((await restore(server, backup)).body.detail).toContain('a key or a link of another org');
    expect(await tablesHolding(server, org.slug)).toEqual([]);
  });

  it('replaces an org, or takes its slug, only when told to', async () => {
    await restoreSample();
    expect((await restore(server, fixture)).body.code).toBe('org_exists');
    await remove(fixture);
    const namesake = await server.createOrg(fixture.slug);
    expect((await restore(server, fixture)).body.detail).toContain('--as <slug>');
    expect((await restore(server, fixture, 'org=nobody')).body.detail).toContain('It holds "sample"');
    expect((await restore(server, fixture, 'as=moved')).body.items).toMatchObject([{ slug: 'moved' }]);
    expect((await restore(server, fixture)).body.detail).toContain('--replace alone deletes both');
    for (const query of ['as=copy', 'as=copy&existing=replace'])
      expect((await restore(server, fixture, query)).body.detail).toContain('cannot make a second copy');
    expect((await restore(server, fixture, 'as=moved&existing=replace')).status).toBe(200);
    expect((await namesake.get('/skills')).status).toBe(200);
    await restoreSample();
    expect((await namesake.get('/skills')).status).toBe(401);
    expect(await rowsOf(server, namesake.id)).toEqual({});
  });

  it('needs no key for a back-up from a previous secret key, and then rests on that no more', async () => {
    const secrets = server.app.get(Secrets);
    const own = ownSecretKey();
    const earlier = 'the-secret-key-of-the-source';
    secrets.replaceKeys(earlier, [own]);
    const org = await restoreSample();
    const { bytes } = await backUp(server, org);
    secrets.replaceKeys(own, [earlier]);
    const { body } = await restore(server, { bytes }, 'existing=replace');
    secrets.replaceKeys(own, []);
    expect(body.items).toMatchObject([{ signature: 'verified' }]);
    expect((await org.get('/settings')).body.providers.own.hasApiKey).toBe(true);
    expect((await org.get('/events/verify')).body.ok).toBe(true);
  });

  it('brings an org back into use after the secret key was lost', async () => {
    const secrets = server.app.get(Secrets);
    const own = ownSecretKey();
    secrets.replaceKeys('the-secret-key-that-gets-lost', [own]);
    const org = await restoreSample().finally(() => secrets.replaceKeys(own, []));
    expect((await org.get('/webhooks')).body.detail).toContain('secret-key status');
    expect((await cli.run('secret-key status')).stdout).toContain('--replace --without-credentials');

    await cli.ok('backup lost --org sample');
    const { items } = await cli.json('restore lost --replace --without-credentials');
    expect(items[0].removedCredentials).toHaveLength(4);
    expect((await org.patch('/settings', { providers: { openai: { apiKey: 'new' } } })).status).toBe(200);
    expect((await org.get('/events/verify')).body.ok).toBe(true);
    expect((await cli.json('secret-key status')).unreadable).toEqual([]);
  });

  it('asks for the key to the credentials, and removes them only when told to', async () => {
    await remove(fixture);
    for (const key of [undefined, '0'.repeat(64)])
      expect((await restore(server, { ...fixture, key })).body.code).toBe('backup_key_needed');
    const { items } = (await restore(server, { bytes: fixture.bytes }, 'withoutCredentials=true')).body;
    expect(items[0].removedCredentials).toHaveLength(4);
    const org = fixture.orgAt(server);
    expect((await org.get('/settings')).body.providers).toEqual({});
    expect((await org.get('/sso')).body.provider).toBeNull();
    expect(await org.items('/webhooks')).toEqual([]);
    expect(await keysOf(org)).toContain('tidy-logs');
  });
});

describe('deleting an org', () => {
  it('needs its slug typed', async () => {
    const org = await server.createOrg();
    expect((await cli.run(`org delete ${org.slug}`)).code).toBe(2);
    expect((await cli.json(`org delete ${org.slug} --confirm other`, { exit: 1 })).code).toBe('cancelled');
    expect(await cli.json(`org delete ${org.slug} --confirm ${org.slug}`)).toEqual({
      id: org.id,
      slug: org.slug,
    });
    expect((await remove(org)).status).toBe(404);
  });

  it('leaves no row in any table, ends every way in, and frees its slug', async () => {
    const org = await restoreSample();
    const [visitor, socket] = [new Visitor(server.url), await connected(org)];
    await visitor.post('/v1/session', { key: org.apiKey });
    await org.put('/skills/last', skill(), { 'idempotency-key': 'last' });
    const statuses = async () => [
      (await org.get('/skills')).status,
      (await visitor.get('/v1/session')).status,
      (await new Http(server.url).get(`/d/${fixture.linkToken}/.well-known/agent-skills/index.json`)).status,
    ];
    expect(await statuses()).toEqual([200, 200, 200]);
    expect(Object.keys(await rowsOf(server, org.id))).toEqual(
      expect.arrayContaining([...BACKED_UP, 'sessions', 'replies']),
    );
    const { events } = await rowsOf(server, bystander.id);
    const { head } = await server.app.get(Authenticator).principalOf(org.apiKey);
    const report = (id) => server.app.get(RunIntake).report(systemCaller(head), [{ id, outcome: 'success' }]);
    await report('in-time');

    expect((await remove(org)).status).toBe(200);
    expect(await statuses()).toEqual([401, 401, 404]);
    expect(await socket.call('health')).toMatchObject({ ok: false, error: { code: 'UNAUTHORIZED' } });
    socket.ws.close();
    const late = sql`INSERT INTO checkpoints (org_id, follower) VALUES (${org.id}, 'audits')`;
    await expect(server.app.get(Database).inOrg(org.id, (tx) => late.execute(tx))).rejects.toThrow(
      'has been deleted',
    );
    await expect(report('late')).rejects.toThrow('has been deleted');
    expect(await rowsOf(server, org.id)).toEqual({});
    expect((await rowsOf(server, bystander.id)).events).toEqual(events);
    const namesake = await server.createOrg(org.slug);
    expect(await keysOf(namesake)).not.toContain('tidy-logs');
    await remove(namesake);
  });
});

describeOnServers('on Postgres', () => {
  it('brings back every row as it was', async () => {
    const org = await restoreSample();
    await server.sql(
      `UPDATE runs SET meta = '{"z": "\\u0000",  "a": 1.0}', tools = 'null', answer = $2 WHERE org_id = $1 AND seq = 1`,
      [org.id, `'); DROP TABLE runs; --\n\u2028\\N`],
    );
    const contents = async () => {
      const rows = await rowsOf(server, org.id);
      const order = await server.sql('SELECT id FROM webhook_deliveries WHERE org_id = $1 ORDER BY seq', [
        org.id,
      ]);
      // The database numbers deliveries afresh.
      const deliveries = rows.webhook_deliveries.map((row) => row.replace(/,\d+,/, ','));
      return {
        ...Object.fromEntries([...BACKED_UP, 'catalog'].map((table) => [table, rows[table]])),
        checkpoints: rows.checkpoints.filter((row) => row.includes('webhooks')),
        webhook_deliveries: deliveries,
        order,
      };
    };
    const [backup, before] = [await backUp(server, org), await contents()];
    await remove(org);
    await restore(server, backup);
    // The restore records itself, and the time for which it knows no uses.
    const after = await contents();
    const added = (table: string) => after[table].filter((row) => !before[table].includes(row));
    expect([added('events'), added('use_gaps')]).toEqual([
      [expect.stringContaining('OrgRestored')],
      [expect.any(String)],
    ]);
    for (const table of ['events', 'use_gaps'])
      after[table] = after[table].filter((row) => before[table].includes(row));
    expect(after).toEqual(before);
  });

  it('replays a stream that is longer than a page', async () => {
    const org = await server.createOrg();
    await server.app.get(EventStore).execute({ orgId: org.id, actor: 'system' }, 'ops', async (changes) => {
      for (let turn = 0; turn < 1100; turn++)
        await changes.decide(profileAggregate, 'ops', { id: 'ops', model: `model-${turn}`, runner: null });
      return {};
    });
    const [{ catalog }, backup] = [await rowsOf(server, org.id), await backUp(server, org)];
    expect(catalog.length).toBeGreaterThan(1100);
    await restore(server, backup, 'existing=replace');
    expect((await rowsOf(server, org.id)).catalog).toEqual(catalog);
  });

  it('takes one snapshot of an org while it is written to', async () => {
    const org = await server.createOrg();
    const client = new pg.Client(server.storage.env.SKILLHIVE_DATABASE_URL);
    await org.post('/runs', { outcome: 'success' });
    await client.connect();
    await client.query('BEGIN; LOCK follow_polls');
    const backup = backUp(server, org);
    await waitsForALock();
    await org.put('/skills/later', skill());
    await org.post('/runs', { outcome: 'failure' });
    await client.end();
    expect((await restore(server, await backup, 'existing=replace')).status).toBe(200);
    expect(await keysOf(org)).not.toContain('later');
    expect((await rowsOf(server, org.id)).runs).toHaveLength(1);
  });

  const waitsForALock = () =>
    eventually(async () =>
      expect(
        await server.sql(
          `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`,
        ),
      ).toHaveLength(1),
    );

  it('serves other orgs during a replacement, and turns writers of that org away without queueing them', async () => {
    const org = await restoreSample();
    const client = new pg.Client(server.storage.env.SKILLHIVE_DATABASE_URL);
    await client.connect();
    await client.query('BEGIN; LOCK write_errors');
    const restoring = restore(server, fixture, 'existing=replace');
    await waitsForALock();
    const turnedAway = await Promise.all(
      Array.from({ length: 12 }, (_, index) => org.post('/tools/memory_topic', { topic: `topic-${index}` })),
    );
    expect(new Set(turnedAway.map(({ status }) => status))).toEqual(new Set([503]));
    expect((await org.post('/runs', { outcome: 'success' })).status).toBe(503);
    expect((await bystander.put('/skills/meanwhile', skill())).status).toBe(201);
    expect((await bystander.post('/runs', { outcome: 'success' })).status).toBe(202);
    await client.end();
    expect((await restoring).status).toBe(200);
  });

  describe('with a second node', () => {
    let second: TestServer;
    beforeAll(async () => {
      second = await startOwnServer({ storage: server.storage });
      fixture.setClock(second);
    });
    afterAll(() => second.stop());

    it('serves nothing that it cached before a restore or a deletion', async () => {
      const org = await server.createOrg();
      const there = org.at(second.url);
      await org.put('/skills/tidy', skill('Before.'));
      const backup = await backUp(server, org);
      await there.put('/skills/tidy', skill('Undone.'));
      const undone = await there.as('viewer');
      expect((await undone.get('/skills/tidy')).body.body).toContain('Undone.');

      await restore(server, backup, 'existing=replace');
      // The log grows past its old end before the second node looks again.
      for (const body of ['One.', 'Two.']) await org.put('/skills/other', skill(body));
      expect((await undone.get('/skills')).status).toBe(401);
      expect((await there.get('/skills/tidy')).body).toMatchObject({
        version: 1,
        body: expect.stringContaining('Before.'),
      });
      expect((await there.put('/skills/tidy', skill('After.'))).body.version).toBe(2);
      expect((await there.get('/events/verify')).body.ok).toBe(true);

      await remove(org);
      expect((await there.get('/skills/tidy')).status).toBe(401);
    });

    it('finishes a restore whose node died after the commit', async () => {
      jest
        .spyOn(server.app.get(Credentials), 'settle')
        .mockRejectedValueOnce(new Refusal('unavailable', 'Died.'));
      expect((await restore(server, fixture, 'existing=replace')).status).toBe(503);
      expect((await fixture.orgAt(server).get('/settings')).body.detail).toContain('is being restored');
      await server.sql(`UPDATE arriving_credentials SET arrived_at = 'epoch'`);
      await second.drain();
      expect((await fixture.orgAt(server).get('/settings')).body.providers.own.hasApiKey).toBe(true);
    });

    it('finishes a deletion that a dead node began', async () => {
      const org = await restoreSample();
      await server.sql(`SELECT close_org($1, 'epoch')`, [org.id]);
      await second.drain();
      expect(await rowsOf(server, org.id)).toEqual({});
    });
  });
});
