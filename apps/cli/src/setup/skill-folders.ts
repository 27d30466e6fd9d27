import type { DeviceAgent, Identity } from '#libs/shared/contracts';
import type { Server } from '../connection/server.js';
import type { AgentFolders } from '../device/device-file.js';
import { Failure } from '../failure.js';
import type { Session } from '../session.js';
import { describeOrigin, readLock } from '../sync/lock.js';
import type { Origin } from '../sync/schemas.js';
import type { SyncReport } from '../sync/report.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import { folderOf } from '../sync/target.js';
import { unsync } from '../sync/unsync.js';
import { entriesOf } from './places.js';
import { withoutLinks } from './settings-disk.js';

type ByAgent = Partial<Record<DeviceAgent, AgentFolders>>;

/** Two agents may share one. */
export const foldersOf = (agents: ByAgent): string[] => [
  ...new Set(entriesOf(agents).map(([, { skills }]) => skills)),
];

/** The agents whose folder no agent keeps. People link one agent's folder to another's. */
export function leaving(before: ByAgent, after: ByAgent): ByAgent {
  const kept = foldersOf(after).map(withoutLinks);
  return Object.fromEntries(
    entriesOf(before).filter(([, { skills }]) => !kept.includes(withoutLinks(skills))),
  );
}

/** Those that a sync manages already, with what each follows. */
export async function syncedFolders(agents: ByAgent): Promise<Map<string, Origin>> {
  const synced = new Map<string, Origin>();
  for (const dir of foldersOf(agents)) {
    const lock = await readLock(folderOf({ dir }, {}));
    if (lock) synced.set(dir, lock.origin);
  }
  return synced;
}

/** A folder that follows the same view is taken over as it is. One that follows another is refused, or emptied. */
export async function claimFolders(
  { dataDir }: Session,
  agents: ByAgent,
  server: Server,
  identity: Identity | undefined,
  { evicts }: { evicts: boolean },
): Promise<void> {
  for (const [dir, origin] of await syncedFolders(agents)) {
    const { org, project, profile } = origin;
    const isSameView =
      !identity ||
      (org.id === identity.org.id && project === identity.key.project && profile === identity.key.profile);
    if (isSameView && (server.isLocal || origin.server === server.url)) continue;
    if (!evicts) {
      throw new Failure(
        'other_origin',
        `"skillhive sync" keeps ${dir} equal to ${describeOrigin(origin)}. Nothing was changed. ` +
          'Add --switch to replace those skills with yours.',
      );
    }
    await unsync(new SyncedFolder(dir), dataDir);
  }
}

/** Names the skills that a person does not get as served, if there are any. */
export function obstacleIn(dir: string, items: SyncReport['items']): string | undefined {
  const names = items.filter(({ status }) => ['edited', 'conflict'].includes(status)).map(({ name }) => name);
  if (names.length === 0) return undefined;
  return `In ${dir}, your own edits or folders stand in the way of ${names.join(', ')}.`;
}
