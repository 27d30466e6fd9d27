import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '#libs/shared/kernel';
import { readPrivateJson, writePrivateJson } from '#libs/shared/local';
import { entryAt } from '../../disk.js';
import { namesIn } from './home.js';

/** A provider may change what a model's name stands for, so older trials are not mixed with new ones. */
const KEPT_MS = 24 * 3600_000;

/** The folders that this process is using. Its id may have been that of a process before it. */
const inUse = new Set<string>();

function isHeld(dir: string, pid: number): boolean {
  if (pid === process.pid) return inUse.has(dir);
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function tryRename(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    // Another process took it first.
    return false;
  }
}

/** The finished trials of one evaluation, a file for each, in a folder named `<identity>.<pid>.<random>`. */
export class Journal {
  readonly dir: string;

  /** Takes over what an interrupted run with the same identity has left, and clears away what is too old. */
  constructor(root: string, identity: unknown, fresh: boolean) {
    const id = sha256(JSON.stringify(identity));
    this.dir = join(root, `${id}.${process.pid}.${randomUUID()}`);
    let isResumed = false;
    for (const name of namesIn(root)) {
      const [itsId, pid] = name.split('.');
      const dir = join(root, name);
      if (isHeld(dir, Number(pid))) continue;
      const isOld = Date.now() - (entryAt(dir)?.mtimeMs ?? 0) > KEPT_MS;
      if (itsId === id && !isOld && !fresh && !isResumed) isResumed = tryRename(dir, this.dir);
      else if (itsId === id || isOld) rmSync(dir, { recursive: true, force: true });
    }
    mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    inUse.add(this.dir);
  }

  read(trial: string): unknown {
    return readPrivateJson(join(this.dir, `${trial}.json`), { ifDamaged: null }) ?? undefined;
  }

  write(trial: string, result: object): void {
    writePrivateJson(join(this.dir, `${trial}.json`), result);
  }

  close({ keep }: { keep: boolean }): void {
    inUse.delete(this.dir);
    if (!keep) rmSync(this.dir, { recursive: true, force: true });
  }
}
