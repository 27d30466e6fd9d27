import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '#libs/shared/client';
import {
  ACCESS_ENDED,
  type DeviceAgent,
  type DeviceReportReceipt,
  type Problem,
} from '#libs/shared/contracts';
import { writePrivateJson } from '#libs/shared/local';
import { entryAt } from '../disk.js';
import { Failure, toProblem } from '../failure.js';
import { spoolState, type SpoolState } from '../hook/spool.js';
import type { Session } from '../session.js';
import { acquireLock } from '../sync/mutex.js';
import { isLeftUndone } from '../sync/report.js';
import type { RemovedCopy } from '../sync/set-aside.js';
import { placesOf } from './agent-folders.js';
import { clientPath, ownClientDigest } from './client-file.js';
import { deviceDir, readDevice, type DeviceFile } from './device-file.js';
import { deviceSession } from './device-session.js';
import { syncFolders, type FolderOutcome, type FolderSyncs } from './folder-syncs.js';
import { reportedCopies, sendReport } from './holdings-report.js';
import { LocalCopies } from './local-copies.js';
import { isRecent, noticeOf } from './notice.js';
import { readStatus, statusPath, type DeviceStatus } from './status.js';
import type { Intact } from './user-copies.js';

export type { FolderOutcome, RemovedCopy };

/** A sync that is cut short keeps what it has, and leaves time for the report within a sender's life. */
const DEADLINE_MS = 480_000;
const REMEMBERED_COPIES = 100;

export interface UpkeepOptions {
  spool?: SpoolState;
  force?: boolean;
  switch?: boolean;
  deadlineMs?: number;
}

export interface Upkeep {
  folders: FolderOutcome[];
  /** Recalled and delisted copies beyond those that the syncs removed, or all once access has ended. */
  removed: RemovedCopy[];
  /** What could not be removed. */
  faults: string[];
  /** Why the server gave no index, or took no report. */
  problem?: Problem;
  status: DeviceStatus;
}

/** Only Skillhive's own refusal has the reason. That of a proxy or a captive portal, like an outage, may pass. */
const endsAccess = (problem?: Problem) =>
  problem?.status === 401 && problem.code === 'unauthorized' && problem.reason === ACCESS_ENDED;

const hasWritten = ({ report }: FolderOutcome) =>
  !!report?.items.some((item) => item.status !== 'unchanged' && !isLeftUndone(item));

const intactAfter = ({ folders }: FolderSyncs): Intact =>
  new Map(
    folders.flatMap(({ dir, report }) =>
      (report?.items ?? []).flatMap((item) =>
        isLeftUndone(item) ? [] : [[join(dir, item.name), item.digest]],
      ),
    ),
  );

/** Sessions often start together. They take turns, and a killed one holds up nobody. */
async function inTurn<Result>(dataDir: string, work: () => Promise<Result>): Promise<Result> {
  const folder = join(deviceDir(dataDir), 'upkeep');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = await acquireLock(folder);
  return work().finally(() => lock.release());
}

/** A device that `setup` has replaced or undone is revoked, and its refusal says nothing about this machine. */
function stillEnrolled(dataDir: string, { id }: DeviceFile): DeviceFile {
  const device = readDevice(dataDir);
  if (device?.id === id) return device;
  throw new Failure('no_credentials', 'The set-up of this machine has changed meanwhile. Try again.');
}

/** One round of syncing, removing and reporting. */
class UpkeepRun {
  private readonly copies: LocalCopies;
  private readonly before: DeviceStatus;

  constructor(
    private readonly session: Session,
    private readonly device: DeviceFile,
    private readonly options: UpkeepOptions & { signal: AbortSignal },
  ) {
    this.copies = new LocalCopies(device, session.dataDir);
    this.before = readStatus(session.dataDir);
  }

  async start(): Promise<Upkeep> {
    const { copies, before, device, session } = this;
    await copies.tidyCaches();
    const syncs = await syncFolders(session, placesOf(device), this.options);
    const refusal = [syncs, ...syncs.folders].find(({ problem }) => endsAccess(problem))?.problem;
    const ended = !!refusal || (!!before.ended && !syncs.index);
    if (ended) await this.giveUp();

    let { problem } = syncs;
    let receipt: DeviceReportReceipt | undefined;
    try {
      if (problem?.code !== 'unreachable') receipt = await this.reportAndClear(syncs);
    } catch (error) {
      problem ??= toProblem(error);
    }
    const { folders } = syncs;
    const status = this.statusAfter(syncs, { ended, refusal, receipt });
    stillEnrolled(session.dataDir, device);
    writePrivateJson(statusPath(session.dataDir), status);
    return { folders, removed: copies.removed, faults: copies.faults, problem: refusal ?? problem, status };
  }

  private async giveUp(): Promise<void> {
    const { dataDir } = this.session;
    stillEnrolled(dataDir, this.device);
    // Noted first, so that a removal that is killed goes on without the server.
    writePrivateJson(statusPath(dataDir), { ...this.before, ended: true });
    await this.copies.removeSynced();
    await this.copies.removeCached();
  }

