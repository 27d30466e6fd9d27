import { sql } from 'kysely';
import { Database } from '#libs/infra/platform';
import { hasPrograms, startPgBouncer } from '#test/network.js';
import { sharedServer, startOwnServer, type TestServer } from '#test/server.js';
import { projectionsCaughtUp } from '#test/server-process.js';
import { query } from '#test/services.js';
import { skill } from '#test/skills.js';
import { createStorage, hasRealServers } from '#test/storage.js';
import { Cli } from '../cli/cli.js';

const describeWithPooler = hasRealServers && hasPrograms('pgbouncer') ? describe : describe.skip;

async function doctor(env: object, exit = 0) {
  const cli = new Cli({ ...env });
  return (await cli.json('doctor', { exit }).finally(() => cli.remove())).checks;
}

describeWithPooler.each([
  ['transaction', 4],
  ['session', 60],
])('behind PgBouncer in %s mode', (mode, sessions) => {
  let storage, pooler, env;
  let nodes: TestServer[] = [];
  beforeAll(async () => {
    // Both nodes migrate a new database through it, and keep their queues there.
    storage = await createStorage('postgres');
    pooler = await startPgBouncer(storage.env.SKILLHIVE_DATABASE_URL, { mode, sessions });
    env = { SKILLHIVE_DATABASE_URL: pooler.url, SKILLHIVE_REDIS_URL: '' };
    nodes = await Promise.all(['all', 'api'].map((role) => startOwnServer({ storage, role, env })));
  });
  afterAll(async () => {
    await Promise.all(nodes.map((node) => node.stop()));
    await pooler.stop();
    await storage.drop();
  });

  it('serves orgs that write at once on two nodes, and does their background work', async () => {
    const orgs = await Promise.all([0, 1, 0].map((index) => nodes[index].createOrg()));
    const statuses = await Promise.all(
      Array.from({ length: 60 }, async (_, index) => {
        const org = orgs[index % 3].at(nodes[index % 2].url);
        const path = `/skills/${org.slug}-${index}`;
        return [(await org.put(path, skill(`Step ${index}.`))).status, (await org.get(path)).status];
      }),
    );
    expect(statuses).toEqual(Array(60).fill([201, 200]));
    for (const org of orgs) {
      const keys = (await org.items('/skills')).flatMap(({ key }) => /^(org-\w+)-\d+$/.exec(key)?.[1] ?? []);
      expect(keys).toEqual(Array(20).fill(org.slug));
      await projectionsCaughtUp(org);
    }
    const cli = new Cli({ SKILLHIVE_URL: nodes[1].url, SKILLHIVE_TOKEN: orgs[0].apiKey });
    await cli.ok(`backup saved.skillhive --org ${orgs[0].slug}`);
    await cli.ok('events verify').finally(() => cli.remove());
  });

  it('binds every statement by row-level security, though its user is a superuser', async () => {
    const [org] = await Promise.all([nodes[0].createOrg(), nodes[0].createOrg()]);
    const database = nodes[0].app.get(Database);
    const text = 'SELECT current_user AS role, ARRAY(SELECT DISTINCT org_id::text FROM events) AS orgs';
    const seen = () =>
      Promise.all([
        database.callAcrossOrgs({ name: 'who', text }, []),
        database.inOrg(org.id, async (tx) => (await sql.raw(text).execute(tx)).rows),
        database.withConnection(async (client) => {
          await client.query('BEGIN');
          await expect(client.query('COMMIT; SELECT 1 / 0')).rejects.toThrow('division by zero');
          return (await client.query(text)).rows;
        }),
      ]);
    const [none, own] = [[], [org.id]].map((orgs) => [{ role: 'skillhive_app', orgs }]);
    expect(await Promise.all(Array.from({ length: 20 }, seen))).toEqual(Array(20).fill([none, own, none]));
  });

  it("leaves nothing in the sessions that the pooler's other clients get", async () => {
    const left = `SELECT current_user = session_user AS "isOwnRole", current_org() AS org,
      (SELECT count(*)::int FROM pg_prepared_statements) + (SELECT count(*)::int FROM pg_listening_channels()) AS kept`;
    for (let turn = 0; turn < 8; turn++)
      expect(await query(pooler.url, left)).toEqual([{ isOwnRole: true, org: null, kept: 0 }]);
  });

  it('passes the doctor, who sees the pooler only where there is one', async () => {
    expect(await doctor({ ...storage.env, ...env })).toContainEqual(
      expect.objectContaining({ name: 'pooler', status: 'ok' }),
    );
    expect((await doctor(storage.env)).map(({ name }) => name)).not.toContain('pooler');
  });
});

describeWithPooler('behind PgBouncer in statement mode', () => {
  it('refuses to start, and fails the doctor, with the cause', async () => {
    const storage = await createStorage();
    const pooler = await startPgBouncer(storage.env.SKILLHIVE_DATABASE_URL, {
      mode: 'statement',
      sessions: 4,
    });
    const env = { SKILLHIVE_DATABASE_URL: pooler.url };
    try {
      await expect(startOwnServer({ storage, env })).rejects.toThrow(/statement pooling mode.*pool_mode/);
      expect(await doctor({ ...storage.env, ...env }, 1)).toContainEqual(
        expect.objectContaining({
          name: 'pooler',
          status: 'fail',
          mend: expect.stringContaining('pool_mode'),
        }),
      );
    } finally {
      await pooler.stop();
      await storage.drop();
    }
  });
});

describeWithPooler('without a pooler', () => {
  it('keeps statements prepared, and opens no transaction around them', async () => {
    const text = `SELECT statement_timestamp() = transaction_timestamp() AS "isAlone",
      EXISTS (SELECT FROM pg_prepared_statements WHERE name = 'direct') AS "isPrepared"`;
    await (await sharedServer()).app.get(Database).withConnection(async (client) => {
      expect((await client.query({ name: 'direct', text })).rows).toMatchObject([{ isPrepared: true }]);
      expect((await client.query(text)).rows).toMatchObject([{ isAlone: true }]);
    });
  });
});
