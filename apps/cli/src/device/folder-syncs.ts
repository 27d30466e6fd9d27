import type { DeviceAgent, Problem } from '#libs/shared/contracts';
import { toProblem } from '../failure.js';
import type { Session } from '../session.js';
import { DownloadCache } from '../sync/download-cache.js';
import { FolderSync, type SyncOptions } from '../sync/folder-sync.js';
import { usableEtag } from '../sync/lock.js';
import type { SyncReport } from '../sync/report.js';
import { readServedIndex, type ServedIndex } from '../sync/served-index.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import type { AgentPlace } from './agent-folders.js';

const INDEX_TIMEOUT_MS = 30_000;

/** A user folder, with its sync's report or else why there is none. */
export interface FolderOutcome {
  /** Agents may share a folder. */
  agents: DeviceAgent[];
  dir: string;
  report?: SyncReport;
  problem?: Problem;
}

export interface FolderSyncs {
  folders: FolderOutcome[];
  /** What is served, or else why that is not known. */
  index?: ServedIndex;
  problem?: Problem;
}

/** Syncs each agent's folder from one reading of the index. A folder that fails stops no other. */
export async function syncFolders(
  session: Session,
  places: readonly AgentPlace[],
  options: Pick<SyncOptions, 'force' | 'switch' | 'signal'>,
): Promise<FolderSyncs> {
  const targets = await Promise.all(
    [...new Set(places.map(({ skills }) => skills))].map(async (dir) => {
      const agents = places.filter(({ skills }) => skills === dir).map(({ agent }) => agent);
      const folder = new SyncedFolder(dir);
      // The folder's own sync meets the same fault, and reports it.
      const lock = await folder.recovered(options.signal).catch(() => undefined);
      return { agents, dir, folder, lock };
    }),
  );
  let index: ServedIndex;
  try {
    const known = targets.find(({ lock }) => lock && usableEtag(lock))?.lock;
    index = await readServedIndex(session, known, { signal: options.signal, timeoutMs: INDEX_TIMEOUT_MS });
  } catch (error) {
    const problem = toProblem(error);
    return { problem, folders: targets.map(({ agents, dir }) => ({ agents, dir, problem })) };
  }

  const downloads = new DownloadCache();
  const folders: FolderOutcome[] = [];
  for (const { agents, dir, folder, lock } of targets) {
    const sync = new FolderSync(session, folder, { ...options, downloads, earlier: { index, lock } });
    try {
      folders.push({ agents, dir, report: await sync.start() });
    } catch (error) {
      folders.push({ agents, dir, problem: toProblem(error) });
    }
  }
  return { index, folders };
}
