import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { startOwnServer, type TestServer } from '#test/server.js';
import { eventually } from '#test/http.js';
import { skill } from '#test/skills.js';
import { createStorage, describeOnServers } from '#test/storage.js';
import { Cli } from '../../cli/cli.js';

const SILENT = { SKILLHIVE_LOG_LEVEL: 'silent' };

const statusOf = async (server: TestServer) => (await server.operator.get('/v1/operator/status')).body;

describeOnServers('on a node that runs no worker', () => {
  let server: TestServer;
  let orgs;
  beforeAll(async () => {
    server = await startOwnServer({ role: 'api' });
    orgs = [
      await server.createOrg('busy-bees'),
      await server.createOrg('calm-bees'),
      await server.createOrg('wasps'),
    ];
  });
  afterAll(() => server.stop());

  it('counts the jobs that wait', async () => {
    await eventually(async () =>
      expect((await statusOf(server)).queues).toEqual(
        expect.arrayContaining([
          { name: 'projections', waiting: 3, active: 0 },
          { name: 'vectors', waiting: 0, active: 0 },
          { name: 'webhooks', waiting: 0, active: 0 },
        ]),
      ),
    );
  });

  it('lists the parked before the lagging, and counts those beyond the list', async () => {
    const [busy, calm] = orgs;
    const { position } = (await busy.put('/skills/tidy', skill())).body;
    await calm.post('/projections/catalog/rebuild');
    await server.sql(
      `UPDATE checkpoints SET parked_position = 1, parked_error = 'Broken.', attempts = 2,
       retry_at = '2030-01-01Z' WHERE org_id = $1`,
      [calm.id],
    );
    await server.sql(
      `INSERT INTO heads (org_id, slug, position, hash)
       SELECT gen_random_uuid(), 'idle-' || n, 1, '' FROM generate_series(1, 60) AS n`,
    );

    const { items, ...totals } = (await statusOf(server)).projections;
    expect(totals).toEqual({ lagging: 126, parked: 1, rebuilding: 1, maxLag: position });
    expect(items).toHaveLength(100);
    const parked = { position: 1, error: 'Broken.', attempts: 2, retryAt: '2030-01-01T00:00:00.000Z' };
    expect(items.slice(0, 2)).toMatchObject([
      { org: { id: calm.id, slug: 'calm-bees' }, name: 'catalog', lag: 0, rebuilding: true, parked },
      { org: { slug: 'busy-bees' }, name: 'activity', position: 0, lag: position, parked: null },
    ]);

    const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_ADMIN_TOKEN: server.adminToken });
    expect(await cli.ok('status')).toMatch(
      /126 lagging, 1 parked[^]*calm-bees +catalog +0 +parked at 1[^]*Broken\./,
    );
    cli.remove();
  });

  it('finds orgs by a part of their slug, over pages', async () => {
    const found = await server.operator.items('/v1/orgs?q=bees&limit=1');
    expect(found.map(({ slug }) => slug)).toEqual(['busy-bees', 'calm-bees']);
    expect((await server.operator.get('/v1/orgs?q=%00')).body.code).toBe('invalid_request');
  });
});

describeOnServers('with other stores for the queues', () => {
  it('counts jobs in Postgres, and says unknown while Redis is down', async () => {
    const storage = await createStorage();
    const hangsUp = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(hangsUp, 'listening');
    const startWith = (SKILLHIVE_REDIS_URL: string) =>
      startOwnServer({ storage, role: 'api', env: { ...SILENT, SKILLHIVE_REDIS_URL } });
    const [inPostgres, cutOff] = [
      await startWith(''),
      await startWith(`redis://127.0.0.1:${(hangsUp.address() as AddressInfo).port}`),
    ];
    try {
      await inPostgres.createOrg();
      await eventually(async () =>
        expect((await statusOf(inPostgres)).queues).toContainEqual({
          name: 'projections',
          waiting: 1,
          active: 0,
        }),
      );
      const { queues, projections } = await statusOf(cutOff);
      expect(queues).toContainEqual({ name: 'projections', waiting: null, active: null });
      expect(projections.lagging).toBe(2);
    } finally {
      await Promise.all([inPostgres.stop(), cutOff.stop()]);
      hangsUp.close();
      await storage.drop();
    }
  });
});
