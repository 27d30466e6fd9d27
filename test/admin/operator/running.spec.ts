import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Agent, request, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { FaultyLink } from '#test/faulty-link.js';
import { startOwnServer } from '#test/server.js';
import { createOrg, eventually, Http, type TestOrg } from '#test/http.js';
import { projectionsCaughtUp, spawnEntryPoint, spawnServer } from '#test/server-process.js';
import { query } from '#test/services.js';
import { skill } from '#test/skills.js';
import { ADMIN_TOKEN, createStorage, describeOnServers, type Storage } from '#test/storage.js';
import { Cli } from '../../cli/cli.js';
import { connected } from '../../channels/rpc/socket.js';

describeOnServers('a server in a process of its own', () => {
  let storage: Storage;
  let postgres: FaultyLink;
  let redis: FaultyLink;
  let env: Record<string, string>;
  let server;
  let org: TestOrg;
  let anyone: Http;
  let cli: Cli;

  beforeAll(async () => {
    storage = await createStorage('postgres');
    postgres = await FaultyLink.to(storage.env.SKILLHIVE_DATABASE_URL);
    redis = await FaultyLink.to(storage.env.SKILLHIVE_REDIS_URL);
    env = { ...storage.env, SKILLHIVE_DATABASE_URL: postgres.url, SKILLHIVE_REDIS_URL: redis.url };
    server = await spawnServer({ ...env, SKILLHIVE_LOG_LEVL: 'debug' });
    [org, anyone] = [await createOrg(server.url, 'marker-org'), new Http(server.url)];
    await org.put('/skills/marker-skill', skill());
    cli = new Cli({ ...env, SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey });
  });
  afterAll(async () => {
    await server.end('SIGKILL');
    for (const link of [postgres, redis]) link.refuse();
    cli.remove();
    await storage.drop();
  });

  const sql = (text: string, values?: unknown[]) => query(storage.env.SKILLHIVE_DATABASE_URL, text, values);
  const lines = () => (server.output().match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line));
  const logged = (wanted: object) =>
    eventually(() => expect(lines()).toContainEqual(expect.objectContaining(wanted)));
  const scrape = async (url = server.url) => (await new Http(url, ADMIN_TOKEN).get('/metrics')).text;
  const readiness = (status: number, body: object) =>
    eventually(async () => expect(await anyone.get('/readyz')).toMatchObject({ status, body }));
  const doctor = async (changes = {}) =>
    JSON.parse((await cli.run('doctor --json', { env: changes })).stdout).checks;
  const finding = (name: string, status: string, mend?: RegExp) =>
    expect.objectContaining({ name, status, ...(mend && { mend: expect.stringMatching(mend) }) });

  describe('the log', () => {
    it('tells of the start', async () => {
      await logged({ msg: 'Migrated', migrations: expect.any(Number) });
      await logged({ msg: 'Started', role: 'all', url: server.url });
      await logged({ level: 'warn', msg: expect.stringContaining('Did you mean SKILLHIVE_LOG_LEVEL?') });
    });

    it("puts a request's id in its response, and on every line that it causes", async () => {
      const own = await createOrg(server.url);
      // The guard on outbound calls refuses this address, so the review fails at once.
      const providers = { own: { baseUrl: `${server.url}/v1` } };
      await own.patch('/settings', { providers, auditLlm: { enabled: true, model: 'own:judge' } });
      const { headers } = await own.put('/skills/tidy', skill(), { 'x-request-id': 'trace-1' });
      expect(headers.get('x-request-id')).toBe('trace-1');
      await logged({ requestId: 'trace-1', msg: 'An LLM review is incomplete' });
      await logged({
        requestId: 'trace-1',
        method: 'PUT',
        route: '/v1/orgs/:org/skills/:key',
        status: 202,
        durationMs: expect.any(Number),
        orgId: own.id,
      });
    });

    it.each([
      ['/healthz', 'two words'],
      ['/no-such-route', 'x'.repeat(129)],
      ['/v1/orgs/%zz', '"'],
    ])('makes an id for %s in place of a malformed one', async (path, id) => {
      const { headers } = await anyone.get(path, { 'x-request-id': id });
      expect(headers.get('x-request-id')).toMatch(/^[0-9a-f-]{36}$/);
    });

    it('names the key that was refused, and leaves out secrets and successful reads', async () => {
      const link = new URL((await org.post('/links', {})).body.url).pathname;
      await anyone.get(`${link}/.well-known/agent-skills/absent/SKILL.md?code=marker-code`);
      await anyone.get(`${link}/no/such/route`);
      await org.get('/skills', { 'x-request-id': 'quiet-read' });
      const viewer = await org.as('viewer');
      await viewer.delete('/skills/marker-skill');

      await logged({ status: 403, orgId: org.id, keyId: viewer.keyId });
      await logged({ status: 404, route: expect.stringMatching(/^\/d\/:token/) });
      for (const text of [link.slice(3), org.apiKey, ADMIN_TOKEN, 'marker', 'quiet-read'])
        expect(server.output()).not.toContain(text);
    });
  });

  it("gives metrics that hold no org's text", async () => {
    await projectionsCaughtUp(org);
    await org.get('/skills/marker-skill');
    await anyone.get('/marker-path');
    const text = await eventually(async () => {
      const text = await scrape();
      expect(text).toContain('skillhive_projection_lag_events 0');
      expect(text).toContain('skillhive_dependency_up{dependency="redis"} 1');
      expect(text).toContain('skillhive_queue_jobs{queue="webhooks",state="waiting"} 0');
      return text;
    });
    for (const series of [
      'skillhive_http_requests_total{method="GET",route="/v1/orgs/:org/skills/:key",status="200"} 1',
      'skillhive_http_request_duration_seconds_count{method="GET",route="/v1/orgs/:org/skills/:key"} 1',
      'skillhive_projections{state="parked"} 0',
    ])
      expect(text).toContain(series);
    for (const name of ['audit_duration_seconds', 'append_batch_commands', 'job_duration_seconds'])
      expect(text).toMatch(new RegExp(`^skillhive_${name}_count\\S* [1-9]`, 'm'));
    expect(text).toContain('process_resident_memory_bytes');
    expect(text).not.toMatch(new RegExp(`marker|${org.id}`));
  });

  it('counts pipelined requests as ended when their connection breaks', async () => {
    const { hostname, port } = new URL(server.url);
    const inFlight = (count: number) =>
      eventually(async () =>
        expect(await scrape()).toContain(`\nskillhive_http_requests_in_flight ${count}\n`),
      );
    await org.put('/profiles/pulled', { runner: 'pull' });
    const { apiKey } = await org.as({ role: 'agent', profile: 'pulled' });
    const body = JSON.stringify({ waitSeconds: 20 });
    const longPoll = `POST ${new URL(org.base).pathname}/leases HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${apiKey}\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
    const socket = connect(Number(port), hostname);
    socket.write(longPoll + 'GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n'.repeat(2));
    await inFlight(4);
    socket.destroy();
    await inFlight(1);
    expect(await scrape()).toContain('route="/healthz",status="499"} 2');
  });

  it("answers probes and scrapes, and nothing else, on a worker's port", async () => {
    const worker = await startOwnServer({ storage, role: 'worker', env: { SKILLHIVE_WORKER_PORT: '0' } });
    try {
      const statusOf = async (path: string, token?: string) =>
        (await new Http(worker.url, token).get(path)).status;
      await eventually(async () => expect(await statusOf('/readyz')).toBe(200));
      expect([await statusOf('/metrics'), await statusOf('/v1/orgs', ADMIN_TOKEN)]).toEqual([401, 404]);
      expect(await scrape(worker.url)).toContain('route="/readyz",status="200"} 1');
    } finally {
      await worker.stop();
    }
  });

  it('starts a worker from its own entry point, which runs the jobs and stops on a signal', async () => {
    const own = await createStorage();
    const api = await startOwnServer({ storage: own, role: 'api' });
    const worker = await spawnEntryPoint(own.env, 'dist/apps/worker/src/main.js');
    try {
      const other = await api.createOrg();
      await eventually(async () => expect(await other.items('/activity?type=OrgCreated')).toHaveLength(1));
    } finally {
      expect(await worker.end()).toBe(0);
      await api.stop();
      await own.drop();
    }
  });

  describe('the doctor', () => {
    it('finds nothing broken, and needs no data folder', async () => {
      const checks = await doctor();
      for (const name of ['configuration', 'postgres', 'roles', 'migrations', 'secret key', 'redis', 'key'])
        expect(checks).toContainEqual(finding(name, 'ok'));
      expect(checks.filter(({ status }) => status === 'fail')).toEqual([]);
      expect(existsSync(cli.dataDir)).toBe(false);
    });

    it('names the fix of each fault', async () => {
      const wrong = { SKILLHIVE_SECRET_KEY: 'not-the-key-of-the-server', SKILLHIVE_TOKEN: 'shk_unknown' };
      await sql(
        `INSERT INTO checkpoints (org_id, follower, live, generation, parked_position, parked_error, retry_at)
         VALUES ($1, 'catalog', false, 9, 1, 'Broken.', '2099-01-01Z')`,
        [org.id],
      );
      expect(await doctor(wrong)).toEqual(
        expect.arrayContaining([
          finding('secret key', 'fail', /SKILLHIVE_PREVIOUS_SECRET_KEYS/),
          finding('key', 'fail', /skillhive login/),
          finding('read models', 'fail', /skillhive status/),
        ]),
      );
      expect(await scrape()).toContain('skillhive_projections{state="parked"} 1');
      await sql('DELETE FROM checkpoints WHERE generation = 9');

      await sql(`INSERT INTO skillhive_migrations.kysely_migration VALUES ('9999-later', '2099')`);
      const checks = await doctor({ SKILLHIVE_ADMIN_TOKEN: 'not-the-token-of-the-server' });
      await sql(`DELETE FROM skillhive_migrations.kysely_migration WHERE name = '9999-later'`);
      expect(checks).toContainEqual(finding('migrations', 'fail', /Upgrade/));
      expect(checks).toContainEqual(finding('operator token', 'fail'));
    });
  });

  describe('readiness', () => {
    it('holds while Redis is down, and says so', async () => {
      redis.refuse();
      await readiness(200, { status: 'ok', degraded: ['redis'] });
      const text = await scrape();
      expect(text).toContain('skillhive_dependency_up{dependency="redis"} 0');
      expect(text).not.toMatch(/^skillhive_queue_jobs/m);
      expect(await doctor()).toContainEqual(finding('redis', 'fail', /SKILLHIVE_REDIS_URL/));
      await redis.heal();
      await eventually(async () => expect((await anyone.get('/readyz')).body).toEqual({ status: 'ok' }));
    });

    it('fails while the database hangs, is out of reach or is read-only', async () => {
      postgres.silence();
      await readiness(503, { detail: expect.stringContaining('does not answer') });

      postgres.refuse();
      await readiness(503, { detail: expect.stringContaining('out of reach') });
      const text = await scrape();
      expect(text).toContain('skillhive_dependency_up{dependency="database"} 0');
      expect(text).not.toMatch(/^skillhive_projection/m);
      expect((await anyone.get('/healthz')).status).toBe(200);

      const setReadOnly = (value: string) =>
        query(
          process.env.SKILLHIVE_TEST_DATABASE_URL,
          `ALTER DATABASE ${new URL(postgres.url).pathname.slice(1)} SET default_transaction_read_only = ${value}`,
        );
      await setReadOnly('on');
      await postgres.heal();
      await readiness(503, { detail: expect.stringContaining('read-only') });

      await setReadOnly('off');
      await readiness(200, { status: 'ok' });
      postgres.refuse();
      await postgres.heal();
    });
  });

  it('stops under load, and loses nothing that it has begun', async () => {
    await eventually(async () =>
      expect((await org.put('/profiles/ops', { runner: 'pull' })).status).toBeLessThan(300),
    );
    const runner = await org.as({ role: 'agent', profile: 'ops' });
    const socket = await connected(org);
    const agent = new Agent({ keepAlive: true });
    const open = (method: string, url: string, headers = {}) => {
      const sent = request(url, {
        method,
        agent,
        headers: { authorization: `Bearer ${org.apiKey}`, ...headers },
      });
      return Object.assign(sent, {
        response: once(sent, 'response').then(([got]: IncomingMessage[]) => got.resume()),
      });
    };
    const longPoll = runner.post('/leases', { waitSeconds: 20 });
    const upload = open('PUT', `${org.base}/skills/late`, { expect: '100-continue' });
    await once(upload, 'continue');
    await once(await open('GET', `${server.url}/healthz`).end().response, 'end');
    await eventually(async () => expect(await scrape()).toContain('skillhive_http_requests_in_flight 3'));

    const statuses: number[] = [];
    const readers = Array.from({ length: 8 }, async () => {
      for (;;) statuses.push((await org.post('/tools/read_skill', { key: 'marker-skill' })).status);
    }).map((reader) => reader.catch(() => undefined));
    await eventually(() => expect(statuses.length).toBeGreaterThan(30));

    const exit = server.end();
    expect(await socket.closed).toBe(1001);
    expect((await longPoll).body).toEqual({ lease: null });
    expect((await open('GET', `${server.url}/readyz`).end().response).statusCode).toBe(503);
    const { statusCode, headers } = await upload.end(JSON.stringify(skill('Arrives late.'))).response;
    expect([statusCode, headers.connection]).toEqual([201, 'close']);
    expect(await exit).toBe(0);

    await Promise.all(readers);
    expect(new Set(statuses)).toEqual(new Set([200]));
    const [{ loads }] = await sql(`SELECT sum(count)::int AS loads FROM uses WHERE kind = 'load'`);
    expect(loads).toBe(statuses.length);
    expect(lines().at(-1).msg).toBe('Stopped');
  });
});

it('examines a machine with no server, and starts none', async () => {
  const cli = new Cli();
  try {
    expect(await cli.ok('doctor')).toMatch(/skipped +server +The local server is not running/);
    expect(existsSync(cli.dataDir)).toBe(false);
  } finally {
    cli.remove();
  }
});

it('names the variable, and not the password, when the driver refuses a URL', async () => {
  const env = { SKILLHIVE_DATABASE_URL: 'postgres://app:p#ss@127.0.0.1:x/db', SKILLHIVE_LOG_LEVEL: 'silent' };
  const error = await startOwnServer({
    storage: { env: { ...env, SKILLHIVE_SECRET_KEY: 'k'.repeat(32) } },
  }).catch((thrown) => thrown);
  expect(error.message).toMatch(/^SKILLHIVE_DATABASE_URL .* percent-encode its password/);
  expect(JSON.stringify(error)).not.toContain('p#ss');
});
