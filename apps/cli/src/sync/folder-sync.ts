import { ApiError } from '#libs/shared/client';
import type { Session } from '../session.js';
import type { DownloadCache } from './download-cache.js';
import { FolderUpdater } from './folder-updater.js';
import { confirmOrigin, lockOf, lockText } from './lock.js';
import { reportOf, type SyncReport } from './report.js';
import type { Lock, Origin } from './schemas.js';
import { readServedIndex, type ServedIndex } from './served-index.js';
import { isWork, keptEntry, planSteps, type Step } from './steps.js';
import type { SyncedFolder } from './synced-folder.js';
import { markWithdrawn } from './withdrawals.js';

export interface SyncOptions {
  check?: boolean;
  force?: boolean;
  switch?: boolean;
  signal?: AbortSignal;
  /** For folders that are synced together. */
  earlier?: Reading;
  downloads?: DownloadCache;
}

/** An index, and the lock that it was read against. */
interface Reading {
  index: ServedIndex;
  lock?: Lock;
}

/** How often a sync starts over because a version was withdrawn between the index and its download. */
const ROUNDS = 3;

const isSame = (one?: Lock, other?: Lock) =>
  one === other || (!!one && !!other && lockText(one) === lockText(other));

/** One sync of one folder: it reads the index, plans, and has the plan carried out, in rounds. */
export class FolderSync {
  private readonly updater: FolderUpdater;

  constructor(
    private readonly session: Session,
    private readonly folder: SyncedFolder,
    private readonly options: SyncOptions,
  ) {
    this.updater = new FolderUpdater(session, folder, options);
  }

  async start(): Promise<SyncReport> {
    try {
      return await this.sync();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const { dir } = this.folder;
      const state = this.updater.hasChangedSkills
        ? `Every skill in ${dir} is whole, and the next sync does the rest.`
        : `${dir} stays as it is.`;
      throw new ApiError({ ...error.problem, detail: `${error.message} ${state}` }, { cause: error });
    }
  }

  private async sync(): Promise<SyncReport> {
    const { folder } = this;
    const { aside } = this.updater;
    const { check = false, signal } = this.options;
    const lock = await (check ? folder.read() : folder.recovered(signal));
    if (!check && (await aside.waiting()).length > 0)
      await folder.exclusively(() => aside.carryWaiting(), signal);
    const index = await this.readIndex(lock, this.options.earlier);
    const steps = await this.plan(index, lock);
    // After a 304, the index is the lock's own list.
    const isCurrent = () =>
      index.items === lock?.skills || isSame(lock, lockOf(index, steps.flatMap(keptEntry)));
    const isSettled = !steps.some(isWork) && isCurrent();
    if (check || isSettled) return reportOf(folder.dir, index.origin, steps, check);
    return this.converge({ index, lock });
  }

  private async converge(first: Reading): Promise<SyncReport> {
    const changed = new Map<string, Step>();
    const note = (step: Step) => {
      const earlier = changed.get(step.name);
      const { locked, edits, movedTo } = earlier?.movedTo ? earlier : step;
      changed.set(step.name, { ...step, locked, edits, movedTo });
    };
    for (let round = 1; ; round++) {
      const { origin, steps } = await this.folder.exclusively(
        () => this.round(round === 1 ? first : undefined),
        this.options.signal,
      );
      if (round === ROUNDS || !steps.some(({ isOutdated }) => isOutdated)) {
        const latest = steps.filter(({ name, status }) => status !== 'unchanged' || !changed.has(name));
        latest.forEach(note);
        return reportOf(this.folder.dir, origin, changed.values(), false);
      }
      steps.filter((step) => isWork(step) || step.movedTo).forEach(note);
    }
  }

  private async round(earlier?: Reading): Promise<{ origin: Origin; steps: Step[] }> {
    const lock = await this.folder.read();
    const index = await this.readIndex(lock, earlier);
    return { origin: index.origin, steps: await this.updater.apply(index, await this.plan(index, lock)) };
  }

  private async readIndex(lock: Lock | undefined, earlier?: Reading): Promise<ServedIndex> {
    // If another sync went first, it may have seen a newer index than ours.
    const index =
      earlier && isSame(lock, earlier.lock)
        ? earlier.index
        : await readServedIndex(this.session, lock, { signal: this.options.signal });
    const { isLocal } = await this.session.server();
    if (lock && !this.options.switch) confirmOrigin(this.folder.dir, lock.origin, index.origin, isLocal);
    return index;
  }

  private plan({ folders, items }: ServedIndex, lock?: Lock): Promise<Step[]> {
    const { force = false, signal } = this.options;
    const steps = planSteps(this.folder, items, lock?.skills ?? [], force);
    return markWithdrawn(steps, this.folder, folders, { signal });
  }
}
