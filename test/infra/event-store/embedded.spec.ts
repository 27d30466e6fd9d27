import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readLocalCredentials } from '#libs/shared/local';
import { Database, Secrets } from '#libs/infra/platform';
import { startOwnServer, type TestServer } from '#test/server.js';
import { TestOrg } from '#test/http.js';
import { projectionsCaughtUp, spawnServer } from '#test/server-process.js';
import { heldSkill, skill } from '#test/skills.js';
import { createStorage, type Storage } from '#test/storage.js';
import { runMaintenance } from '../../../libs/infra/platform/database/embedded/maintenance.js';
import { Cli } from '../../cli/cli.js';
import { fillWithKeyedThings, startParties } from '../../admin/operator/keyed-things.js';

let storage: Storage;
let dataDir: string;
beforeAll(async () => {
  storage = await createStorage('embedded');
  dataDir = storage.env.SKILLHIVE_DATA_DIR;
});
afterAll(() => storage.drop());

const localOrg = (url: string) => new TestOrg(url, '', 'default', readLocalCredentials(dataDir).apiKey);

describe('in a process of its own', () => {
  let child;
  const syncLog = () => join(dataDir, 'synced');
  beforeAll(async () => {
    const preload = fileURLToPath(new URL('../../support/count-syncs.cjs', import.meta.url));
    child = await spawnServer({
      ...storage.env,
      NODE_OPTIONS: `--require "${preload}"`,
      SYNCED_INODES: syncLog(),
    });
  });
  afterAll(() => child.end());

  it('has an org ready, keeps its key private, and says what to do next', async () => {
    expect((await localOrg(child.url).get('/skills')).status).toBe(200);
    expect(statSync(join(dataDir, 'credentials.json')).mode & 0o777).toBe(0o600);
    expect(child.output()).toContain('skillhive skill install');
    expect(child.output()).not.toContain(readLocalCredentials(dataDir).apiKey);
  });

  it('syncs its write-ahead log before it acknowledges a write', async () => {
    const wal = join(dataDir, 'database/pg_wal');
    const inodes = readdirSync(wal).map((name) => String(statSync(join(wal, name)).ino));
    for (let n = 0; n < 10; n++) {
      writeFileSync(syncLog(), '');
      await localOrg(child.url).put(`/skills/s${n}`, skill());
      expect(
        readFileSync(syncLog(), 'utf8')
          .split('\n')
          .some((inode) => inodes.includes(inode)),
      ).toBe(true);
    }
  });

  it('refuses a second server on the same folder', async () => {
    await expect(spawnServer(storage.env)).rejects.toThrow(
      /Exit 1:.*Another Skillhive \(process \d+ at http/s,
    );
  });
});

describe('when it is opened again', () => {
  let server: TestServer;
  beforeAll(async () => void (server = await startOwnServer({ storage, role: 'all' })));
  afterAll(() => server.stop());

  it('checkpoints, vacuums and runs its queues, and goes back to the plain role', async () => {
    const org = localOrg(server.url);
    await org.put('/skills/held', heldSkill());
    await projectionsCaughtUp(org);
    expect(await org.items('/reviews')).toHaveLength(1);

    const progress = async () =>
      (
        await server.sql(
          `SELECT (pg_control_checkpoint()).redo_lsn::text AS redo, pg_stat_get_vacuum_count('heads'::regclass) AS vacuums`,
        )
      )[0];
    const before = await progress();
    const database = server.app.get(Database);
    await runMaintenance(database, { vacuum: true });
    expect(await database.callAcrossOrgs({ name: 'role', text: 'SELECT current_user' }, [])).toEqual([
      { current_user: 'skillhive_app' },
    ]);
    const after = await progress();
    expect(after.redo).not.toBe(before.redo);
    expect(after.vacuums).toBeGreaterThan(before.vacuums);
  });

  it('makes a new secret key while it runs, and then needs the old one no more', async () => {
    const parties = await startParties();
    server.allowFetch(parties.provider.host, parties.receiver.host);
    const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_ADMIN_TOKEN: server.adminToken });
    try {
      const { worksOn } = await fillWithKeyedThings(server, parties);
      const { secretKey: old } = readLocalCredentials(dataDir);
      await server.operator.post('/v1/operator/secret-key/renew');
      expect((await cli.json('secret-key drop', { exit: 1 })).detail).toMatch(
        /still rests on a previous key/,
      );

      expect(await cli.ok('secret-key rotate')).toMatch(/can be dropped: run "skillhive secret-key drop"/);
      expect(readLocalCredentials(dataDir).previousSecretKeys).toContain(old);
      const keys = await cli.json('secret-key drop');
      const stored = readLocalCredentials(dataDir);
      expect(JSON.stringify(stored)).not.toContain(old);
      expect(keys).toMatchObject({ keyId: new Secrets(stored.secretKey, '').keyId, previousKeyIds: [] });
      await worksOn(server);
    } finally {
      await Promise.all([parties.stop(), cli.remove()]);
    }
  });
});
