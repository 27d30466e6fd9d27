import { join } from 'node:path';
import { discard } from '../disk.js';
import { LOCK_FILE } from './layout.js';
import { SetAside } from './set-aside.js';
import { examine } from './steps.js';
import type { SyncedFolder } from './synced-folder.js';

/** Takes out all that sync wrote. It needs no server, and moves edited copies aside. */
export async function unsync(folder: SyncedFolder, dataDir: string) {
  const removed: { name: string; path: string; movedTo?: string }[] = [];
  if (!(await folder.read())) return removed;
  const aside = new SetAside(folder, dataDir);
  await folder.exclusively(async () => {
    for (const locked of (await folder.read())?.skills ?? []) {
      const { name } = locked;
      const isUnedited = examine(folder, { name, locked }, false).status === 'removed';
      if (isUnedited) folder.retire(name);
      removed.push({
        name,
        path: folder.pathOf(name),
        ...(!isUnedited && { movedTo: await aside.take(locked) }),
      });
    }
    await discard(join(folder.dir, LOCK_FILE));
  });
  return removed;
}
