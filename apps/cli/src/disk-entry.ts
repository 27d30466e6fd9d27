// Hooks load this file, so it imports only Node.
import { constants, lstatSync, openSync, closeSync, readFileSync, type Stats } from 'node:fs';

/** What lies at a path, which may be a link that leads nowhere. */
export const entryAt = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

export const isExecutable = ({ mode }: Stats): boolean => !!(mode & 0o100);

/** It follows no link and waits for no pipe, either of which may have taken the file's place since it was listed. */
const READ_PLAIN = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export function readPlainFileSync(path: string): Buffer {
  const file = openSync(path, READ_PLAIN);
  try {
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

/** Undefined unless it is a plain file of at most this size that can be read. */
export function smallFileAt(path: string, maxBytes: number): Buffer | undefined {
  try {
    const entry = entryAt(path);
    return entry?.isFile() && entry.size <= maxBytes ? readPlainFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

export const smallTextAt = (path: string, maxBytes: number): string | undefined =>
  smallFileAt(path, maxBytes)
    ?.toString()
    .replace(/^\uFEFF/, '');
