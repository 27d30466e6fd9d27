// The entry point of the thread that runs PGlite. It speaks the Postgres wire protocol over its port.
import { closeSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { DISK_FULL_EXIT, isDiskFull } from './disk.js';
import { unpackEmptyDatabase } from './empty-database.js';
import { ReplyWriter } from './reply-writer.js';

interface OpenFile {
  /** The host's descriptor. A directory has none. */
  nfd?: number;
  node: unknown;
}
interface HostFileSystem {
  stream_ops: {
    fsync?: (file: OpenFile) => number;
    write: (file: OpenFile, bytes: Uint8Array, offset: number, length: number, position: number) => number;
  };
  realPath(node: unknown): string;
  convertNodeCode(error: { code?: string }): number;
  tryFSOperation<Result>(operation: () => Result): Result;
}

/** PGlite occupies all of its buffers from the start, 128 MB by default. The system's file cache holds the rest. */
const BUFFERS = ['shared_buffers=32MB', 'wal_buffers=4MB'];

/** Whether the disk has refused a write during the present work. */
let hasRunOutOfRoom = false;

/** Ends the thread at once. PGlite would swallow an error, and go on with whatever the failure has left. */
function exitIfOutOfRoom(error?: unknown): void {
  if (hasRunOutOfRoom || isDiskFull(error)) process.exit(DISK_FULL_EXIT);
}

function onAbort(): never {
  exitIfOutOfRoom();
  process.exit(1);
}

function syncPath(path: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function syncTree(folder: string): void {
  for (const path of ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })])
    syncPath(join(folder, path));
}

/** PGlite's file system accepts fsync and does nothing. This one passes it on, and tells a full disk. */
class DurableFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    const passSyncOn = (module: unknown) => {
      const { NODEFS } = module as { NODEFS: HostFileSystem };
      NODEFS.stream_ops.fsync = (file) =>
        NODEFS.tryFSOperation(() => {
          if (file.nfd === undefined) syncPath(NODEFS.realPath(file.node));
          else fsyncSync(file.nfd);
          return 0;
        });
    };
    const noteFullDisk = (module: unknown) => {
      const { NODEFS } = module as { NODEFS: HostFileSystem };
      const { write } = NODEFS.stream_ops;
      NODEFS.stream_ops.write = (file, bytes, offset, length, position) => {
        const written = write(file, bytes, offset, length, position);
        hasRunOutOfRoom ||= written < length;
        return written;
      };
      const convert = NODEFS.convertNodeCode.bind(NODEFS);
      NODEFS.convertNodeCode = (error) => {
        hasRunOutOfRoom ||= isDiskFull(error);
        return convert(isDiskFull(error) ? { code: 'ENOSPC' } : error);
      };
    };
    const preRun = [...(emscriptenOpts.preRun ?? []), passSyncOn, noteFullDisk];
    return { emscriptenOpts: { ...emscriptenOpts, onAbort, preRun } };
  }
}

function open(folder: string): Promise<PGlite> {
  // -F turns fsync off, and the default method, fdatasync, is an empty stub in this build.
  const startParams = PGlite.defaultStartParams.filter((param) => param !== '-F');
  return PGlite.create({
    fs: new DurableFS(folder),
    startParams: [...startParams, ...['wal_sync_method=fsync', ...BUFFERS].flatMap((each) => ['-c', each])],
  });
}

/** A first start that is killed half-way must leave no folder that looks like a database. */
async function initialise(folder: string): Promise<void> {
  const unfinished = `${folder}.new`;
  const discard = () => rmSync(unfinished, { recursive: true, force: true });
  discard();
  process.once('exit', discard);
  await unpackEmptyDatabase(unfinished);
  syncTree(unfinished);
  renameSync(unfinished, folder);
  syncPath(dirname(folder));
}

const port = parentPort;
if (!port) throw new Error('This file runs as a worker thread.');
const { folder } = workerData as { folder: string };
const database = await (existsSync(folder) ? Promise.resolve() : initialise(folder))
  .then(() => open(folder))
  .catch((error: unknown) => {
    exitIfOutOfRoom(error);
    throw error;
  });

const replies = new ReplyWriter((bytes) => port.postMessage(bytes, [bytes.buffer]));

async function handle(message: Uint8Array | 'close'): Promise<void> {
  if (message === 'close') {
    await database.close();
    port?.close();
    return;
  }
  hasRunOutOfRoom = false;
  await database.execProtocolRawStream(message, { onRawData: (chunk) => replies.write(chunk) });
  replies.flush();
}

let previous = Promise.resolve();
port.on('message', (message: Uint8Array | 'close') => {
  previous = previous.then(() => handle(message));
});
port.postMessage('ready');
