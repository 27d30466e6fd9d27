import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, readFile, rename, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure } from '../failure.js';

const CAUSES: Record<string, string | undefined> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
};
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export const keyFileOf = (file: string): string => `${file}.key`;

/** For `catch`. It passes on what is not the file system's. */
export const cannot =
  (verb: string, file: string) =>
  (error: unknown): never => {
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new Failure('file_error', `Cannot ${verb} ${file}: ${CAUSES[code] ?? code}.`) : error;
  };

/** Undefined if the file holds something else. */
export async function keyIn(keyFile: string): Promise<string | undefined> {
  const key = (await readFile(keyFile, 'latin1').catch(cannot('read', keyFile))).trim();
  return /^[0-9a-f]{64}$/.test(key) ? key : undefined;
}

async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

/** A file that only its owner can read, and that gets its name once `fill` has succeeded and it is on disk. */
export async function writeWhole<Result>(
  file: string,
  fill: (handle: FileHandle) => Promise<Result>,
): Promise<Result> {
  const partial = `${file}.${randomBytes(4).toString('hex')}.partial`;
  const discard = () => rmSync(partial, { force: true });
  const interrupt = (signal: NodeJS.Signals) => {
    discard();
    process.kill(process.pid, signal);
  };
  const handle = await open(partial, 'wx+', 0o600).catch(cannot('write', file));
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    const result = await fill(handle);
    await handle.sync();
    await rename(partial, file);
    await syncFolder(dirname(file));
    return result;
  } catch (error) {
    return cannot('write', file)(error);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    await handle.close();
    discard();
  }
}

/** From the start, whatever has been read or written. The handle stays open. */
export async function* contentOf(handle: FileHandle): AsyncGenerator<Buffer> {
  for (let position = 0; ;) {
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.allocUnsafe(1 << 16), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
