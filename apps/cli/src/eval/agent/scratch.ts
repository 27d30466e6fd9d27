import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A private folder whose name says nothing of its use. */
export const newScratch = (parent = tmpdir()): string => realpathSync(mkdtempSync(join(parent, 'work-')));

/** One that can hold a home. Codex cannot start its sandbox from a home in the usual temporary folder. */
export function newScratchForHome(): string {
  try {
    return newScratch('/var/tmp');
  } catch {
    return newScratch();
  }
}
