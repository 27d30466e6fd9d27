import type { ServedFolder } from '#libs/shared/contracts';
import { messageOf } from '../failure.js';
import { entryAt } from '../disk.js';
import { editsIn, type Edit } from './drift.js';
import { fingerprintOf } from './fingerprints.js';
import { digestsOf } from './folder-files.js';
import { decide, needsDownload, type Copy, type Status } from './plan.js';
import type { LockedSkill } from './schemas.js';
import type { SyncedFolder } from './synced-folder.js';

/** One name, as the server and the lock file know it. */
interface Pair {
  name: string;
  served?: ServedFolder;
  locked?: LockedSkill;
}

export interface Step extends Pair {
  status: Status;
  edits: Edit[];
  /** Why it failed. */
  reason?: string;
  /** It failed because the server has moved on since the index was read. */
  isOutdated?: boolean;
  /** The copy cannot simply be replaced, and agents must no longer use its version. */
  mustGoAside?: boolean;
  /** Where it has been set aside. */
  movedTo?: string;
}

export const isWork = ({ status }: Step): boolean => needsDownload(status) || status === 'removed';

/** The lock's entry once a step has ended without a write. A version's number may change under one digest. */
export function keptEntry({ locked, served }: Step): LockedSkill[] {
  if (!locked) return [];
  return [
    served?.digest === locked.digest
      ? { ...locked, key: served.key, version: served.version, needsPlugin: served.needsPlugin }
      : locked,
  ];
}

function pairUp(served: readonly ServedFolder[], locked: readonly LockedSkill[]): Pair[] {
  const pairs = new Map<string, Pair>(
    locked.map((entry) => [entry.name, { name: entry.name, locked: entry }]),
  );
  for (const item of served) pairs.set(item.name, { ...pairs.get(item.name), name: item.name, served: item });
  return [...pairs.values()];
}

function copyAt(path: string, { served, locked }: Pair): Copy {
  if (!locked) return { kind: entryAt(path) ? 'foreign' : 'none' };
  const edits = editsIn(path, locked.files, { fingerprintOf });
  if (!edits) return { kind: 'none' };
  // A digest leaves a repository out, so it cannot show that one is safe on the server.
  const mayBeUploaded = edits.length > 0 && !edits.some((edit) => edit.path.split('/').includes('.git'));
  const isNewer = !!served && served.digest !== locked.digest;
  return {
    kind: 'ours',
    edits,
    isUploaded: mayBeUploaded && isNewer && digestsOf(path).includes(served.digest),
  };
}

export function examine(folder: SyncedFolder, pair: Pair, force: boolean): Step {
  try {
    const copy = copyAt(folder.pathOf(pair.name), pair);
    const edits = copy.kind === 'ours' && !copy.isUploaded ? copy.edits : [];
    return { ...pair, status: decide({ ...pair, copy }, force), edits };
  } catch (error) {
    return { ...pair, status: 'failed', edits: [], reason: messageOf(error) };
  }
}

/** One step for each name that the server or the lock file knows. */
export const planSteps = (
  folder: SyncedFolder,
  served: ServedFolder[],
  locked: LockedSkill[],
  force: boolean,
): Step[] => pairUp(served, locked).map((pair) => examine(folder, pair, force));
