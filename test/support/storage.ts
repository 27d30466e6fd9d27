import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase } from './services.js';

export const ADMIN_TOKEN = 'operator-token-of-the-tests';
export const hasRealServers = !!process.env.SKILLHIVE_TEST_DATABASE_URL;

/** For races and faults, which the embedded database's single session cannot show. */
export const describeOnServers = hasRealServers ? describe : describe.skip;

export interface Storage {
  /** The environment of a server that uses it. */
  env: Record<string, string>;
  drop(): Promise<void>;
}

/** An empty database, on Postgres and Redis where there are any. */
export async function createStorage(engine?: 'postgres' | 'embedded'): Promise<Storage> {
  const dataDir = mkdtempSync(join(tmpdir(), 'skillhive-data-'));
  // Copying a database that is ready takes a fraction of the time that making one does.
  const template = process.env.SKILLHIVE_TEST_TEMPLATE;
  if (engine === undefined && template) cpSync(template, dataDir, { recursive: true });
  const database =
    engine !== 'embedded' && hasRealServers
      ? await createDatabase(process.env.SKILLHIVE_TEST_DATABASE_URL)
      : undefined;
  const servers = database && {
    SKILLHIVE_DATABASE_URL: database.url,
    // Test files run side by side, and must not take each other's jobs.
    SKILLHIVE_REDIS_URL: Object.assign(new URL(process.env.SKILLHIVE_TEST_REDIS_URL), {
      pathname: process.env.JEST_WORKER_ID,
    }).href,
    SKILLHIVE_SECRET_KEY: 'secret-key-of-the-tests',
  };
  return {
    env: { SKILLHIVE_PORT: '0', SKILLHIVE_DATA_DIR: dataDir, SKILLHIVE_ADMIN_TOKEN: ADMIN_TOKEN, ...servers },
    async drop() {
      await database?.drop();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
