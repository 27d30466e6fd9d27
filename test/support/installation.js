// Databases and servers for tests. As every .js file here, it is loaded outside Jest's sandbox.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { JobRunner } from '../../dist/libs/infra/jobs/index.js';
import { Clock, Config, Database, Queues } from '../../dist/libs/infra/platform/index.js';
import { apiRole } from '../../dist/apps/api/src/serve.js';
import { workerRole } from '../../dist/apps/worker/src/serve.js';
import { startServer } from '../../dist/libs/admin/server/index.js';
import { UsageRecorder } from '../../dist/libs/library/usage/index.js';
import { createDatabase, query } from './services.js';

export const ADMIN_TOKEN = 'operator-token-of-the-tests';

/** Real time, which a test can move. */
class TestClock extends Clock {
  offset = 0;

  now() {
    return new Date(Date.now() + this.offset);
  }

  advance(ms) {
    this.offset += ms;
  }
}

/**
 * A database without orgs, on Postgres and Redis where there are any: a copy of the migrated template.
 * Naming an engine, 'postgres' or 'embedded', gives one that no server has opened yet, which takes seconds to start.
 */
export async function createStorage(engine) {
  const { SKILLHIVE_TEST_DATABASE_URL: serverUrl, SKILLHIVE_TEST_REDIS_URL: redisUrl } = process.env;
  const template = engine ? undefined : process.env.SKILLHIVE_TEST_TEMPLATE;
  const dataDir = mkdtempSync(join(process.env.SKILLHIVE_TEST_FOLDER, 'data-'));
  const env = {
    SKILLHIVE_PORT: '0',
    SKILLHIVE_DATA_DIR: dataDir,
    SKILLHIVE_ADMIN_TOKEN: ADMIN_TOKEN,
    SKILLHIVE_EMBEDDING_MODEL: 'off',
  };
  let database;
  if (serverUrl && engine !== 'embedded') {
    database = await createDatabase(serverUrl, template);
    env.SKILLHIVE_DATABASE_URL = database.url;
    // Workers run side by side, and some tests empty Redis.
    env.SKILLHIVE_REDIS_URL = Object.assign(new URL(redisUrl), { pathname: process.env.JEST_WORKER_ID }).href;
    env.SKILLHIVE_SECRET_KEY = 'secret-key-of-the-tests';
  } else if (template) {
    cpSync(template, join(dataDir, 'database'), { recursive: true });
  }
  return {
    env,
    async drop() {
      await database?.drop();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

/** Those that the present test file has started and not stopped. */
export const ownServers = new Set();
const nodesByUrl = new Map();

export function nodeAt(url) {
  if (!nodesByUrl.has(url)) throw new Error(`The server at ${url} does not run in this process.`);
  return nodesByUrl.get(url);
}

/** Waking a job costs several queries, and serves no purpose while all are stopped. */
async function stopJobs(app) {
  const [jobs, queues] = [app.get(JobRunner), app.get(Queues)];
  const wake = queues.wake.bind(queues);
  queues.wake = (...wakeUp) => jobs.sweeps && wake(...wakeUp);
  await jobs.stop();
}

/** The real server, in this process. */
export async function startNode({ role, now, ...options }) {
  const storage = options.storage ?? (await createStorage());
  const env = { SKILLHIVE_LOG_LEVEL: 'warn', ...storage.env, ...options.env };
  const config = new Config(env);
  const clock = new TestClock();
  if (now) clock.advance(now - Date.now());
  const { url, app, stop } = await startServer(
    config,
    role === 'worker' ? workerRole : apiRole(role ?? 'all'),
    clock,
  );
  if (!role) await stopJobs(app);
  const jobs = app.get(JobRunner);
  const node = {
    url,
    app,
    clock,
    storage,
    jobs,

    /** Runs jobs until none is due: by default all of them, for all orgs. */
    async drain(scope = {}) {
      // Repeated downloads wait in memory.
      await app.get(UsageRecorder).flushAll();
      await jobs.drain(scope);
    },

    /** Lets the server fetch from these `host:port` pairs, as SKILLHIVE_FETCH_ALLOW does. */
    allowFetch(...hosts) {
      for (const host of hosts) config.fetchAllow.add(host);
    },

    /** Replaces the variables of any earlier call. Those that the server reads only as it starts need a server of their own. */
    setVariables(variables) {
      Object.assign(config, new Config({ ...env, ...variables }), { fetchAllow: config.fetchAllow });
    },

    /** Runs SQL as the database's superuser, whom no policy binds. */
    sql(text, values) {
      if (config.databaseUrl) return query(config.databaseUrl, text, values);
      return app.get(Database).withConnection(async (client) => {
        await client.query('SET ROLE NONE');
        try {
          return (await client.query(text, values)).rows;
        } finally {
          await client.query('SET ROLE skillhive_app');
        }
      });
    },

    async stop() {
      ownServers.delete(node);
      if (nodesByUrl.get(url) === node) nodesByUrl.delete(url);
      // A stop would give the test's idle connections a second to be used.
      app.getHttpServer().closeIdleConnections();
      await stop();
      if (!options.storage) await storage.drop();
    },
  };
  nodesByUrl.set(url, node);
  return node;
}
