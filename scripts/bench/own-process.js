import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase } from '../../test/support/services.js';
import { request, requestJson } from '../support/request.js';
import { CLI, installationEnv, serverProcess } from '../support/server-process.js';
import { costOf, postmasterOf } from './cost.js';

const PROBE = new URL('cost-probe.js', import.meta.url).href;

/** Runs a module of this folder in its own process. `ask` sends it a message, and gives its response. */
export async function withChild(file, work) {
  const child = fork(new URL(file, import.meta.url), { execArgv: [], serialization: 'advanced' });
  const ask = async (message) => {
    child.send(message);
    return (await once(child, 'message'))[0];
  };
  const exited = once(child, 'exit');
  const early = exited.then(([code]) => Promise.reject(new Error(`A child process ended with ${code}.`)));
  try {
    return await Promise.race([work(ask), early]);
  } finally {
    child.kill();
    await exited;
  }
}

/**
 * `skillhive serve` on a new database, with default settings but for these. Services without URLs give the embedded
 * default, and `cli` another checkout's server. It inherits Node's flags, such as --cpu-prof.
 */
export async function withServerProcess(services, settings, work, { cli = CLI, role } = {}) {
  const database = services.databaseUrl && (await createDatabase(services.databaseUrl));
  const postmaster = database && (await postmasterOf(database.url));
  const folder = mkdtempSync(join(tmpdir(), 'skillhive-bench-'));
  const env = installationEnv(database?.url, services.redisUrl, {
    SKILLHIVE_DATA_DIR: join(folder, 'data'),
    ...settings,
  });
  const nodeArgs = [...process.execArgv, '--import', PROBE];
  let server, probe;

  async function start(more, options) {
    probe = join(folder, `${performance.now()}.sock`);
    const all = { ...env, ...more, BENCH_PROBE: probe };
    server = serverProcess({ env: all, log: 'ignore', nodeArgs, cli, role, ...options });
    await server.start();
  }

  /** At the same address, with further settings or in another role. */
  async function restart(more, options) {
    const { port } = new URL(server.url);
    await server.end();
    await start({ ...more, SKILLHIVE_PORT: port }, options);
  }

  async function createOrg(slug) {
    const { apiKey } = await requestJson(`${server.url}/v1/orgs`, env.SKILLHIVE_ADMIN_TOKEN, 'POST', {
      slug,
    });
    const base = `${server.url}/v1/orgs/${slug}`;
    const send = (path, method, body) => request(base + path, apiKey, method, body);
    return { base, apiKey, send, call: async (...args) => (await send(...args)).text() };
  }

  try {
    await start();
    const result = await work({
      url: server.url,
      cli,
      createOrg,
      databaseUrl: database?.url,
      restart,
      costOf: (task) => costOf({ pid: server.pid, postmaster, probe }, task),
      get pid() {
        return server.pid;
      },
    });
    if (server.deaths.length > 0) throw new Error(`The server ended with ${server.deaths[0]}.`);
    return result;
  } finally {
    await server.end();
    await database?.drop();
    rmSync(folder, { recursive: true, force: true });
  }
}
