import type { ServedFolder } from '#libs/shared/contracts';
import type { BundleFile } from '#libs/formats/skill-format';
import { hasCode, messageOf } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import type { Session } from '../session.js';
import type { DownloadCache } from './download-cache.js';
import { lockOf } from './lock.js';
import { download, DOWNLOADS, isFatal, ticketsFor } from './remote.js';
import type { LockedSkill } from './schemas.js';
import type { ServedIndex } from './served-index.js';
import { SetAside } from './set-aside.js';
import { examine, isWork, keptEntry, type Step } from './steps.js';
import type { SyncedFolder } from './synced-folder.js';
import { markWithdrawn } from './withdrawals.js';

/** The lock's entries by name, as the writes so far have left them. */
type Entries = Map<string, LockedSkill>;

/** Removals need nothing more from the server, and a step back to an older version follows a withdrawal. */
const urgencyOf = ({ served, locked }: Step) =>
  !served ? 0 : locked && served.version < locked.version ? 1 : 2;

/** Carries out a plan: downloads, replaces, removes and sets aside. Its caller holds the folder's lock. */
export class FolderUpdater {
  hasChangedSkills = false;
  readonly aside: SetAside;

  constructor(
    private readonly session: Session,
    private readonly folder: SyncedFolder,
    private readonly options: { force?: boolean; signal?: AbortSignal; downloads?: DownloadCache },
  ) {
    this.aside = new SetAside(folder.dir, session.dataDir);
  }

  /** Gives each step as it ended. */
  async apply(index: ServedIndex, planned: Step[]): Promise<Step[]> {
    const { folders } = index;
    const { signal, downloads: cache } = this.options;
    const entries: Entries = new Map(planned.flatMap(keptEntry).map((entry) => [entry.name, entry]));
    const save = () => this.folder.save(lockOf(index, [...entries.values()]));
    await save();
    try {
      const steps = await this.setAside(planned, entries);
      const work = steps.filter(isWork).sort((left, right) => urgencyOf(left) - urgencyOf(right));
      const downloads = work.flatMap((step) => step.served ?? []).filter((served) => !cache?.get(served));
      let tickets: Promise<Map<string, string>> | undefined;
      // Asked for at the first download, so that no removal waits for the server.
      const fetch = async (served: ServedFolder) => {
        const cached = cache?.get(served);
        if (cached) return cached;
        const ticket = (await (tickets ??= ticketsFor(folders, downloads, { signal }))).get(served.key);
        const files = await download(folders, served, { form: 'delivered', ticket }, { signal });
        cache?.add(served, files);
        return files;
      };
      const results = await this.session.terminal.progress('Syncing', work.length, (advance) =>
        mapConcurrently(work, DOWNLOADS, (step) => this.applyStep(step, fetch, entries).finally(advance)),
      );
      // A download may have failed, or an edit come between. The next round brings what is served.
      const ended = (await markWithdrawn(results, this.folder, folders, { signal })).map((step, at): Step => {
        if (!step.mustGoAside || !step.served) return step;
        const reason = results[at]?.reason ?? 'It was edited during the sync. Sync again.';
        return { ...step, status: 'failed', reason, isOutdated: true };
      });
      return [...steps.filter((step) => !isWork(step)), ...(await this.setAside(ended, entries))];
    } finally {
      await save();
    }
  }

  private setAside(steps: Step[], entries: Entries): Promise<Step[]> {
    return mapConcurrently(steps, 1, async ({ mustGoAside, ...step }) => {
      if (!mustGoAside || !step.locked) return step;
      try {
        const movedTo = await this.aside.take(this.folder.pathOf(step.name), step.name, step.locked.version);
        entries.delete(step.name);
        this.hasChangedSkills = true;
        return { ...step, movedTo };
      } catch (error) {
        return { ...step, status: 'failed', reason: messageOf(error) };
      }
    });
  }

  private async applyStep(
    step: Step,
    fetch: (served: ServedFolder) => Promise<BundleFile[]>,
    entries: Entries,
  ): Promise<Step> {
    const { folder } = this;
    const { name, served } = step;
    try {
      const entry = served && (await folder.stage(served, await fetch(served)));
      // Someone may have saved an edit since the plan was made.
      const latest = examine(folder, step, !!this.options.force);
      if (!isWork(latest)) return latest;
      if (entry) {
        folder.land(name);
        entries.set(name, entry);
      } else {
        folder.retire(name);
        entries.delete(name);
      }
      this.hasChangedSkills = true;
      await folder.dropRetired(name);
      return step.movedTo ? step : latest;
    } catch (error) {
      if (isFatal(error)) throw error;
      const isOutdated = hasCode(error, 'not_found');
      return { ...step, status: 'failed', edits: [], reason: messageOf(error), isOutdated };
    }
  }
}
