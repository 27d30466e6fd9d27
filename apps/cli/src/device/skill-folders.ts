import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isLeftover } from '#libs/formats/skill-copy';

/** Codex looks for skills in folders within folders. */
const MAX_DEPTH = 5;
const MAX_FOLDERS = 20_000;

/** The folders and links in a folder, less the hidden ones. What cannot be listed, no agent can load. */
export function foldersIn(dir: string): string[] {
  try {
    return readdirSync(dir, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
      .filter(({ name }) => !name.startsWith('.') && !isLeftover(name))
      .map(({ name }) => join(dir, name));
  } catch {
    return [];
  }
}

/** The skills below a folder, the nearest first. It follows links, as agents do. */
export function skillFoldersIn(dir: string): string[] {
  const skills: string[] = [];
  const queue = foldersIn(dir).map((path) => ({ path, depth: 1 }));
  for (const { path, depth } of queue) {
    if (existsSync(join(path, 'SKILL.md'))) skills.push(path);
    else if (depth < MAX_DEPTH && queue.length < MAX_FOLDERS)
      for (const inner of foldersIn(path)) queue.push({ path: inner, depth: depth + 1 });
  }
  return skills;
}
