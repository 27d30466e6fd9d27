import { spawn } from 'node:child_process';
import {
  existsSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findLocalServer } from '#libs/shared/local';
import { Failure } from '../failure.js';
import { poll } from '../poll.js';
import type { Context } from './server.js';

const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 60_000;
const LOG_BYTES_KEPT = 1024 * 1024;
const LOG_LINES_SHOWN = 15;

interface Launch {
  hasEnded: boolean;
  /** The end of what this launch wrote. */
  output(): string;
}

const logPath = (dataDir: string) => join(dataDir, 'server.log');

function openLog(path: string): number {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size > LOG_BYTES_KEPT) renameSync(path, `${path}.1`);
  return openSync(path, 'a', 0o600);
}

function launch({ env, dataDir }: Context): Launch {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const log = openLog(logPath(dataDir));
  const start = fstatSync(log).size;
  const launched: Launch = {
    hasEnded: false,
    output() {
      const lines = readFileSync(logPath(dataDir)).subarray(start).toString().trimEnd().split('\n');
      return lines.slice(-LOG_LINES_SHOWN).join('\n');
    },
  };
  // The server runs in another folder.
  const certificates = env.NODE_EXTRA_CA_CERTS && resolve(env.NODE_EXTRA_CA_CERTS);
  const model = env.SKILLHIVE_EMBEDDING_MODEL;
  const modelFolder = model && existsSync(model) ? resolve(model) : model;
  const end = () => (launched.hasEnded = true);
  spawn(process.execPath, [fileURLToPath(new URL('../main.js', import.meta.url)), 'serve'], {
    cwd: dataDir,
    env: {
      ...env,
      SKILLHIVE_DATA_DIR: dataDir,
      NODE_EXTRA_CA_CERTS: certificates,
      SKILLHIVE_EMBEDDING_MODEL: modelFolder,
    },
    stdio: ['ignore', log, log],
    detached: true,
    windowsHide: true,
  })
    .on('error', end)
    .on('exit', end)
    .unref();
  closeSync(log);
  return launched;
}

/** Waits for the data folder's server, starting one if none holds the folder, and gives its URL. */
export async function ensureLocalServer(context: Context): Promise<string> {
  const { dataDir, terminal } = context;
  let launched: Launch | undefined;
  const readyUrl = async () => {
    const server = await findLocalServer(dataDir);
    if (server?.url && launched) terminal.note(`It runs at ${server.url}; "skillhive stop" ends it.`);
    // Another command may have won the race to start it, which serves as well.
    if (server) return server.url ?? undefined;
    if (launched?.hasEnded) {
      const message = `The local server did not start. The end of ${logPath(dataDir)}:`;
      throw new Failure('start_failed', `${message}\n${launched.output()}`);
    }
    if (!launched) terminal.note('Starting the local server in the background…');
    launched ??= launch(context);
    return undefined;
  };
  const url = await terminal.progress('Waiting for the local server', null, () =>
    poll(START_TIMEOUT_MS, readyUrl),
  );
  if (url) return url;
  const waited = `${START_TIMEOUT_MS / 1000} s`;
  throw new Failure(
    'start_failed',
    `The local server is not ready after ${waited}. See ${logPath(dataDir)}.`,
  );
}

/** Ends the data folder's server and gives its process id; null if none was running. */
export async function stopLocalServer({ dataDir, terminal }: Context): Promise<number | null> {
  // A server that is too busy to give its id is asked again.
  const serverPid = async () => {
    const server = await findLocalServer(dataDir);
    return server ? (server.pid ?? undefined) : null;
  };
  const stillRunning = (which: string) =>
    new Failure('stop_failed', `${which} is still running after ${STOP_TIMEOUT_MS / 1000} s.`);

  return terminal.progress('Stopping the local server', null, async () => {
    const pid = await poll(STOP_TIMEOUT_MS, serverPid);
    if (pid === undefined) throw stillRunning(`The server that holds ${dataDir}`);
    if (pid === null) return null;
    process.kill(pid, 'SIGTERM');
    const hasEnded = async () => {
      const current = await serverPid();
      return current === undefined || current === pid ? undefined : true;
    };
    if (await poll(STOP_TIMEOUT_MS, hasEnded)) return pid;
    throw stillRunning(`Process ${pid}`);
  });
}
