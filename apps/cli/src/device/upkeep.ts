import { DEVICE_AGENTS, type DeviceAgent, type Problem } from '#libs/shared/contracts';
import { writePrivateJson } from '#libs/shared/local';
import { toProblem } from '../failure.js';
import type { Session } from '../session.js';
import { FolderSync } from '../sync/folder-sync.js';
import type { SyncReport } from '../sync/report.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import { unsync } from '../sync/unsync.js';
import type { DeviceFile } from './device-file.js';
import { deviceSession } from './device-session.js';
import { readStatus, statusPath, type DeviceStatus } from './status.js';

export interface UpkeepOptions {
  spool?: { waiting: number; dropped: number };
}

/** An agent's user folder, with its sync's report or else why there is none. */
export interface FolderOutcome {
  agent: DeviceAgent;
  dir: string;
  report?: SyncReport;
  problem?: Problem;
}

/** A copy that agents can no longer load. */
export interface RemovedCopy {
  name: string;
  path: string;
  /** Where it lies now, if it was edited or is the person's own. */
  movedTo?: string;
}

export interface Upkeep {
  folders: FolderOutcome[];
  removed: RemovedCopy[];
  status: DeviceStatus;
}

function foldersOf({ agents }: DeviceFile, only: readonly DeviceAgent[] = DEVICE_AGENTS) {
  return only.flatMap((agent) => (agents[agent] ? [{ agent, dir: agents[agent].skills }] : []));
}

/** Brings the device's skills up to date. It acts as the device, whichever session it is given, and failures are in the result. */
export async function keepCurrent(
  caller: Session,
  device: DeviceFile,
  _: UpkeepOptions = {},
): Promise<Upkeep> {
  const session = deviceSession(caller, device);
  const folders: FolderOutcome[] = [];
  for (const { agent, dir } of foldersOf(device)) {
    try {
      folders.push({ agent, dir, report: await new FolderSync(session, new SyncedFolder(dir), {}).start() });
    } catch (error) {
      folders.push({ agent, dir, problem: toProblem(error) });
    }
  }
  const now = new Date().toISOString();
  const isSynced = folders.every(({ report }) => report);
  const status = {
    ...readStatus(session.dataDir),
    triedAt: now,
    ...(isSynced && { syncedAt: now, contactAt: now }),
  };
  writePrivateJson(statusPath(session.dataDir), status);
  return { folders, removed: [], status };
}

/** Takes the org's skills from these agents, without the server. Edited copies are moved aside. */
export async function removeSkills(
  { dataDir }: Session,
  device: DeviceFile,
  agents?: readonly DeviceAgent[],
): Promise<RemovedCopy[]> {
  const removed: RemovedCopy[] = [];
  for (const { dir } of foldersOf(device, agents))
    removed.push(...(await unsync(new SyncedFolder(dir), dataDir)));
  return removed;
}
