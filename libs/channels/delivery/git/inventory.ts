import { foldPath, type StoredFile } from '#libs/shared/contracts';
import { withParents } from '#libs/shared/kernel';
import {
  checksumOfFiles,
  inventoryText,
  PLUGIN_INVENTORY,
  type InventoryItem,
  type PluginInventory,
} from '#libs/formats/skill-copy';
import type { Skill } from '#libs/library/skills';
import { isSafeName, safeName } from './safe-names.js';

export const itemOf = ({ key, revision }: Skill, checksum?: string): InventoryItem => ({
  key,
  digest: revision.digest,
  checksum,
});

/** Undefined if a file must be renamed on its way. */
export function checksumOf(files: readonly StoredFile[]): string | undefined {
  if (!files.every(({ path }) => path.split('/').every(isSafeName))) return undefined;
  return checksumOfFiles(files.map(({ path, sha256 }) => ({ path, sha256 })));
}

/** Whether a file would take the inventory's place on some file system. */
export function displacesInventory(path: string): boolean {
  const folded = foldPath(path.replace(/\p{Cf}/gu, ''));
  return withParents(PLUGIN_INVENTORY).includes(folded) || folded.startsWith(`${PLUGIN_INVENTORY}/`);
}

const asCheckedOut = (path: string) => (path === '.' ? path : path.split('/').map(safeName).join('/'));

/** A skill's member of the inventory's `skills`. It is written once, for all the views that have the skill. */
export const inventoryLine = (path: string, item: InventoryItem): string =>
  `${JSON.stringify(asCheckedOut(path))}:${JSON.stringify(item)}`;

export function inventoryOf(about: Omit<PluginInventory, 'skills'>, lines: readonly string[]): string {
  const empty = inventoryText({ ...about, skills: {} });
  const at = empty.lastIndexOf('{}') + 1;
  return empty.slice(0, at) + lines.join(',') + empty.slice(at);
}
