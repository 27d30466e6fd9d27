import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { SetupError } from '../../config.js';
import { packagePath } from '../../package-files.js';
import { createPool, type Engine } from '../engine.js';
import { ThreadSocket } from './thread-socket.js';

/**
 * Starts PGlite in a thread, so that a slow query never stalls the event loop. The caller must hold
 * the data folder's lock. If the thread fails later, its error ends the process: nothing could be served.
 */
export async function embeddedEngine(dataDir: string): Promise<Engine> {
  const folder = join(dataDir, 'database');
  const thread = new Worker(packagePath('dist/libs/platform/src/database/embedded/thread.js'), {
    workerData: { folder },
  });
  await once(thread, 'message').catch((error: unknown) => {
    throw new SetupError(`The embedded database in ${folder} did not open: ${(error as Error).message}`);
  });

  const config = {
    stream: () => new ThreadSocket(thread),
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    idleTimeoutMillis: 0,
    // A query awaited inside a transaction would otherwise wait for ever.
    connectionTimeoutMillis: 60_000,
  };
  return {
    singleSession: true,
    createPool: (setup) => createPool(config, `DEALLOCATE ALL; ${setup}`),
    async close() {
      thread.postMessage('close');
      await once(thread, 'exit');
    },
  };
}
