import { FaultyLink } from '../../test/support/faulty-link.js';
import { createDatabase, localPostgres, localRedis, query } from '../../test/support/services.js';
import { installationEnv, serverProcess } from '../support/server-process.js';
import { startReceiver } from './receiver.js';
import { until } from './until.js';

export const API_NODES = ['api-1', 'api-2'];
export const WORKERS = ['worker-1', 'worker-2'];
const START_MS = 60_000;
/** More than Postgres keeps ready for its log. */
const MOST_LOG_SEGMENTS = 80;

export const settingsFor = (receiver) => ({
  SKILLHIVE_FETCH_ALLOW: new URL(receiver.url).host,
  SKILLHIVE_LOG_LEVEL: 'warn',
});

/** Two API nodes and two workers, which reach a Postgres and a Redis of their own over links that can fail. */
export class Cluster {
  /** The API nodes and the workers, by name. */
  processes = {};

  /** `logOf` gives the file descriptor for a process's log. Call `stop` even if this fails. */
  async start({ hasRedis, disk, logOf }) {
    this.disk = disk;
    this.postgres = await localPostgres([], disk?.folder);
    await this.postgres.start();
    this.databaseUrl = (await createDatabase(this.postgres.url)).url;
    this.postgresLink = await FaultyLink.to(this.databaseUrl);
    if (hasRedis) {
      this.redis = await localRedis();
      await this.redis.start();
      this.redisLink = await FaultyLink.to(this.redis.url);
    }
    this.receiver = await startReceiver();
    const env = installationEnv(this.postgresLink.url, this.redisLink?.url, settingsFor(this.receiver));
    this.adminToken = env.SKILLHIVE_ADMIN_TOKEN;
    for (const name of [...API_NODES, ...WORKERS]) {
      const role = API_NODES.includes(name) ? 'api' : 'worker';
      this.processes[name] = serverProcess({ name, role, env, log: logOf(name) });
    }
    await Promise.all(Object.values(this.processes).map((process) => process.start()));
  }

  get apiNodes() {
    return API_NODES.map((name) => this.processes[name]);
  }

  /** As the superuser, and past the link. */
  sql(text, values) {
    return query(this.databaseUrl, text, values);
  }

  /** Gives a test of whether Postgres has ended its sessions since, as it does after a panic. */
  async watchDatabase() {
    const [{ pid }] = await this.sql(`SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'`);
    const sameProcess = () => this.sql('SELECT FROM pg_stat_activity WHERE pid = $1', [pid]);
    return async () => (await sameProcess().catch(() => [])).length === 0;
  }

  /** Makes Postgres need a new file for its log, which on a full disk is a panic. */
  async exhaustLog() {
    const switchSegment = `SELECT pg_logical_emit_message(false, 'faults', ''), pg_switch_wal()`;
    for (let segment = 0; segment < MOST_LOG_SEGMENTS; segment++)
      if (!(await this.sql(switchSegment).catch(() => false))) return;
    throw new Error('Postgres did not run out of room for its log.');
  }

  /** Postgres exits if its recovery finds no room either. This then does what its supervisor would. */
  async freeDisk() {
    this.disk.free();
    await until('Postgres to start', START_MS, async () => {
      if (this.postgres.exitCode !== undefined) await this.postgres.start();
      return this.sql('SELECT').catch(() => false);
    });
  }

  async stop() {
    await Promise.all(Object.values(this.processes).map((process) => process.retire('SIGKILL')));
    this.receiver?.stop();
    this.postgresLink?.refuse();
    this.redisLink?.refuse();
    await Promise.all([this.postgres?.stop(), this.redis?.stop()]);
  }
}
