import { readdir, readFile } from 'node:fs/promises';
import { runMigrations as migrateQueues } from 'bullmq';
import { Migrator, sql, type Migration } from 'kysely';
import type pg from 'pg';
import { sha256 } from '#libs/kernel';
import { SetupError } from '../config.js';
import { packagePath } from '../package-files.js';
import { APP_ROLE, Database, kyselyOver } from './database.js';

export async function readMigrations(): Promise<Record<string, Migration>> {
  const migrations: Record<string, Migration> = {};
  for (const file of await readdir(packagePath('migrations'))) {
    if (!file.endsWith('.sql')) continue;
    const script = await readFile(packagePath(`migrations/${file}`), 'utf8');
    migrations[file.replace(/\.sql$/, '')] = {
      up: async (db) => {
        await sql.raw(script).execute(db);
      },
    };
  }
  return migrations;
}

/** Applies pending migrations in one transaction, under a lock that other starting nodes wait for. Gives their names. */
export async function migrate(ownerPool: pg.Pool): Promise<string[]> {
  const migrator = new Migrator({
    db: kyselyOver(ownerPool),
    provider: { getMigrations: readMigrations },
    migrationTableSchema: 'skillhive_migrations',
  });
  const { error, results = [] } = await migrator.migrateToLatest();
  if (!error) return results.map(({ migrationName }) => migrationName);
  const { message } = error as Error;
  throw new SetupError(
    message.startsWith('corrupted migrations')
      ? `A later release of Skillhive has migrated this database. Upgrade this one. (${message})`
      : `The database could not be migrated: ${message}`,
  );
}

/** The same on every node of one installation, and different for any other. */
export async function installationId(ownerPool: pg.Pool): Promise<string> {
  const { rows } = await ownerPool.query(
    'SELECT current_database(), min(timestamp) FROM skillhive_migrations.kysely_migration',
  );
  return sha256(JSON.stringify(rows)).slice(0, 8);
}

/** BullMQ's own tables, for when no Redis is given. Jobs are wake-ups and hold no org's data. */
export function installQueueTables(ownerPool: pg.Pool): Promise<void> {
  return new Database(ownerPool).withConnection(async (client) => {
    await migrateQueues(client);
    await client.query(`
      SELECT pg_advisory_xact_lock(hashtext('skillhive queue grants'));
      -- BullMQ makes a sequence for each queue on its first use.
      GRANT USAGE, CREATE ON SCHEMA bullmq TO ${APP_ROLE};
      GRANT ALL ON ALL TABLES IN SCHEMA bullmq TO ${APP_ROLE};
      GRANT ALL ON ALL SEQUENCES IN SCHEMA bullmq TO ${APP_ROLE}`);
  });
}
