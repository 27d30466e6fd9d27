import type { CallOptions, FoldersClient } from '#libs/shared/client';
import type { ServedFolder } from '#libs/shared/contracts';
import { mapConcurrently } from '../pool.js';
import { digestsOf } from './folder-files.js';
import { DOWNLOADS, unlessFatal } from './remote.js';
import type { Step } from './steps.js';
import type { SyncedFolder } from './synced-folder.js';

/** The folder holds a version that is not served, and sync could not, or would not, replace it. */
const isStuck = ({ status, locked, served }: Step) =>
  ['edited', 'failed'].includes(status) && !!locked && locked.digest !== served?.digest;

/** An edit outlasts an update or a change of selection, but not a withdrawal. Only the server can tell them apart. */
export function markWithdrawn(
  steps: Step[],
  folder: SyncedFolder,
  folders: FoldersClient,
  options: CallOptions,
): Promise<Step[]> {
  const statusOf = (copy: Pick<ServedFolder, 'key' | 'digest'>) =>
    folders.status(copy, options).catch(unlessFatal);

  // A copy whose status is unknown counts as withdrawn, since setting it aside loses nothing.
  const isInUse = async (copy: ServedFolder) =>
    ['served', 'replaced'].includes((await statusOf(copy))?.status ?? '');

  async function isWithdrawn(step: Step): Promise<boolean> {
    const { name, status, locked, served, movedTo } = step;
    if (!locked || movedTo) return false;
    if (isStuck(step) && !((served ?? status === 'edited') && (await isInUse(locked)))) return true;
    if (status !== 'edited') return false;
    // The edit itself may have been uploaded, and then recalled.
    for (const digest of digestsOf(folder.pathOf(name)))
      if ((await statusOf({ key: locked.key, digest }))?.recalled) return true;
    return false;
  }

  return mapConcurrently(steps, DOWNLOADS, async (step) => {
    if (!(await isWithdrawn(step))) return step;
    return { ...step, status: step.served ? 'updated' : 'removed', reason: undefined, mustGoAside: true };
  });
}
