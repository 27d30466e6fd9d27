import { join } from 'node:path';

/** In a synced folder: what sync wrote there. */
export const LOCK_FILE = '.skillhive-lock.json';

/** In a synced folder: where skills are staged. Agents look for no skills in a hidden folder. */
export const WORK_FOLDER = '.skillhive';

/** What a skill has in the work folder while it is replaced. See `SyncedFolder`. */
export type Part = 'new' | 'json' | 'old';

export const partPath = (dir: string, name: string, part: Part): string =>
  join(dir, WORK_FOLDER, `${name}.${part}`);
