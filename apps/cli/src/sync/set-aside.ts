// A withdrawn copy leaves in two steps. A rename into the hidden work folder takes it from agents at once. It is
// then carried out of the skills' folder, which may mean a copy to another disk; after a kill, the next sync does that.
import { mkdirSync, renameSync } from 'node:fs';
import { cp, mkdir, readdir, rename, rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { discard, entryAt } from '../disk.js';
import { WORK_FOLDER } from './layout.js';

const SUFFIX = '.aside';
/** A file system takes 255 bytes. */
const LONGEST_LABEL = 80;

/** A copy that agents can no longer load. */
export interface RemovedCopy {
  name: string;
  path: string;
  /** Where it lies now, if it was edited or is the person's own. */
  movedTo?: string;
}

export const asideFolder = (dataDir: string): string => join(dataDir, 'withdrawn');

/** Keeps copies that agents must no longer load, whole, outside every folder in which they look for skills. */
export class SetAside {
  private readonly work: string;
  private readonly home: string;

  /** The copies lie somewhere below `dir`. */
  constructor(dir: string, dataDir: string) {
    this.work = join(dir, WORK_FOLDER);
    this.home = asideFolder(dataDir);
  }

  /** Gives the place where the copy lies now, or undefined if there was none. Of a link, only the link moves. */
  async take(path: string, name: string, version?: number): Promise<string | undefined> {
    if (!entryAt(path)) return undefined;
    const label = name.replace(/[^\w.+-]/g, '_').slice(0, LONGEST_LABEL) + (version ? `-v${version}` : '');
    const stamp = new Date().toISOString().slice(0, 10);
    const waiting = join(this.work, `${label}-${stamp}-${crypto.randomUUID().slice(0, 8)}${SUFFIX}`);
    mkdirSync(this.work, { recursive: true });
    renameSync(path, waiting);
    return this.carry(waiting);
  }

  /** The copies that an earlier sync did not carry out. */
  async waiting(): Promise<string[]> {
    const names = entryAt(this.work) ? await readdir(this.work) : [];
    return names.filter((name) => name.endsWith(SUFFIX)).map((name) => join(this.work, name));
  }

  async carryWaiting(): Promise<void> {
    for (const waiting of await this.waiting()) await this.carry(waiting);
  }

  /** If the data folder cannot take the copy, it stays where it is: hidden, and whole. */
  private async carry(waiting: string): Promise<string> {
    const target = join(this.home, basename(waiting, SUFFIX));
    try {
      await mkdir(this.home, { recursive: true, mode: 0o700 });
      if (!entryAt(target)) await rename(waiting, target).catch(() => copyWhole(waiting, target));
    } catch {
      return waiting;
    }
    await discard(waiting);
    return target;
  }
}

/** The target has its name only once it is whole. */
async function copyWhole(source: string, target: string): Promise<void> {
  const partial = `${target}.partial`;
  await discard(partial);
  await cp(source, partial, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  await rename(partial, target);
}

/** It stays while a copy waits in it, or another process works there. */
export const dropWorkFolder = (dir: string): Promise<void> =>
  rmdir(join(dir, WORK_FOLDER)).catch(() => undefined);
