// Hooks load this file, so it imports no package.
import { join, sep } from 'node:path';
import {
  checksumOfFiles,
  isLeftover,
  MARKETPLACE_NAME,
  parseInventory,
  PLUGIN_INVENTORY,
  type InventoryItem,
  type ParsedInventory,
} from '#libs/formats/skill-copy';
import { smallTextAt } from '../disk-entry.js';
import { hashFiles, WHOLE, type Budget } from '../sync/folder-files.js';

const INVENTORY_BYTES = 16 << 20;

/** The first match, since a plugin may hold any path: `<marketplace>/<plugin>/<version>`, or `<marketplace>/plugins/<plugin>`. */
const IN_PLUGIN =
  /^(.*?\/(?:plugins\/cache|(?:plugins|\.tmp)\/marketplaces)\/([^/]+)\/[^/]+\/[^/]+)(?:\/(.+))?$/;

/** The plugin of Skillhive's marketplace that holds this folder, and the folder's path within it. */
export function placeInPlugin(folder: string): { root: string; path: string } | undefined {
  const [, root, marketplace, path = '.'] = IN_PLUGIN.exec(folder.replaceAll(sep, '/')) ?? [];
  return root && marketplace === MARKETPLACE_NAME ? { root, path } : undefined;
}

export const readInventory = (root: string): ParsedInventory | undefined =>
  parseInventory(smallTextAt(join(root, PLUGIN_INVENTORY), INVENTORY_BYTES) ?? '');

/**
 * A folder beyond a hook's budget counts as unedited, and one that is larger than any version as edited.
 * `others` are the paths in it that the checksum leaves out.
 */
export function differsFrom(
  { checksum }: InventoryItem,
  folder: string,
  budget: Budget,
  others: string[] = [],
): boolean {
  if (!checksum) return false;
  const skipped = new Set(others);
  try {
    const files = hashFiles(folder, (name, path) => isLeftover(name) || skipped.has(path), budget);
    if (files === 'too large') return budget === WHOLE;
    return files === 'irregular' || checksumOfFiles(files) !== checksum;
  } catch {
    // What cannot be read may be somebody's work.
    return true;
  }
}
