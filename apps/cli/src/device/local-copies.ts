import type { DeviceAgent } from '#libs/shared/contracts';
import { normalizeUrl } from '#libs/shared/client';
import { messageOf } from '../failure.js';
import type { RemovedCopy } from '../sync/set-aside.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import { unsync } from '../sync/unsync.js';
import { placesOf, type AgentPlace } from './agent-folders.js';
import type { DeviceFile } from './device-file.js';
import type { HeldCopy } from './held-copy.js';
import { PluginCache } from './plugin-cache.js';
import { userCopies, type Intact } from './user-copies.js';

/** The copies on this machine. What cannot be removed is noted in `faults`, and stops nothing else. */
export class LocalCopies {
  readonly removed: RemovedCopy[] = [];
  readonly faults: string[] = [];
  private readonly places: AgentPlace[];
  private readonly caches: PluginCache[];

  constructor(
    private readonly device: DeviceFile,
    private readonly dataDir: string,
    agents?: readonly DeviceAgent[],
  ) {
    this.places = placesOf(device, agents);
    this.caches = this.places.flatMap((place) => PluginCache.of(place, device, dataDir));
  }

  /** It fails rather than leave out a place, which the server would take for a removal. */
  async list(intact: Intact = new Map()): Promise<HeldCopy[]> {
    const own = await Promise.all(this.places.map((place) => userCopies(place, this.dataDir, intact)));
    return [...own.flat(), ...this.caches.flatMap((cache) => cache.copies())];
  }

  /** What needs no server. */
  async tidyCaches(): Promise<void> {
    for (const cache of this.caches) {
      await this.attempt(`The plugins in ${cache.home} could not be cleared.`, async () => {
        await cache.recover();
        return cache.removeDelisted();
      });
    }
  }

  async removeRecalled(copies: readonly HeldCopy[]): Promise<void> {
    for (const { path, remove } of copies)
      await this.attempt(`${path} is recalled, and is still there.`, remove);
  }

  /** Only from folders that follow the device's org. */
  async removeSynced(): Promise<void> {
    const { url, org } = this.device;
    for (const { skills } of this.places) {
      await this.attempt(`The org's skills in ${skills} could not all be removed.`, async () => {
        const folder = new SyncedFolder(skills);
        const origin = (await folder.read())?.origin;
        const isOurs = origin?.server === normalizeUrl(url) && origin.org.slug === org;
        return isOurs ? unsync(folder, this.dataDir) : [];
      });
    }
  }

  async removeCached(): Promise<void> {
    for (const cache of this.caches)
      await this.attempt(`The org's plugins in ${cache.home} could not all be removed.`, () =>
        cache.removeAll(),
      );
  }

  private async attempt(fault: string, remove: () => Promise<RemovedCopy[]>): Promise<void> {
    try {
      for (const copy of await remove()) this.removed.push(copy);
    } catch (error) {
      this.faults.push(`${fault} ${messageOf(error)}`);
    }
  }
}
