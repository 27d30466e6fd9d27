import { mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pluginNameOf, type DeviceAgent } from '#libs/shared/contracts';
import { isObject, parseJson, withParents } from '#libs/shared/kernel';
import {
  isLeftover,
  MARKETPLACE_NAME,
  PLUGIN_INVENTORY,
  toInventoryItem,
  type InventoryItem,
  type ParsedInventory,
} from '#libs/formats/skill-copy';
import { MARKETPLACE_FILE } from '#libs/formats/skill-format';
import { smallTextAt } from '../disk-entry.js';
import { discard, entryAt } from '../disk.js';
import { digestsOf, filesIn, WHOLE } from '../sync/folder-files.js';
import { WORK_FOLDER } from '../sync/layout.js';
import { dropWorkFolder, SetAside, type RemovedCopy } from '../sync/set-aside.js';
import type { AgentPlace } from './agent-folders.js';
import type { DeviceFile } from './device-file.js';
import type { HeldCopy } from './held-copy.js';
import { differsFrom, readInventory } from './plugin-inventory.js';
import { foldersIn, skillFoldersIn } from './skill-folders.js';

/** Below an agent's home: its checkout of each marketplace, from which it installs. */
const CHECKOUTS: Partial<Record<DeviceAgent, string>> = {
  'claude-code': 'plugins/marketplaces',
  codex: '.tmp/marketplaces',
};

/** Claude Code marks a version that is replaced, and one that a session uses. */
const [REPLACED_MARK, IN_USE_MARK] = ['.orphaned_at', '.in_use'];
const LISTING_BYTES = 16 << 20;

/** One version of a plugin, or the checkout's own folder. */
interface Root {
  path: string;
  inventory?: ParsedInventory;
  /** It is in the cache, and not part of a checkout. */
  isInstalled: boolean;
}

interface Part {
  path: string;
  item: InventoryItem;
}

const isFolder = (path: string) => !!entryAt(path)?.isDirectory();

/** The inventory's skills that are still there. No path of it leads out of the plugin, by `..` or by a link. */
function skillsOf({ path: root, inventory }: Root): Part[] {
  return Object.entries(inventory?.skills ?? {}).flatMap(([path, value]) => {
    const item = toInventoryItem(value);
    const isInside =
      !path.split(/[/\\]/).includes('..') && withParents(path).every((each) => isFolder(join(root, each)));
    return item && isInside ? [{ path: join(root, path), item }] : [];
  });
}

/** Whether the plugin's own files have changed. */
function isEdited({ path, inventory }: Root): boolean {
  if (!inventory?.plugin) return false;
  const skills = Object.keys(inventory.skills).filter(
    (each) => toInventoryItem(inventory.skills[each])?.checksum,
  );
  return differsFrom(inventory.plugin, path, WHOLE, [
    PLUGIN_INVENTORY,
    REPLACED_MARK,
    IN_USE_MARK,
    ...skills,
  ]);
}

/** Whether deleting a plugin could lose somebody's work, apart from that in skills with a checksum. */
function mayHoldWork(root: Root): boolean {
  const { path, inventory, isInstalled } = root;
  if (!inventory) return true;
  if (inventory.plugin) return !inventory.plugin.checksum || isEdited(root);
  const skills = skillsOf(root);
  if (skills.some(({ item }) => !item.checksum)) return true;
  if (!isInstalled) return false;
  // The org's own plugin has no checksum, since it holds only its skills and what agents keep in hidden files.
  const known = new Set(skills.map((skill) => skill.path));
  const isKnown = (name: string, below: string) =>
    below.startsWith('.') || isLeftover(name) || known.has(join(path, below));
  return !filesIn(path, isKnown).next().done;
}

/** What one agent keeps of the org's marketplace. Its caller holds the device's lock. */
export class PluginCache {
  private readonly cache: string;
  private readonly checkout: string;
  private readonly trash: string;
  private readonly aside: SetAside;

  static of(place: AgentPlace, device: DeviceFile, dataDir: string): PluginCache[] {
    const checkouts = CHECKOUTS[place.agent];
    return checkouts ? [new PluginCache(place, device, checkouts, dataDir)] : [];
  }

  private constructor(
    private readonly place: AgentPlace,
    private readonly device: DeviceFile,
    checkouts: string,
    dataDir: string,
  ) {
    this.cache = join(place.home, 'plugins', 'cache', MARKETPLACE_NAME);
    this.checkout = join(place.home, checkouts, MARKETPLACE_NAME);
    this.trash = join(place.home, WORK_FOLDER, 'trash');
    this.aside = new SetAside(place.home, dataDir);
  }

  get home(): string {
    return this.place.home;
  }

  copies(): HeldCopy[] {
    const where = { agent: this.place.agent, place: 'plugin-cache' } as const;
    return this.roots().flatMap((root): HeldCopy[] => {
      if (!root.inventory) return this.copiesByContent(root);
      // No agent loads the others, and there may be dozens.
      const isLoaded = root.isInstalled && !entryAt(join(root.path, REPLACED_MARK));
      const skills = skillsOf(root).map((part) => ({
        ...where,
        digest: part.item.digest,
        ...(isLoaded && differsFrom(part.item, part.path, WHOLE) && { edited: true }),
        path: part.path,
        remove: () => (part.path === root.path ? this.takeRoot(root) : this.takeSkill(part)),
      }));
      const { plugin } = root.inventory;
      if (!plugin) return skills;
      const own = { ...where, digest: plugin.digest, ...(isLoaded && isEdited(root) && { edited: true }) };
      return [{ ...own, path: root.path, remove: () => this.takeRoot(root) }, ...skills];
    });
  }

