import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { Extract } from 'tar-stream';
import type { ArchiveBudget } from './archive-budget.js';
import { toTreePath } from './archive-path.js';
import { fileInMemory, type TreeEntry, type TreeFile } from './entry.js';

const BLOCK = 512;

export function readTarGz(archive: Buffer, budget: ArchiveBudget): Promise<TreeEntry[]> {
  return readTar(inflated(archive), budget);
}

/** It starts once it is read, so that no error comes before there is a listener. */
async function* inflated(archive: Buffer): AsyncIterable<Buffer> {
  yield* createGunzip({ chunkSize: 64 * 1024 }).end(archive) as AsyncIterable<Buffer>;
}

export async function readTar(
  source: Iterable<Buffer> | AsyncIterable<Buffer>,
  budget: ArchiveBudget,
): Promise<TreeEntry[]> {
  // Most commands load this file, and few read a tar.
  const { default: tar } = await import('tar-stream');
  const extract = tar.extract();
  const [entries] = await Promise.all([collect(extract, budget), pipeline(metered(source, budget), extract)]);
  return entries;
}

/** Counts the stream itself, so that headers and padding cost what content does. */
async function* metered(source: Iterable<Buffer> | AsyncIterable<Buffer>, budget: ArchiveBudget) {
  let tail = Buffer.alloc(0);
  for await (const chunk of source) {
    budget.addBytes(chunk.length);
    tail = Buffer.concat([tail, chunk.subarray(-BLOCK)]).subarray(-BLOCK);
    yield chunk;
  }
  // A tar cut between two entries would otherwise pass for a smaller one.
  if (tail.length < BLOCK || tail.some((byte) => byte !== 0)) throw new Error('it lacks a tar file’s end');
}

async function collect(extract: Extract, budget: ArchiveBudget): Promise<TreeEntry[]> {
  const entries: TreeEntry[] = [];
  const files = new Map<string, TreeFile>();
  for await (const member of extract) {
    budget.addEntries(1);
    const { name, type, mode, linkname } = member.header;
    const path = toTreePath(name);
    if (type === 'directory') {
      member.resume();
      continue;
    }
    const chunks: Buffer[] = [];
    for await (const chunk of member as AsyncIterable<Buffer>) chunks.push(chunk);
    const target = linkname || '';
    // A hard link is a second name for an earlier member.
    const twin = type === 'link' ? files.get(posix.normalize(target)) : undefined;
    if (type === 'file' || type === 'contiguous-file') {
      const file = fileInMemory(path, Buffer.concat(chunks), mode);
      files.set(path, file);
      entries.push(file);
    } else if (twin) {
      budget.addBytes(twin.size);
      entries.push({ ...twin, path });
    } else if (type === 'symlink') entries.push({ path, kind: 'symlink', target });
    else if (type === 'link') entries.push({ path, kind: 'symlink', target: `/${target}` });
    else entries.push({ path, kind: 'special' });
  }
  return entries;
}
