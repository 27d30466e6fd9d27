import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { MARKETPLACE_FILE, pluginFolderOf } from '#libs/formats/skill-format';
import { withParents } from '#libs/shared/kernel';
import { changedPaths } from '../learn/git-diff.js';
import type { LocalSource } from './local-source.js';

/** The source with only the skills and plugins that differ from where the branch left `ref`. */
export async function changedPartOf(
  source: LocalSource,
  ref: string,
  env: NodeJS.ProcessEnv,
): Promise<LocalSource> {
  const isFolder = (await stat(source.location)).isDirectory();
  const paths = await changedPaths(isFolder ? source.location : dirname(source.location), ref, env);
  const isArchive = !isFolder && basename(source.location).toLowerCase() !== 'skill.md';
  const isAnyChanged = isArchive ? paths.includes(basename(source.location)) : paths.length > 0;
  const touched = new Set(paths.flatMap(withParents));
  // A changed link or submodule above a skill changes the skill too.
  const exact = new Set(paths);
  const isChanged = (path: string) =>
    isArchive || path === '.'
      ? isAnyChanged
      : touched.has(path) || withParents(path).some((parent) => exact.has(parent));
  // A marketplace can give any of its plugins hooks and servers.
  const isMarketplaceChanged = paths.some((path) => path.endsWith(MARKETPLACE_FILE));
  const isPluginChanged = ({ path }: { path: string }) =>
    isMarketplaceChanged || isChanged(pluginFolderOf(path) ?? path);
  return {
    ...source,
    // What a skill links to may be anywhere in the tree.
    skills: source.skills.filter(({ path, reachesOut }) => (reachesOut ? isAnyChanged : isChanged(path))),
    skipped: source.skipped.filter(({ path }) => isChanged(path)),
    plugins: source.plugins.filter(isPluginChanged),
    skippedPlugins: source.skippedPlugins.filter(isPluginChanged),
  };
}
