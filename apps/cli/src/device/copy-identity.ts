// A hook calls this at each load, so it imports no package, and its work is bounded.
import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isObject, parseJson } from '#libs/shared/kernel';
import { toInventoryItem } from '#libs/formats/skill-copy';
import { entryAt, smallFileAt, smallTextAt } from '../disk-entry.js';
import { editsIn, quickFingerprintOf } from '../sync/drift.js';
import { contentDigestOf, type Budget } from '../sync/folder-files.js';
import { LOCK_FILE, partPath } from '../sync/layout.js';
import type { FileMark } from '../sync/schemas.js';
import { differsFrom, placeInPlugin, readInventory } from './plugin-inventory.js';

export interface CopyIdentity {
  /** Known only for a copy that sync or the marketplace delivered. */
  key?: string;
  /** The version that was delivered, or else the folder's own content. */
  digest?: string;
  /** It has been changed since it was delivered. */
  edited?: boolean;
}

/** About 5 ms of reading. */
const HOOK_BUDGET: Budget = { files: 200, bytes: 2 << 20 };
const LOCK_BYTES = 64 << 20;

const isMark = (value: unknown): value is FileMark => isObject(value) && typeof value.path === 'string';

/** A lock file of thousands of skills takes too long to parse, so the entry is cut out where sync laid it. */
function entryIn(lock: Buffer, name: string): unknown {
  const quoted = JSON.stringify(name);
  const start = lock.indexOf(`\n    {\n      "name": ${quoted},`);
  if (start >= 0) return parseJson(`${lock.toString('utf8', start, lock.indexOf('\n    }', start))}}`);
  // Git or a formatter may have laid it out anew.
  const whole = lock.includes(quoted) && parseJson(lock.toString().trim());
  const skills: unknown[] = isObject(whole) && Array.isArray(whole.skills) ? whole.skills : [];
  return skills.find((skill) => isObject(skill) && skill.name === name);
}

function lockEntryOf(dir: string, name: string): unknown {
  // A sync saves the lock file last, and the session that started it may load a skill before then.
  const landed = entryAt(partPath(dir, name, 'new'))
    ? undefined
    : parseJson(smallTextAt(partPath(dir, name, 'json'), LOCK_BYTES) ?? '');
  if (landed) return landed;
  const lock = smallFileAt(join(dir, LOCK_FILE), LOCK_BYTES);
  return lock && entryIn(lock, name);
}

function asSynced(folder: string): CopyIdentity | undefined {
  const entry = lockEntryOf(dirname(folder), basename(folder));
  const item = toInventoryItem(entry);
  if (!item || !isObject(entry) || !Array.isArray(entry.files)) return undefined;
  const comparison = { fingerprintOf: quickFingerprintOf, budget: HOOK_BUDGET };
  const edited = editsIn(folder, entry.files.filter(isMark), comparison)?.length !== 0;
  return { key: item.key, digest: item.digest, ...(edited && { edited }) };
}

function asInPlugin(folder: string): CopyIdentity | undefined {
  const place = placeInPlugin(folder);
  const item = place && toInventoryItem(readInventory(place.root)?.skills[place.path]);
  if (!item) return undefined;
  return {
    key: item.key,
    digest: item.digest,
    ...(differsFrom(item, folder, HOOK_BUDGET) && { edited: true }),
  };
}

/** Which of the library's bytes a skill's folder is. Undefined if it is no skill's folder, or cannot be read. */
export function identifyCopy(folder: string): CopyIdentity | undefined {
  try {
    const real = realpathSync.native(folder);
    if (!entryAt(join(real, 'SKILL.md'))) return undefined;
    return asInPlugin(resolve(folder)) ?? asSynced(real) ?? { digest: contentDigestOf(real, HOOK_BUDGET) };
  } catch {
    return undefined;
  }
}
