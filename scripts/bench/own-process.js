import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createDatabase } from '../../test/support/services.js';
import { request, requestJson } from '../support/request.js';
import { installationEnv, serverProcess } from '../support/server-process.js';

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

/** `skillhive serve` on a new database, with default settings but for these. It inherits Node's flags, such as --cpu-prof. */
export async function withServerProcess(services, settings, work) {
  const database = await createDatabase(services.databaseUrl);
  const env = installationEnv(database.url, services.redisUrl, settings);
  const processWith = (more) =>
    serverProcess({ env: { ...env, ...more }, log: 'ignore', nodeArgs: process.execArgv });
  let server = processWith({});

  /** At the same address, with further settings. */
  async function restart(more) {
    const { port } = new URL(server.url);
    await server.end();
    server = processWith({ ...more, SKILLHIVE_PORT: port });
    await server.start();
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
    await server.start();
    const result = await work({
      createOrg,
      databaseUrl: database.url,
      restart,
      get pid() {
        return server.pid;
      },
    });
    if (server.deaths.length > 0) throw new Error(`The server ended with ${server.deaths[0]}.`);
    return result;
  } finally {
    await server.end();
    await database.drop();
  }
}