  /** The first report shows that the device held a recalled copy, and the second that it no longer does. */
  private async reportAndClear(syncs: FolderSyncs): Promise<DeviceReportReceipt> {
    const { copies, device, session } = this;
    const { spool = spoolState(session.dataDir) } = this.options;
    const report = async (mayBeKnown: boolean) => {
      const held = await copies.list(intactAfter(syncs));
      const receipt = await sendReport(
        session,
        device,
        reportedCopies(held, syncs.index?.items ?? []),
        spool,
        mayBeKnown,
      );
      const recalled = new Set(receipt.recalled);
      return { receipt, recalled: held.filter(({ digest }) => recalled.has(digest)) };
    };
    const { receipt, recalled } = await report(!syncs.folders.some(hasWritten));
    if (recalled.length === 0) return receipt;
    await copies.removeRecalled(recalled);
    // The served version can now take the name.
    if (recalled.some(({ place, path }) => place === 'skills' && !entryAt(path))) {
      const { folders } = await syncFolders(session, placesOf(device), this.options);
      syncs.folders = syncs.folders.map((first, at) => followedBy(first, folders[at]));
    }
    return (await report(false)).receipt;
  }

  private statusAfter(
    { index, folders, problem }: FolderSyncs,
    { ended, refusal, receipt }: { ended: boolean; refusal?: Problem; receipt?: DeviceReportReceipt },
  ): DeviceStatus {
    const { before, copies } = this;
    const { dataDir } = this.session;
    const now = new Date();
    const at = now.toISOString();
    const moved = [...folders.flatMap(({ report }) => report?.items ?? []), ...copies.removed].flatMap(
      ({ name, movedTo }) => (movedTo ? [{ name, movedTo, at }] : []),
    );
    const own = ownClientDigest(dataDir);
    const status: DeviceStatus = {
      triedAt: at,
      syncedAt: index && folders.every(({ report }) => report) ? at : before.syncedAt,
      contactAt: index ? at : before.contactAt,
      ended: ended || undefined,
      isOutdated: receipt?.client ? (!!own && own !== receipt.client.sha256) || undefined : before.isOutdated,
      setAside: [...(before.setAside ?? []), ...moved]
        .filter((copy) => isRecent(copy.at, now) && entryAt(copy.movedTo))
        .slice(-REMEMBERED_COPIES),
    };
    // A failure of the server's has a status or is an outage, and is told only once it has lasted.
    const lasting = folders.flatMap(({ problem: each }) =>
      index && each?.status === 0 && !['unreachable', 'timed_out'].includes(each.code) ? [each.detail] : [],
    );
    const findings = {
      ...status,
      command: own ? `node ${shellWord(clientPath(dataDir))}` : 'skillhive',
      url: this.device.url,
      refusal: refusal?.cause,
      outage: problem?.detail,
      faults: [...copies.faults, ...lasting],
    };
    return { ...status, notice: noticeOf(findings, now) };
  }
}

/** Two syncs of a folder as one: what the second left unchanged keeps its first status. */
function followedBy(first: FolderOutcome, second: FolderOutcome = first): FolderOutcome {
  if (!first.report || !second.report) return second.report ? second : first;
  const items = new Map(first.report.items.map((item) => [item.name, item]));
  for (const item of second.report.items) if (item.status !== 'unchanged') items.set(item.name, item);
  return { ...second, report: { ...second.report, items: [...items.values()] } };
}

/**
 * Syncs each agent's folder, clears recalled copies and reports what is left. It acts as the device, whichever
 * session it is given. Failures of the server or of a folder are in the result.
 */
export async function keepCurrent(
  caller: Session,
  device: DeviceFile,
  options: UpkeepOptions = {},
): Promise<Upkeep> {
  const { dataDir } = caller;
  stillEnrolled(dataDir, device);
  return inTurn(dataDir, async () => {
    const current = stillEnrolled(dataDir, device);
    const controller = new AbortController();
    const late = new Failure('timed_out', 'The sync took too long. The next one does the rest.');
    const timer = setTimeout(() => controller.abort(late), options.deadlineMs ?? DEADLINE_MS);
    const run = new UpkeepRun(deviceSession(caller, current), current, {
      ...options,
      signal: controller.signal,
    });
    return run.start().finally(() => clearTimeout(timer));
  });
}

/**
 * Takes the synced skills from these agents, and moves edited ones aside. It then tells the server what is left,
 * if that can be reached. Plugins stay, since `setup` installed none.
 */
export function removeSkills(
  caller: Session,
  device: DeviceFile,
  agents?: readonly DeviceAgent[],
): Promise<RemovedCopy[]> {
  const { dataDir } = caller;
  return inTurn(dataDir, async () => {
    const copies = new LocalCopies(device, dataDir, agents);
    await copies.removeSynced();
    if (copies.faults.length > 0) throw new Failure('failed', copies.faults.join(' '));
    try {
      // The caller may have named only some of the device's agents, and a report is of the whole machine.
      const whole = { ...device, agents: { ...readDevice(dataDir)?.agents, ...device.agents } };
      const left = reportedCopies(await new LocalCopies(whole, dataDir).list(), []);
      const gone = placesOf(device, agents).map(({ agent }) => [agent, undefined] as const);
      const staying = { ...whole, agents: { ...whole.agents, ...Object.fromEntries(gone) } };
      await sendReport(deviceSession(caller, device), staying, left, spoolState(dataDir));
    } catch (error) {
      caller.terminal.warn(`The server was not told that the skills are gone. ${toProblem(error).detail}`);
    }
    return copies.removed;
  });
}
