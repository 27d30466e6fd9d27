import { shellWord } from '#libs/shared/client';
import { clientFor } from '../connection/client.js';
import type { Server } from '../connection/server.js';
import { Failure } from '../failure.js';

/** What people paste in place of the server's address: a page of the console, the docs, or the URL for MCP. */
const BELOW_SERVER = /(?<!\/)\/(manage|docs|v1|client)(\/.*)?$/;

const health = (server: Server) => clientFor(server, { retries: 0, timeoutMs: 15_000 }).health();

const responds = (server: Server) =>
  health(server).then(
    () => true,
    () => false,
  );

/** The address as given is tried first, because a server may be mounted at such a path. */
export async function assertResponds(server: Server): Promise<void> {
  try {
    await health(server);
  } catch (error) {
    const url = server.url.replace(BELOW_SERVER, '');
    if (url === server.url || !(await responds({ ...server, url }))) throw error;
    throw new Failure(
      'invalid_url',
      `${server.url} is a path on the server, and setup needs the server's own address. ` +
        `Run "skillhive setup ${shellWord(url)}".`,
    );
  }
}
