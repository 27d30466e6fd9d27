import { join } from 'node:path';
import type { ServedFolder } from '#libs/shared/contracts';
import { byText, getOrInsert, sha256 } from '#libs/shared/kernel';
import { decodeText } from '#libs/formats/skill-format';
import { Failure } from '../failure.js';
import { entryAt, readPlainFile } from '../disk.js';
import { LOCK_FILE } from './layout.js';
import { faultOf, lockFile, type Lock, type LockedSkill, type Origin } from './schemas.js';

export const byName = <Item extends { name: string }>(items: Iterable<Item>): Item[] =>
  [...items].sort(byText(({ name }) => name));

export const lockOf = ({ origin, seen }: Pick<Lock, 'origin' | 'seen'>, skills: LockedSkill[]): Lock => ({
  format: 1,
  origin,
  seen,
  skills,
});

const texts = new WeakMap<Lock, string>();

export function lockText(lock: Lock): string {
  const { format, origin, seen, skills } = lock;
  const write = () => `${JSON.stringify({ format, origin, seen, skills: byName(skills) }, null, 2)}\n`;
  return getOrInsert(texts, lock, write);
}

/** By folder. A sync reads its lock file before each step that another sync may have come before, and parses it once. */
const parsed = new Map<string, { bytes: Buffer; lock: Lock }>();

export async function readLock(dir: string): Promise<Lock | undefined> {
  const path = join(dir, LOCK_FILE);
  const entry = entryAt(path);
  if (!entry) return undefined;
  try {
    if (!entry.isFile()) throw new Error('not a plain file');
    const bytes = await readPlainFile(path);
    const known = parsed.get(dir);
    if (known?.bytes.equals(bytes)) return known.lock;
    const lock = lockFile.parse(JSON.parse(decodeText(bytes)));
    parsed.set(dir, { bytes, lock });
    return lock;
  } catch (error) {
    throw new Failure(
      'invalid_lock',
      `${path} cannot be used (${faultOf(error)}), so nothing was changed. ` +
        'Restore it, or delete it together with the skills that sync wrote.',
    );
  }
}

export const itemsDigest = (items: readonly ServedFolder[]): string =>
  sha256(
    JSON.stringify(
      byName(items).map(({ name, key, version, digest, rendition, needsPlugin }) => [
        name,
        key,
        version,
        digest,
        rendition,
        ...(needsPlugin ? [needsPlugin] : []),
      ]),
    ),
  );

/** The ETag to ask with. "Not modified" is of use only while the lock lists exactly what that index did. */
export const usableEtag = ({ seen, skills }: Lock): string | undefined =>
  seen?.items === itemsDigest(skills) ? seen.etag : undefined;

export function describeOrigin({ server, org, project, profile }: Origin): string {
  const scopes = [`org ${org.slug}`, project && `project ${project}`, profile && `profile ${profile}`];
  return `${scopes.filter(Boolean).join(', ')} at ${server}`;
}

/** The local server may change its port, and is known by its org's id alone. */
export function confirmOrigin(dir: string, was: Origin, now: Origin, isLocalServer: boolean): void {
  const isSameView = was.org.id === now.org.id && was.project === now.project && was.profile === now.profile;
  if (isSameView && (isLocalServer || was.server === now.server)) return;
  const namesake = was.org.slug === now.org.slug && was.org.id !== now.org.id ? 'another ' : '';
  throw new Failure(
    'other_origin',
    `${dir} follows ${describeOrigin(was)}, and this sync is for ${namesake}${describeOrigin(now)}. ` +
      'Nothing was changed. Check the key and the scope, use another folder, or add --switch.',
  );
}
