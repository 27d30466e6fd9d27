import { mkdirSync, writeFileSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { SKILL_FILE, type BundleFile } from '#libs/formats/skill-format';
import { readPlainFileSync } from './disk-entry.js';
import { Failure } from './failure.js';

export { entryAt, isExecutable } from './disk-entry.js';

/** For a small file this is several times cheaper than the thread pool. The pause lets timers and signals through. */
export const readPlainFile = (path: string): Promise<Buffer> => setImmediate(path).then(readPlainFileSync);

/** Fewer bytes if the file is shorter. */
export async function readStart(path: string, length: number): Promise<Buffer> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length)).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** Of a link, only the link goes. */
export const discard = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

/** The folder must be new, so it holds no link to write through. It has a SKILL.md only once it is whole. */
export function writeSkill(folder: string, files: readonly BundleFile[]): void {
  mkdirSync(folder);
  const rank = ({ path }: BundleFile) => Number(path === SKILL_FILE);
  for (const { path, bytes, executable } of files.toSorted((left, right) => rank(left) - rank(right))) {
    const target = join(folder, path);
    if (path.includes('/')) mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, bytes, { flag: 'wx', mode: executable ? 0o777 : 0o666 });
  }
}

export const notAFolder = (path: string): Failure =>
  new Failure('not_a_folder', `${path} is not a folder. Move it away, or name another place.`);
