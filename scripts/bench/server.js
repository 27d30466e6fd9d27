import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { apiRole } from '../../dist/apps/api/src/serve.js';
import { startServer } from '../../dist/libs/admin/server/index.js';
import { Authenticator, systemCaller } from '../../dist/libs/tenancy/orgs/index.js';
import { Config } from '../../dist/libs/infra/platform/index.js';
import { createDatabase, startServices } from '../../test/support/services.js';
import { request, requestJson } from '../support/request.js';

export async function withServices(work, { orEmbedded = false } = {}) {
  const services = await startServices();
  try {
    if (!services.databaseUrl && !orEmbedded)
      throw new Error('This benchmark needs Postgres and Redis: install them, or start Docker.');
    return await work(services);
  } finally {
    await services.stop();
  }
}

/** The real server in this process, on a new database. */
export async function withServer(services, { role = 'all', clock, env }, work) {
  const database = services.databaseUrl && (await createDatabase(services.databaseUrl));
  const dataDir = mkdtempSync(join(tmpdir(), 'skillhive-bench-'));
  const adminToken = randomUUID();
  const config = new Config({
    ...(database && {
      SKILLHIVE_DATABASE_URL: database.url,
      SKILLHIVE_REDIS_URL: services.redisUrl,
      SKILLHIVE_SECRET_KEY: randomUUID(),
    }),
    SKILLHIVE_ADMIN_TOKEN: adminToken,
    SKILLHIVE_DATA_DIR: dataDir,
    SKILLHIVE_PORT: '0',
    SKILLHIVE_RATE_LIMIT: '0',
    SKILLHIVE_EMBEDDING_MODEL: 'off',
    SKILLHIVE_LOG_LEVEL: 'warn',
    ...env,
  });
  const { url, app, stop } = await startServer(config, apiRole(database ? role : 'all'), clock);

  async function createOrg(slug) {
    const { id, apiKey } = await requestJson(`${url}/v1/orgs`, adminToken, 'POST', { slug });
    return {
      id,
      apiKey,
      call: async (path, method, body) =>
        (await request(`${url}/v1/orgs/${slug}${path}`, apiKey, method, body)).text(),
      /** The owner, as the guard would hand it to a command. */
      async caller() {
        const { head, key } = await app.get(Authenticator).principalOf(apiKey);
        return { ...systemCaller(head), key, actor: key.id };
      },
    };
  }

  try {
    return await work({ url, app, databaseUrl: database?.url, createOrg });
  } finally {
    await stop();
    if (database) await database.drop();
    rmSync(dataDir, { recursive: true, force: true });
  }
}
