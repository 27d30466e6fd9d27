// Provides Postgres and Redis to the tests and the benchmarks.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import pg from 'pg';
import { Supervised } from './supervised.js';

const CHOICES = ['urls', 'containers', 'local', 'embedded'];
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export function findProgram(name) {
  // Debian keeps the Postgres server off the PATH, and other servers off a user's.
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort((a, b) => b - a) : [];
  const folders = [
    ...process.env.PATH.split(delimiter),
    ...versions.map((v) => `${DEBIAN_POSTGRES}/${v}/bin`),
    '/usr/sbin',
  ];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function untilItAnswers(name, ping) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await ping();
    } catch (cause) {
      if (attempt === 300) throw new Error(`${name} did not start.`, { cause });
      await sleep(100);
    }
  }
}

/** `stop` ends the server and removes its folder. */
export function localServer({ name, url, program, args, folder, user, ping, signal = 'SIGINT' }) {
  const server = new Supervised({
    name,
    program: findProgram(program),
    args,
    options: { stdio: 'ignore', cwd: folder, ...user },
    untilReady: () => untilItAnswers(name, ping),
  });
  return Object.assign(server, {
    url,
    async stop() {
      await server.retire(signal);
      rmSync(folder, { recursive: true, force: true });
    },
  });
}

export const hasLocalServers = () => ['initdb', 'postgres', 'redis-server'].every(findProgram);

/** A new cluster, not yet started. */
export async function localPostgres(settings = [], parent = tmpdir()) {
  const port = await freePort();
  const folder = mkdtempSync(join(parent, 'skillhive-postgres-'));
  // Postgres refuses to run as root.
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const initArgs = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  execFileSync(findProgram('initdb'), initArgs, { ...user, cwd: folder, stdio: 'pipe' });

  const args = ['-D', folder, '-p', String(port), '-h', '127.0.0.1', '-k', '', '-N', '300', ...settings];
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const ping = () => query(url, 'SELECT');
  return localServer({ name: 'Postgres', url, program: 'postgres', args, folder, user, ping });
}

/** Not yet started. It saves nothing, so each start finds it empty. */
export async function localRedis(settings = []) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'skillhive-redis-'));
  const args = ['--port', String(port), '--bind', '127.0.0.1', '--save', '', ...settings];
  const url = `redis://127.0.0.1:${port}`;
  const ping = () => redisCommand(url, 'PING');
  return localServer({ name: 'Redis', url, program: 'redis-server', args, folder, ping });
}

export async function started(preparing) {
  const server = await preparing;
  await server.start();
  return server;
}

async function startContainers() {
  const { PostgreSqlContainer } = await import('@testcontainers/postgresql');
  const { RedisContainer } = await import('@testcontainers/redis');
  const [postgres, redis] = await Promise.all([
    new PostgreSqlContainer('postgres:15-alpine').start(),
    new RedisContainer('redis:7-alpine').start(),
  ]);
  return [
    { url: postgres.getConnectionUri(), stop: () => postgres.stop() },
    { url: redis.getConnectionUrl(), stop: () => redis.stop() },
  ];
}

/** Looks only at variables and files: testcontainers' own detection would try Docker's sockets. */
function choose(env) {
  const forced = env.SKILLHIVE_TEST_SERVICES;
  if (forced && !CHOICES.includes(forced))
    throw new Error(`SKILLHIVE_TEST_SERVICES must be one of ${CHOICES.join(', ')}.`);
  if (forced) return forced;
  if (env.SKILLHIVE_TEST_DATABASE_URL && env.SKILLHIVE_TEST_REDIS_URL) return 'urls';
  if (env.DOCKER_HOST || existsSync('/var/run/docker.sock')) return 'containers';
  return hasLocalServers() ? 'local' : 'embedded';
}

/** The URLs are undefined for the embedded default. Without `fsync`, a local Postgres loses nothing unless the machine dies. */
export async function startServices({ env = process.env, fsync = true } = {}) {
  const choice = choose(env);
  const start = {
    urls: () => [{ url: env.SKILLHIVE_TEST_DATABASE_URL }, { url: env.SKILLHIVE_TEST_REDIS_URL }],
    containers: startContainers,
    local: () => Promise.all([localPostgres(fsync ? [] : ['-F']), localRedis()].map(started)),
    embedded: () => [],
  };
  const [postgres, redis] = await start[choice]();
  const stop = () => Promise.all([postgres?.stop?.(), redis?.stop?.()]);
  return { choice, databaseUrl: postgres?.url, redisUrl: redis?.url, stop };
}

export async function query(connectionString, text, values) {
  // If the server dies, the query fails with the same error.
  const client = new pg.Client({ connectionString }).on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export function redisCommand(url, ...command) {
  const redis = new Redis(url, { retryStrategy: () => null }).on('error', () => {});
  return redis.call(...command).finally(() => redis.disconnect());
}

/** A database of its own on the given server, as a copy of the one that `template` names. */
export async function createDatabase(serverUrl, template = 'template1') {
  const name = `skillhive_test_${crypto.randomUUID().replaceAll('-', '')}`;
  await query(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  return { name, url, drop: () => query(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`) };
}
