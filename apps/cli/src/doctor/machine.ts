import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkOf, credentialsPath, readLocalCredentials, type Check } from '#libs/shared/local';
import { messageOf } from '../failure.js';
import { isSet } from '../host.js';
import type { Session } from '../session.js';
import { size } from '../views/words.js';

const OLDEST_NODE = '20.19';
const LEAST_FREE_BYTES = 1 << 30;

export const isRecentNode = (version: string): boolean =>
  version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;

export function checkNode(): Check {
  const version = process.versions.node;
  const check = checkOf('node');
  return isRecentNode(version)
    ? check.ok(`Node ${version}.`)
    : check.fail(`Node ${version} is too old.`, `Install Node ${OLDEST_NODE} or later.`);
}

const folder = checkOf('data folder');

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.W_OK | constants.X_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function faultOfCredentials({ dataDir, env }: Session): Check | undefined {
  const path = credentialsPath(dataDir);
  try {
    const hasKey = !!readLocalCredentials(dataDir).secretKey || isSet(env, 'SKILLHIVE_SECRET_KEY');
    if (!hasKey && existsSync(join(dataDir, 'database')))
      return folder.fail(
        `${dataDir} holds a database, but not its secret key.`,
        `Restore ${path} from a back-up.`,
      );
  } catch (error) {
    return folder.fail(messageOf(error), `Make ${path} readable, or restore it.`);
  }
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  if (process.platform === 'win32' || (mode & 0o077) === 0) return undefined;
  return folder.warn(`Other users can read ${path}.`, 'Give it the mode 600.');
}

/** Only the embedded database needs the folder. */
export function checkDataFolder(session: Session): Check {
  const { dataDir } = session;
  const existing = nearestExisting(dataDir);
  if (!isWritableFolder(existing))
    return folder.fail(
      `${existing} is not a folder that this user can write.`,
      'Mend it, or set SKILLHIVE_DATA_DIR.',
    );
  const fault = faultOfCredentials(session);
  if (fault) return fault;
  const { bavail, bsize } = statfsSync(existing);
  if (bavail * bsize < LEAST_FREE_BYTES)
    return folder.warn(`Only ${size(bavail * bsize)} is free for ${dataDir}.`, 'Free some space.');
  return folder.ok(existing === dataDir ? dataDir : `${dataDir} is made at the first start.`);
}
