import { join } from 'node:path';
import { discard, entryAt } from '../disk.js';
import { LOCK_FILE } from './layout.js';
import { dropWorkFolder, SetAside, type RemovedCopy } from './set-aside.js';
import { examine } from './steps.js';
import type { SyncedFolder } from './synced-folder.js';

/** Takes out all that sync wrote. It needs no server, and moves edited copies aside. */
export async function unsync(folder: SyncedFolder, dataDir: string): Promise<RemovedCopy[]> {
  if (!(await folder.read())) return [];
  const aside = new SetAside(folder.dir, dataDir);
  const removed: RemovedCopy[] = [];
  const failures: unknown[] = [];
  await folder.exclusively(async () => {
    await aside.carryWaiting();
    for (const locked of (await folder.read())?.skills ?? []) {
      const { name, version } = locked;
      const path = folder.pathOf(name);
      if (!entryAt(path)) continue;
      try {
        if (examine(folder, { name, locked }, false).status === 'removed') {
          folder.retire(name);
          removed.push({ name, path });
        } else removed.push({ name, path, movedTo: await aside.take(path, name, version) });
      } catch (error) {
        failures.push(error);
      }
    }
    // The lock file goes last: without it, what is left would pass for the person's own.
    if (failures.length > 0) throw failures[0];
    await discard(join(folder.dir, LOCK_FILE));
  });
  await dropWorkFolder(folder.dir);
  return removed;
}
