import { foldPath } from '#libs/shared/contracts';
import { sha256, withParents } from '#libs/shared/kernel';
import {
  checksumOfFiles,
  inventoryText,
  PLUGIN_INVENTORY,
  type InventoryItem,
  type PluginInventory,
} from '#libs/formats/skill-copy';
import type { BundleFile } from '#libs/formats/skill-format';
import type { Skill } from '#libs/library/skills';
import { isSafeName, safeName } from './safe-names.js';

/** A skill in a plugin's folder. */
export interface PlacedSkill {
  path: string;
  item: InventoryItem;
}

export const itemOf = ({ key, revision }: Skill, checksum?: string): InventoryItem => ({
  key,
  digest: revision.digest,
  checksum,
});

/** Undefined if a file must be renamed on its way. */
export function checksumOf(files: readonly BundleFile[]): string | undefined {
  if (!files.every(({ path }) => path.split('/').every(isSafeName))) return undefined;
  return checksumOfFiles(files.map(({ path, bytes }) => ({ path, sha256: sha256(bytes) })));
}

/** Whether a file would take the inventory's place on some file system. */
export function displacesInventory(path: string): boolean {
  const folded = foldPath(path.replace(/\p{Cf}/gu, ''));
  return withParents(PLUGIN_INVENTORY).includes(folded) || folded.startsWith(`${PLUGIN_INVENTORY}/`);
}

export function inventoryOf(about: Omit<PluginInventory, 'skills'>, skills: readonly PlacedSkill[]): string {
  const asCheckedOut = (path: string) => (path === '.' ? path : path.split('/').map(safeName).join('/'));
  return inventoryText({
    ...about,
    skills: Object.fromEntries(skills.map(({ path, item }) => [asCheckedOut(path), item])),
  });
}
