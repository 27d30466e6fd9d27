// A skill is replaced in four steps, inside a hidden work folder:
//   1. its files are written to `<name>.new`;
//   2. its future lock entry is written to `<name>.json`;
//   3. the present copy is renamed to `<name>.old`;
//   4. `<name>.new` is renamed into place.
// An entry without its `.new` therefore proves that the folder in place is ours, before the lock file says so.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServedFolder } from '#libs/shared/contracts';
import { isSkillKey, type Bundle } from '#libs/formats/skill-format';
import { discard, entryAt, notAFolder, writeSkill } from '../disk.js';
import { readPlainFileSync } from '../disk-entry.js';
import { marksOf } from './fingerprints.js';
import { LOCK_FILE, partPath, WORK_FOLDER, type Part } from './layout.js';
import { lockText, readLock } from './lock.js';
import { acquireLock } from './mutex.js';
import { lockedSkill, type Lock, type LockedSkill } from './schemas.js';

/** The writes to a synced folder, ordered so that a kill between any two can be recovered from. */
export class SyncedFolder {
  private readonly work: string;

  constructor(readonly dir: string) {
    this.work = join(dir, WORK_FOLDER);
  }

  pathOf(name: string): string {
    return join(this.dir, name);
  }

  /** The lock file, with the skills that have landed since it was written. */
  async read(): Promise<Lock | undefined> {
    const unfinished = await this.unfinished();
    const landed = unfinished.map((name) => this.landed(name));
    const lock = await readLock(this.dir);
    if (!lock || landed.length === 0) return lock;
    const entries = [...lock.skills, ...landed.filter((entry) => !!entry)];
    return { ...lock, skills: [...new Map(entries.map((entry) => [entry.name, entry])).values()] };
  }

  /** The lock, once what a killed sync left is finished. That needs no server, so it also helps during an outage. */
  async recovered(signal?: AbortSignal): Promise<Lock | undefined> {
    return (await this.unfinished()).length > 0 ? this.exclusively(() => this.read(), signal) : this.read();
  }

  /** The skills that a running or a killed sync has begun with. */
  async unfinished(): Promise<string[]> {
    const entry = entryAt(this.work);
    if (!entry) return [];
    if (!entry.isDirectory()) throw notAFolder(this.work);
    const names = (await readdir(this.work)).map((file) => /^(.+)\.(new|json|old)$/.exec(file)?.[1] ?? '');
    return [...new Set(names)].filter(isSkillKey);
  }

  /** Every write happens in here: alone, and with no half-done step before or after it. */
  async exclusively<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    await mkdir(this.work, { recursive: true });
    const lock = await acquireLock(this.work, signal);
    try {
      await this.recover();
      return await work().finally(() => this.recover());
    } finally {
      await lock.release();
    }
  }

  async save(lock: Lock): Promise<void> {
    const text = lockText(lock);
    const present = await readLock(this.dir);
    if (present && lockText(present) === text) return;
    const draft = join(this.work, 'lock.draft');
    await discard(draft);
    await writeFile(draft, text, { flag: 'wx', flush: true });
    await rename(draft, join(this.dir, LOCK_FILE));
  }

  stage(served: ServedFolder, files: Bundle['files']): LockedSkill {
    const { name, key, version, digest, rendition, needsPlugin } = served;
    const staged = this.part(name, 'new');
    writeSkill(staged, files);
    const entry = { name, key, version, digest, rendition, needsPlugin, files: marksOf(staged, files) };
    writeFileSync(this.part(name, 'json'), JSON.stringify(entry), { flag: 'wx' });
    return entry;
  }

  /** Nothing runs between the two renames, so the skill is absent for microseconds, and never partial. */
  land(name: string): void {
    this.retire(name);
    renameSync(this.part(name, 'new'), this.pathOf(name));
  }

  retire(name: string): void {
    if (entryAt(this.pathOf(name))) renameSync(this.pathOf(name), this.part(name, 'old'));
  }

  /** Deletes a retired copy, so that it does not lie about until the sync ends. */
  dropRetired(name: string): void {
    this.drop(name, 'old');
  }

  private async recover(): Promise<void> {
    const names = await this.unfinished();
    if (names.length === 0) return;
    const lock = await this.read();
    if (lock) await this.save(lock);
    for (const name of names) {
      const isBetweenRenames = this.has(name, 'new') && this.has(name, 'old') && !entryAt(this.pathOf(name));
      if (isBetweenRenames) await rename(this.part(name, 'old'), this.pathOf(name));
      // The entry goes first: without its `.new`, it would claim to have landed.
      for (const part of ['json', 'new', 'old'] as const) this.drop(name, part);
    }
  }

  private landed(name: string): LockedSkill | undefined {
    if (this.has(name, 'new')) return undefined;
    try {
      const entry = lockedSkill.parse(JSON.parse(readPlainFileSync(this.part(name, 'json')).toString()));
      return entry.name === name ? entry : undefined;
    } catch {
      // A removal writes no entry, and one that cannot be read claims no folder.
      return undefined;
    }
  }

  private drop(name: string, part: Part): void {
    if (this.has(name, part)) rmSync(this.part(name, part), { recursive: true, force: true });
  }

  private has(name: string, part: Part): boolean {
    return !!entryAt(this.part(name, part));
  }

  private part(name: string, part: Part): string {
    return partPath(this.dir, name, part);
  }
}
