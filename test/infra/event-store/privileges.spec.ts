import { Database } from '#libs/infra/platform';
import { startOwnServer } from '#test/server.js';
import { projectionsCaughtUp } from '#test/server-process.js';
import { query } from '#test/services.js';
import { skill } from '#test/skills.js';
import { createStorage, describeOnServers, type Storage } from '#test/storage.js';

const suffix = crypto.randomUUID().slice(0, 8);
const [anon, owner] = [`anon_${suffix}`, `owner_${suffix}`];

/** Whatever a role may use in any schema, as Postgres itself judges it. */
const USABLE = `
  WITH schemas AS (SELECT oid FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)')
  SELECT proname AS name FROM pg_proc
  WHERE pronamespace IN (TABLE schemas) AND has_function_privilege($1, oid, 'EXECUTE')
  UNION ALL SELECT relname FROM pg_class WHERE relnamespace IN (TABLE schemas) AND CASE
    WHEN relkind = 'S' THEN has_sequence_privilege($1, oid, 'USAGE, SELECT, UPDATE')
    WHEN relkind IN ('r', 'p', 'v', 'm') THEN has_table_privilege($1, oid, 'DELETE, TRUNCATE, TRIGGER')
      OR has_any_column_privilege($1, oid, 'SELECT, INSERT, UPDATE, REFERENCES') END
  UNION ALL SELECT nspname FROM pg_namespace
  WHERE oid IN (TABLE schemas) AND nspname <> 'public' AND has_schema_privilege($1, oid, 'USAGE, CREATE')
  ORDER BY 1`;

describeOnServers('a database that grants new objects to another role', () => {
  let storage: Storage;
  let url: URL;
  const asSuperuser = (text: string, values?: unknown[]) => query(url.href, text, values);
  const usable = async () => (await asSuperuser(USABLE, [anon])).map(({ name }) => name);
  // Without Redis, the queues have a schema too.
  const start = () => {
    const env = { ...storage.env, SKILLHIVE_REDIS_URL: undefined };
    const ownersUrl = Object.assign(new URL(url), { username: owner, password: suffix }).href;
    return startOwnServer({
      role: 'all',
      storage: { ...storage, env: { ...env, SKILLHIVE_DATABASE_URL: ownersUrl } },
    });
  };

  beforeAll(async () => {
    storage = await createStorage('postgres');
    url = new URL(storage.env.SKILLHIVE_DATABASE_URL);
    await asSuperuser(`
      CREATE ROLE ${anon};
      CREATE ROLE ${owner} LOGIN CREATEROLE PASSWORD '${suffix}';
      ALTER DATABASE ${url.pathname.slice(1)} OWNER TO ${owner};
      SET ROLE ${owner};
      ${['SCHEMAS', 'TABLES', 'SEQUENCES', 'FUNCTIONS'].map((kind) => `ALTER DEFAULT PRIVILEGES GRANT ALL ON ${kind} TO ${anon};`).join('')}
      CREATE TABLE neighbours (id serial);
      CREATE FUNCTION greet() RETURNS int LANGUAGE sql AS 'SELECT 1'`);
  });
  afterAll(async () => {
    await storage.drop();
    await query(process.env.SKILLHIVE_TEST_DATABASE_URL, `DROP ROLE ${anon}, ${owner}`);
  });

  const OF_ANOTHER_APPLICATION = ['greet', 'neighbours', 'neighbours_id_seq'];

  it("leaves that role nothing of Skillhive's, and all of another application's", async () => {
    const server = await start();
    try {
      const org = await server.createOrg();
      expect((await org.put('/skills/tidy', skill())).status).toBe(201);
      await projectionsCaughtUp(org);
      await server.app
        .get(Database)
        .callAcrossOrgs({ name: 'day', text: `SELECT add_uses_partition('2100-01-01')` }, []);
      expect(await usable()).toEqual(OF_ANOTHER_APPLICATION);
      await expect(asSuperuser(`SET ROLE ${anon}; SELECT close_org('${org.id}', now())`)).rejects.toThrow(
        'permission denied',
      );

      await asSuperuser(
        `ALTER TABLE neighbours ADD org_id uuid; INSERT INTO neighbours VALUES (1, '${org.id}')`,
      );
      expect((await server.operator.delete(`/v1/orgs/${org.id}`)).status).toBe(200);
      expect(await asSuperuser('TABLE neighbours')).toHaveLength(1);
    } finally {
      await server.stop();
    }
  });

  it('takes back at the next start what was granted before it', async () => {
    await asSuperuser(`
      GRANT ALL ON ALL ROUTINES IN SCHEMA public, bullmq TO ${anon}, PUBLIC;
      GRANT ALL ON ALL TABLES IN SCHEMA public, bullmq, skillhive_migrations TO ${anon} WITH GRANT OPTION;
      GRANT ALL ON ALL SEQUENCES IN SCHEMA public, bullmq TO ${anon};
      GRANT SELECT (bytes) ON blobs TO PUBLIC`);
    expect(await usable()).toEqual(expect.arrayContaining(['purge_org', 'events', 'uses_21000101']));
    await (await start()).stop();
    expect(await usable()).toEqual(OF_ANOTHER_APPLICATION);
  });
});
