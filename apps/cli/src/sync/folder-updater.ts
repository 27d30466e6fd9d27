import { hasCode, messageOf } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import type { Session } from '../session.js';
import { DownloadCache } from './download-cache.js';
import { BrokenOff, type Download } from './downloads.js';
import { lockOf } from './lock.js';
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
    const { signal, downloads = new DownloadCache(0) } = this.options;
    const entries: Entries = new Map(planned.flatMap(keptEntry).map((entry) => [entry.name, entry]));
    const save = () => this.folder.save(lockOf(index, [...entries.values()]));
    await save();
    try {
      const steps = await this.setAside(planned, entries);
      const work = steps.filter(isWork).sort((left, right) => urgencyOf(left) - urgencyOf(right));
      const wanted = new Set(work.flatMap((step) => step.served ?? []));
      let broken: BrokenOff | undefined;
      const results = await this.session.terminal.progress('Syncing', work.length, async (advance) => {
        const byName = new Map(work.map((step) => [step.name, step]));
        const carryOut = (name: string, download?: Download) => {
          const step = byName.get(name);
          if (step) byName.set(name, this.applyStep(step, download, entries));
          advance();
        };
        // No removal waits for the server.
        for (const { name, served } of work) if (!served) carryOut(name);
        try {
          for await (const download of downloads.download(folders, [...wanted], signal)) {
            wanted.delete(download.served);
            carryOut(download.served.name, download);
          }
        } catch (error) {
          // Small requests may still get through, and withdrawn copies must go even so.
          if (!(error instanceof BrokenOff)) throw error;
          broken = error;
          for (const served of wanted) carryOut(served.name, { served, error });
        }
        return [...byName.values()];
      });
      // A download may have failed, or an edit come between. The next round brings what is served.
      const ended = (await markWithdrawn(results, this.folder, folders, { signal })).map((step, at): Step => {
        if (!step.mustGoAside || !step.served) return step;
        const reason = results[at]?.reason ?? 'It was edited during the sync. Sync again.';
        return { ...step, status: 'failed', reason, isOutdated: true };
      });
      const done = await this.setAside(ended, entries);
      if (broken) throw broken;
      return [...steps.filter((step) => !isWork(step)), ...done];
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

  private applyStep(step: Step, download: Download | undefined, entries: Entries): Step {
    const { folder } = this;
    const { name } = step;
    try {
      if (download && 'error' in download) throw download.error;
      const entry = download && folder.stage(download.served, download.files);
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
      folder.dropRetired(name);
      return step.movedTo ? step : latest;
    } catch (error) {
      const isOutdated = hasCode(error, 'not_found');
      return { ...step, status: 'failed', edits: [], reason: messageOf(error), isOutdated };
    }
  }
}
