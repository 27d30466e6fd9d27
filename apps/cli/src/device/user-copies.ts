import { realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { entryAt } from '../disk.js';
import { Failure } from '../failure.js';
import { digestsOf } from '../sync/folder-files.js';
import type { LockedSkill } from '../sync/schemas.js';
import { SetAside, type RemovedCopy } from '../sync/set-aside.js';
import { examine } from '../sync/steps.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import type { AgentPlace } from './agent-folders.js';
import type { HeldCopy } from './held-copy.js';
import { skillFoldersIn } from './skill-folders.js';

/** The digests of the copies that a sync has just written or found unedited, by path. They need no second reading. */
export type Intact = ReadonlyMap<string, string | null>;

/** Whoever put it there, it is moved and never deleted. What lies behind a link may be a checkout, and is left. */
function moveAside(folder: SyncedFolder, path: string, dataDir: string): Promise<RemovedCopy[]> {
  return folder.exclusively(async () => {
    if (!entryAt(path)) return [];
    if (!(realpathSync(dirname(path)) + sep).startsWith(realpathSync(folder.dir) + sep))
      throw new Failure('behind_link', 'It lies behind a link, so delete it yourself.');
    const name = basename(path);
    return [{ name, path, movedTo: await new SetAside(folder.dir, dataDir).take(path, name) }];
  });
}

function versionsAt(folder: SyncedFolder, path: string, locked: LockedSkill | undefined, intact: Intact) {
  if (locked) {
    if (intact.get(path) === locked.digest) return [{ digest: locked.digest }];
    const { edits } = examine(folder, { name: locked.name, locked }, false);
    return [{ digest: locked.digest, ...(edits.length > 0 && { edited: true }) }];
  }
  try {
    return digestsOf(realpathSync(path)).map((digest) => ({ digest }));
  } catch {
    // It has gone since it was listed.
    return [];
  }
}

/** The skills in an agent's user folders: those that sync wrote, and by their content all others. */
export async function userCopies(
  { agent, home, skills }: AgentPlace,
  dataDir: string,
  intact: Intact,
): Promise<HeldCopy[]> {
  const copies: HeldCopy[] = [];
  // Codex reads the folder in its own home too.
  for (const dir of new Set([skills, join(home, 'skills')])) {
    const folder = new SyncedFolder(dir);
    const lock = await folder.read().catch(() => undefined);
    const locked = new Map(lock?.skills.map((skill) => [folder.pathOf(skill.name), skill]));
    for (const path of skillFoldersIn(dir)) {
      const remove = () => moveAside(folder, path, dataDir);
      for (const version of versionsAt(folder, path, locked.get(path), intact))
        copies.push({ agent, place: 'skills', ...version, path, remove });
    }
  }
  return copies;
}
