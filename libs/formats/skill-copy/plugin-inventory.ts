import { isObject, parseJson } from '#libs/shared/kernel';

/** The name by which clients know every org's marketplace. */
export const MARKETPLACE_NAME = 'hive';

/** In each plugin of the marketplace. No author's file is delivered under this name. */
export const PLUGIN_INVENTORY = '.claude-plugin/skillhive.json';

export interface InventoryItem {
  key: string;
  digest: string;
  /** Of the delivered folder. A skill that shares its folder with other files has none. */
  checksum?: string;
}

/** The versions that a delivered plugin was made of. Its files do not tell, since delivery may rewrite them. */
export interface PluginInventory {
  org: string;
  /** The org's own plugin is no version. */
  plugin?: InventoryItem;
  /** By their folders in the plugin, where `.` is the plugin's own. */
  skills: Record<string, InventoryItem>;
}

export const inventoryText = ({ org, plugin, skills }: PluginInventory): string =>
  `${JSON.stringify({ org, plugin, skills })}\n`;

export function toInventoryItem(value: unknown): InventoryItem | undefined {
  if (!isObject(value)) return undefined;
  const { key, digest, checksum } = value;
  if (typeof key !== 'string' || typeof digest !== 'string' || !/^[0-9a-f]{64}$/.test(digest))
    return undefined;
  return { key, digest, ...(typeof checksum === 'string' && { checksum }) };
}

/** The items are left to `toInventoryItem`, as a hook needs one of thousands. */
export interface ParsedInventory extends Omit<PluginInventory, 'skills'> {
  skills: Record<string, unknown>;
}

export function parseInventory(text: string): ParsedInventory | undefined {
  const value = parseJson(text);
  if (!isObject(value) || typeof value.org !== 'string' || !isObject(value.skills)) return undefined;
  return { org: value.org, plugin: toInventoryItem(value.plugin), skills: value.skills };
}
