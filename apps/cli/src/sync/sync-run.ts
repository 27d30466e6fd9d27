import { ApiError, etagOf, type FoldersClient } from '#libs/client';
import type { ServedFolder } from '#libs/contracts';
import { messageOf } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import type { Session } from '../session.js';
import { confirmOrigin, itemsDigest, lockText, usableEtag } from './lock.js';
import { needsDownload } from './plan.js';
import { checkIndex, download, DOWNLOADS, endsTheRun } from './remote.js';
import { reportOf, type SyncReport } from './report.js';
import type { Lock, LockedSkill, Origin } from './schemas.js';
import { examine, pairUp, survey, type Step } from './survey.js';
import type { SyncedFolder } from './synced-folder.js';

export interface SyncOptions {
  check?: boolean;
  force?: boolean;
  switch?: boolean;
  signal?: AbortSignal;
}

/** What the server serves now. */
interface Wanted extends Pick<Lock, 'origin' | 'seen'> {
  folders: FoldersClient;
  items: ServedFolder[];
}

interface Outlook {
  wanted: Wanted;
  lock?: Lock;
}

/** How often a run starts over because a version was withdrawn between the index and its download. */
const ROUNDS = 3;

const isWork = ({ status }: Step) => needsDownload(status) || status === 'removed';
const isNotFound = (error: unknown) => error instanceof ApiError && error.code === 'not_found';
const textOf = (lock?: Lock) => lock && lockText(lock);

/** The lock's entry once a step has ended without a write. A version's number may change under one digest. */
function keptEntry({ locked, served }: Step): LockedSkill[] {
  if (!locked) return [];
  return [
    served?.digest === locked.digest ? { ...locked, key: served.key, version: served.version } : locked,
  ];
}

const lockOf = ({ origin, seen }: Wanted, skills: LockedSkill[]): Lock => ({
  format: 1,
  origin,
  seen,
  skills,
});

/** One sync of one folder. */
export class SyncRun {
  private readonly force: boolean;
  private hasChangedSkills = false;

  constructor(
    private readonly session: Session,
    private readonly folder: SyncedFolder,
    private readonly options: SyncOptions,
  ) {
    this.force = !!options.force;
  }

  async run(): Promise<SyncReport> {
    try {
      return await this.sync();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const { dir } = this.folder;
      const state = this.hasChangedSkills
        ? `Every skill in ${dir} is whole, and the next sync does the rest.`
        : `${dir} stays as it is.`;
      throw new ApiError({ ...error.problem, detail: `${error.message} ${state}` }, { cause: error });
    }
  }

  private async sync(): Promise<SyncReport> {
    const { folder } = this;
    const { check = false, signal } = this.options;
    // Mending needs no server, so it also helps during an outage.
    const isUnfinished = !check && (await folder.unfinished()).length > 0;
    const lock = await (isUnfinished ? folder.exclusively(() => folder.read(), signal) : folder.read());
    const wanted = await this.ask(lock);
    const steps = await this.plan(wanted, lock);
    const isSettled =
      !steps.some(isWork) && textOf(lock) === textOf(lockOf(wanted, steps.flatMap(keptEntry)));
    if (check || isSettled) return reportOf(folder.dir, wanted.origin, steps, check);
    return this.converge({ wanted, lock });
  }

  private async converge(first: Outlook): Promise<SyncReport> {
    const changed = new Map<string, Step>();
    for (let round = 1; ; round++) {
      const { origin, steps } = await this.folder.exclusively(
        () => this.round(round === 1 ? first : undefined),
        this.options.signal,
      );
      if (round === ROUNDS || !steps.some(({ isOvertaken }) => isOvertaken)) {
        const latest = steps.filter(({ name, status }) => status !== 'unchanged' || !changed.has(name));
        for (const step of latest) changed.set(step.name, step);
        return reportOf(this.folder.dir, origin, changed.values(), false);
      }
      for (const step of steps.filter(isWork)) changed.set(step.name, step);
    }
  }

  private async round(earlier?: Outlook): Promise<{ origin: Origin; steps: Step[] }> {
    const lock = await this.folder.read();
    // If another sync went first, it may have seen a newer index than ours.
    const wanted = earlier && textOf(lock) === textOf(earlier.lock) ? earlier.wanted : await this.ask(lock);
    return { origin: wanted.origin, steps: await this.apply(wanted, await this.plan(wanted, lock)) };
  }

  private plan({ items }: Wanted, lock?: Lock): Promise<Step[]> {
    return survey(this.folder, pairUp(items, lock?.skills ?? []), this.force);
  }

  private async ask(lock?: Lock): Promise<Wanted> {
    const { url, isLocal } = await this.session.server();
    const known = lock?.origin.server === url ? lock : undefined;
    const wanted = await this.readIndex(url, known).catch((error: unknown) => {
      // The lock's org was a guess: the key may be another's.
      if (known && isNotFound(error)) return this.readIndex(url);
      throw error;
    });
    if (lock && !this.options.switch) confirmOrigin(this.folder.dir, lock.origin, wanted.origin, isLocal);
    return wanted;
  }

  private async readIndex(server: string, known?: Lock): Promise<Wanted> {
    const { signal } = this.options;
    const { folders } = await this.session.org(known?.origin.org.id);
    const etag = known && usableEtag(known);
    const answer = await (etag ? folders.indexIfChanged(etag, { signal }) : folders.index({ signal }));
    if (known && !answer) return { folders, origin: known.origin, seen: known.seen, items: known.skills };

    const { org, project, profile, items } = checkIndex(answer);
    const origin: Origin = { server, org, project, profile };
    const newEtag = answer && etagOf(answer);
    return {
      folders,
      origin,
      items,
      seen: newEtag ? { etag: newEtag, items: itemsDigest(items) } : undefined,
    };
  }

  private async apply(wanted: Wanted, steps: Step[]): Promise<Step[]> {
    const entries = new Map(steps.flatMap(keptEntry).map((entry) => [entry.name, entry]));
    const save = () => this.folder.save(lockOf(wanted, [...entries.values()]));
    // Withdrawals go first, since they need nothing more from the server.
    const work = steps.filter(isWork).sort((left, right) => Number(!!left.served) - Number(!!right.served));
    await save();
    try {
      const results = await this.session.terminal.progress('Syncing', work.length, (advance) =>
        mapConcurrently(work, DOWNLOADS, (step) => this.carryOut(wanted, step, entries).finally(advance)),
      );
      return [...steps.filter((step) => !isWork(step)), ...results];
    } finally {
      await save();
    }
  }

  private async carryOut({ folders }: Wanted, step: Step, entries: Map<string, LockedSkill>): Promise<Step> {
    const { folder } = this;
    const { name, served } = step;
    const { signal } = this.options;
    try {
      const entry =
        served && (await folder.stage(served, await download(folders, served, 'delivered', { signal })));
      // Someone may have saved an edit since the plan was made.
      const latest = await examine(folder, step, this.force);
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
      return latest;
    } catch (error) {
      if (endsTheRun(error)) throw error;
      return {
        ...step,
        status: 'failed',
        edits: [],
        reason: messageOf(error),
        isOvertaken: isNotFound(error),
      };
    }
  }
}
