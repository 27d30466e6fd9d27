// Hooks add to `events`. The sender turns those into `runs`, and deletes each run that the server has taken.
// Every entry is a file that appears whole or not at all, so writers need no lock.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { deviceDir } from '../device/device-file.js';

export interface SpoolState {
  /** Runs that have ended and are not delivered. */
  waiting: number;
  /** Runs and events that will never be delivered. */
  dropped: number;
}

export const spoolDir = (dataDir: string): string => join(deviceDir(dataDir), 'spool');

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => name.endsWith('.json'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}

export function spoolState(dataDir: string): SpoolState {
  const folder = spoolDir(dataDir);
  return {
    waiting: namesIn(join(folder, 'runs')).length,
    dropped: statSync(join(folder, 'dropped'), { throwIfNoEntry: false })?.size ?? 0,
  };
}
