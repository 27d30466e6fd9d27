// Hooks load this file, so it imports no package.
import { readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '#libs/shared/kernel';
import { digestOfFiles, isJunk, isLeftover, type HashedFile } from '#libs/formats/skill-copy';
import { entryAt, isExecutable, readPlainFileSync } from '../disk-entry.js';

export interface FolderFile {
  /** Below the folder, with `/`. */
  path: string;
  absolute: string;
  stats: Stats;
}

/** How much of a folder is looked at. */
export interface Budget {
  files: number;
  bytes: number;
}

/** Above this, a folder is no skill. */
export const WHOLE: Budget = { files: 5000, bytes: 256 << 20 };

/** All that is no folder, SKILL.md first. It follows no link, and a repository counts as one entry. */
export function* filesIn(
  folder: string,
  isSkipped: (name: string, path: string) => boolean,
  prefix = '',
): Generator<FolderFile> {
  const names = readdirSync(folder);
  for (const name of names.sort(
    (left, right) => Number(right === 'SKILL.md') - Number(left === 'SKILL.md'),
  )) {
    const [absolute, path] = [join(folder, name), prefix + name];
    const stats = isSkipped(name, path) ? undefined : entryAt(absolute);
    if (stats?.isDirectory() && name !== '.git') yield* filesIn(absolute, isSkipped, `${path}/`);
    else if (stats) yield { path, absolute, stats };
  }
}

/** `irregular` is a folder with a link or another thing that no version has. */
export function hashFiles(
  folder: string,
  isSkipped: (name: string, path: string) => boolean,
  budget: Budget,
): HashedFile[] | 'too large' | 'irregular' {
  const files: FolderFile[] = [];
  let bytes = 0;
  for (const file of filesIn(folder, isSkipped)) {
    if (!file.stats.isFile()) return 'irregular';
    if (files.push(file) > budget.files || (bytes += file.stats.size) > budget.bytes) return 'too large';
  }
  return files.map(({ path, absolute, stats }) => ({
    path,
    sha256: sha256(readPlainFileSync(absolute)),
    executable: isExecutable(stats),
  }));
}

function digestWithout(isSkipped: (name: string) => boolean, folder: string, budget: Budget) {
  try {
    const files = entryAt(folder)?.isDirectory() && hashFiles(folder, isSkipped, budget);
    return Array.isArray(files) ? digestOfFiles(files) : undefined;
  } catch {
    // What cannot be read is no version.
    return undefined;
  }
}

/** The version that this folder is, less what running it leaves behind. */
export const contentDigestOf = (folder: string, budget: Budget): string | undefined =>
  digestWithout((name) => isJunk(name) || isLeftover(name), folder, budget);

/** The versions that this folder may be: without what running it leaves behind, and with it. */
export function digestsOf(folder: string): string[] {
  const digests = [contentDigestOf(folder, WHOLE), digestWithout(isJunk, folder, WHOLE)];
  return [...new Set(digests)].flatMap((digest) => digest ?? []);
}
