import { Config } from '#libs/platform';
import { startServer, type Role } from './server.js';
import { welcome } from './welcome.js';

export { startServer, type Role, type Server } from './server.js';

const STOP_TIMEOUT_MS = 20_000;

/** Runs the server until a signal ends it. Requests that are under way are answered first. */
export async function serve({ role, env }: { role: Role; env: NodeJS.ProcessEnv }): Promise<void> {
  const config = new Config(env);
  // A terminal signals npm and its child alike, and npm passes its own on: repeats must be harmless.
  const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const server = await startServer(config, role);
  process.stdout.write(welcome(server, config, env));

  await signalled;
  setTimeout(() => process.exit(1), STOP_TIMEOUT_MS).unref();
  await server.stop();
}
