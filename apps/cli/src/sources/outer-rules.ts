import { readFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { GITIGNORE, IgnoreRules } from '#libs/formats/files';
import { SKILL_FILE } from '#libs/formats/skill-format';
import { foldersUpToRoot } from '../transcripts/repository.js';

/** The ignore rules that reach a folder from above, and the folder's path as they see it. */
export interface OuterRules {
  rules: IgnoreRules;
  base: string;
}

/** Outermost first, up to the top of the repository if there is one. */
export const foldersAbove = (folder: string): string[] => foldersUpToRoot(folder).slice(1).reverse();

/** So a skill has the same files whether it is installed with its tree or by itself, as an update does. */
export async function outerRulesOf(root: string): Promise<OuterRules> {
  const folders = foldersAbove(root);
  const pathOf = (folder: string) =>
    relative(folders[0] ?? root, folder)
      .replaceAll(sep, '/')
      .replace(/.$/s, '$&/');
  const base = pathOf(root);
  let rules = new IgnoreRules();
  for (const folder of folders) {
    const gitignore = await readFile(join(folder, GITIGNORE)).catch(() => undefined);
    const next = gitignore && rules.with(pathOf(folder), gitignore).entering(base);
    // One that ignores everything here, as a home folder's may, cannot be meant for a folder that the user has named.
    if (next && !next.reasonFor(base + SKILL_FILE)) rules = next;
  }
  return { rules, base };
}
