import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmdirSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MIB = 1 << 20;
const SIZE = 2048 * MIB;
/** For what is written between measuring the disk and shrinking it. */
const SLACK = 32 * MIB;

const mount = (...args) => spawnSync('mount', args).status === 0;

/** A file system in memory, which can be filled without touching the machine's disk. */
export class SmallDisk {
  /** Undefined where the user may not mount one. It takes root, on Linux. */
  static mount() {
    if (process.platform !== 'linux' || process.getuid() !== 0) return undefined;
    const folder = mkdtempSync(join(tmpdir(), 'skillhive-disk-'));
    if (mount('-t', 'tmpfs', '-o', `size=${SIZE}`, 'tmpfs', folder)) return new SmallDisk(folder);
    rmdirSync(folder);
    return undefined;
  }

  constructor(folder) {
    this.folder = folder;
    this.ballast = join(folder, 'ballast');
  }

  /** It shrinks first, so that little is left to fill. */
  fill() {
    const { blocks, bfree, bsize } = statfsSync(this.folder);
    this.#resize((blocks - bfree) * bsize + SLACK);
    try {
      for (;;) appendFileSync(this.ballast, Buffer.alloc(MIB));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
  }

  free() {
    rmSync(this.ballast, { force: true });
    this.#resize(SIZE);
  }

  unmount() {
    spawnSync('umount', ['--lazy', this.folder]);
    rmdirSync(this.folder);
  }

  #resize(bytes) {
    if (!mount('-o', `remount,size=${bytes}`, this.folder))
      throw new Error(`${this.folder} could not be resized to ${bytes} bytes.`);
  }
}
