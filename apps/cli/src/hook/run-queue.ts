import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { outweighs, type Verdict } from '#libs/formats/evidence';
import type { Run } from '#libs/shared/contracts';
import { isObject, parseJson, sha256 } from '#libs/shared/kernel';
import { writePrivateJson } from '#libs/shared/local';
import { smallTextAt } from '../disk-entry.js';
import { countDropped, namesIn, revisionsDir, runsDir } from './spool.js';

/** Months of work for one person. A run takes about 2 KB. */
export const MAX_RUNS = 10_000;
const MAX_RUN_BYTES = 1 << 20;

export interface QueuedRun {
  path: string;
  run: Run;
}

/** The spool's finished runs, or its revisions, which hold only a run's id and outcome. Only the sender that holds the lock may use it. */
export class RunQueue {
  private readonly folder: string;

  constructor(
    private readonly dataDir: string,
    private readonly owner: string,
    kind: 'runs' | 'revisions' = 'runs',
  ) {
    this.folder = kind === 'runs' ? runsDir(dataDir) : revisionsDir(dataDir);
  }

  /** The first stays: a sender that was killed may have deleted some of the events that it was made from. */
  add(id: string, run: Run): void {
    const path = this.pathOf(id);
    if (!existsSync(path)) writePrivateJson(path, { owner: this.owner, run });
  }

  /** False if nothing with this id waits here. */
  amend(id: string, verdict: Verdict): boolean {
    const path = this.pathOf(id);
    const [queued] = existsSync(path) ? this.read([path]) : [];
    if (queued && outweighs(verdict, queued.run))
      writePrivateJson(path, { owner: this.owner, run: { ...queued.run, ...verdict } });
    return !!queued;
  }

  /** For a reader without the lock. */
  peek(id: string): Run | undefined {
    const stored = parseJson(smallTextAt(this.pathOf(id), MAX_RUN_BYTES) ?? '');
    return isObject(stored) && isObject(stored.run) ? stored.run : undefined;
  }

  /** Oldest first. */
  paths(): string[] {
    return namesIn(this.folder)
      .map((name) => join(this.folder, name))
      .map((path) => ({ path, time: statSync(path).mtimeMs }))
      .sort((one, other) => one.time - other.time)
      .map(({ path }) => path);
  }

  trim(): void {
    if (namesIn(this.folder).length <= MAX_RUNS) return;
    for (const path of this.paths().slice(0, -MAX_RUNS)) this.drop(path);
  }

  /** What is damaged, or was made for another person or org, is dropped. */
  read(paths: string[]): QueuedRun[] {
    return paths.flatMap((path) => {
      const stored = parseJson(readFileSync(path, 'utf8'));
      if (isObject(stored) && stored.owner === this.owner && isObject(stored.run))
        return { path, run: stored.run };
      this.drop(path);
      return [];
    });
  }

  remove(path: string): void {
    rmSync(path, { force: true });
  }

  drop(path: string): void {
    this.remove(path);
    countDropped(this.dataDir);
  }

  moveToBack(path: string): void {
    utimesSync(path, new Date(), new Date());
  }

  private pathOf(id: string): string {
    return join(this.folder, `${sha256(`${this.owner} ${id}`)}.json`);
  }
}
