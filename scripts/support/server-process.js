import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Supervised } from '../../test/support/supervised.js';

/** The `skillhive` command of a built checkout. */
export const cliOf = (checkout) => resolve(checkout, 'dist/apps/cli/src/main.js');
export const CLI = cliOf(fileURLToPath(new URL('../..', import.meta.url)));
const READY = /ready at (\S+)\n|worker is running/;

/** Resolves once the process serves, with its URL unless it is a worker. */
export const whenReady = ({ stdout }) =>
  new Promise((resolve) => {
    let output = '';
    stdout.on('data', function read(chunk) {
      const ready = READY.exec((output += chunk));
      if (!ready) return;
      stdout.off('data', read);
      resolve(ready[1]);
    });
  });

/** `skillhive serve --role <role>`, not yet started. An API node has a `url` while it serves. */
export function serverProcess({
  name = 'The server',
  role = 'all',
  env,
  log = 'inherit',
  nodeArgs = [],
  cli = CLI,
}) {
  const server = new Supervised({
    name,
    program: process.execPath,
    args: [...nodeArgs, cli, 'serve', '--role', role],
    options: {
      env: { PATH: process.env.PATH, SKILLHIVE_PORT: '0', SKILLHIVE_EMBEDDING_MODEL: 'off', ...env },
      stdio: ['ignore', 'pipe', log],
    },
    async untilReady(child) {
      child.once('exit', () => (server.url = undefined));
      Object.assign(server, { url: await whenReady(child), stdout: child.stdout, pid: child.pid });
    },
  });
  return server;
}

/** What the processes of one installation share. */
export const installationEnv = (databaseUrl, redisUrl, settings) => ({
  SKILLHIVE_DATABASE_URL: databaseUrl,
  SKILLHIVE_REDIS_URL: redisUrl,
  SKILLHIVE_SECRET_KEY: crypto.randomUUID(),
  SKILLHIVE_ADMIN_TOKEN: crypto.randomUUID(),
  SKILLHIVE_PORT: '0',
  SKILLHIVE_EMBEDDING_MODEL: 'off',
  ...settings,
});