  /** Codex goes on using a plugin that its marketplace no longer lists. */
  async removeDelisted(): Promise<RemovedCopy[]> {
    if (this.place.agent !== 'codex') return [];
    const listing = parseJson(smallTextAt(join(this.checkout, MARKETPLACE_FILE), LISTING_BYTES) ?? '');
    const isOurs = readInventory(this.checkout)?.org === this.device.org && this.isFromServer();
    if (!isOurs || !isObject(listing) || !Array.isArray(listing.plugins)) return [];
    const offered = listing.plugins.map((entry: unknown) => isObject(entry) && entry.name);
    const listed = new Set([...offered, ...Object.keys(isObject(listing.renames) ? listing.renames : {})]);
    return this.takeRoots(
      this.roots().filter(
        ({ path, inventory, isInstalled }) =>
          inventory?.plugin && isInstalled && !listed.has(basename(dirname(path))),
      ),
    );
  }

  /** The agent's next update of the marketplace brings it all back, if the server lets it. */
  async removeAll(): Promise<RemovedCopy[]> {
    return this.isFromServer() ? this.takeRoots(this.roots()) : [];
  }

  /** Finishes what a killed process began. */
  async recover(): Promise<void> {
    await discard(this.trash);
    await this.aside.carryWaiting();
    await dropWorkFolder(this.home);
  }

  private copiesByContent({ path: root }: Root): HeldCopy[] {
    const { agent } = this.place;
    // The checkout's plugins are roots of their own.
    return skillFoldersIn(root === this.checkout ? join(root, 'skills') : root).flatMap((path) => {
      const remove = () => this.take(path, false);
      return digestsOf(path).map((digest) => ({ agent, place: 'plugin-cache', digest, path, remove }));
    });
  }

  private remote(): URL | undefined {
    const config = smallTextAt(join(this.checkout, '.git', 'config'), LISTING_BYTES);
    const url = /^\s*url = (\S+)/m.exec(config ?? '')?.[1] ?? '';
    return URL.canParse(url) ? new URL(url) : undefined;
  }

  /** Another server may have an org of the same name. */
  private isFromServer(): boolean {
    const remote = this.remote();
    return !remote || remote.host === new URL(this.device.url).host;
  }

  /** A checkout comes after the plugins that it holds. One without an inventory is known by the checkout's address. */
  private roots(): Root[] {
    const { org } = this.device;
    const isOurs = this.isFromServer() && !!this.remote()?.pathname.includes(`/v1/orgs/${org}/`);
    const installed = new Set(foldersIn(this.cache).filter(isFolder).flatMap(foldersIn));
    // Claude Code keeps a checkout that it has replaced for a while.
    const replaced = foldersIn(join(this.home, 'plugins', '.trash')).map((path) =>
      join(path, `${MARKETPLACE_NAME}.bak`),
    );
    const checkouts = [this.checkout, ...replaced].flatMap((path) => [
      ...foldersIn(join(path, 'plugins')),
      path,
    ]);
    return [...installed, ...checkouts]
      .filter(isFolder)
      .map((path) => ({ path, inventory: readInventory(path), isInstalled: installed.has(path) }))
      .filter(({ inventory }) => (inventory ? inventory.org === org : isOurs));
  }

  private async takeRoots(roots: Root[]): Promise<RemovedCopy[]> {
    const removed: RemovedCopy[] = [];
    for (const root of roots) removed.push(...(await this.takeRoot(root)));
    return removed;
  }

  private async takeRoot(root: Root): Promise<RemovedCopy[]> {
    if (!isFolder(root.path)) return [];
    const isKept = mayHoldWork(root);
    const removed: RemovedCopy[] = [];
    // What is set aside with an edited plugin holds no skill that it need not.
    for (const part of skillsOf(root).filter(({ item }) => item.checksum))
      if (isKept || differsFrom(part.item, part.path, WHOLE)) removed.push(...(await this.takeSkill(part)));
    const name = pluginNameOf(root.inventory?.plugin?.key ?? this.device.org);
    return [...removed, ...(await this.take(root.path, isKept, name))];
  }

  private takeSkill({ path, item }: Part): Promise<RemovedCopy[]> {
    return this.take(path, !item.checksum || differsFrom(item, path, WHOLE), item.key);
  }

  private async take(path: string, isKept: boolean, name = basename(path)): Promise<RemovedCopy[]> {
    if (!entryAt(path)) return [];
    if (isKept) return [{ name, path, movedTo: await this.aside.take(path, name) }];
    // Half a plugin might have lost its inventory, and could then not be told.
    mkdirSync(dirname(this.trash), { recursive: true });
    renameSync(path, this.trash);
    await discard(this.trash);
    await dropWorkFolder(this.home);
    return [{ name, path }];
  }
}
