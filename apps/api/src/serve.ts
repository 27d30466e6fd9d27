import { listenerOf, runUntilStopped, type Role } from '#libs/admin/server';
import { serveConsole } from './console.js';
import { serveOpenApi } from './openapi.js';
import { welcome } from './welcome.js';

export { checkSetup } from './doctor/setup.js';

/** Past Node's default of 511, connections that arrive together are dropped or reset. The kernel may allow fewer. */
const LISTEN_BACKLOG = 65_535;

/** Serves the API and the console. As `all`, the process does the workers' jobs too. */
export const apiRole = (name: 'all' | 'api'): Role => ({
  name,
  extend(app) {
    serveOpenApi(app);
    serveConsole(app.getHttpAdapter().getInstance());
  },
  listen: (app, { host, port }) =>
    listenerOf(app.getHttpServer(), app.listen({ port, host, backlog: LISTEN_BACKLOG }), {
      host,
      port,
      variable: 'SKILLHIVE_PORT',
    }),
});

export const serve = (role: 'all' | 'api', env: NodeJS.ProcessEnv): Promise<void> =>
  runUntilStopped(apiRole(role), env, (server, config) => welcome(server, config, env));
