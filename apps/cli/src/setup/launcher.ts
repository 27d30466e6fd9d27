import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import type { Launcher } from '#libs/shared/client';
import { clientPath } from '../device/client-file.js';
import { isRecentNode } from '../doctor/machine.js';
import { Failure } from '../failure.js';
import { programsOnPath } from './places.js';

/** A folder that is named after a release, or that fnm makes for one shell. */
const SHORT_LIVED = /[\\/](?:[\w-]*v?\d+\.\d+\.\d+[^\\/]*|fnm_multishells|snap[\\/]node[\\/]\d+)[\\/]/;
/** A version manager's shim may choose another Node in each project, and takes long to do so. */
const SHIM = /[\\/](?:shims|\.volta[\\/]bin)[\\/]/;

export const mayVanish = (node: string): boolean => SHORT_LIVED.test(node);

export function nodeVersionAt(node: string): string | undefined {
  const { status, stdout } = spawnSync(node, ['--version'], { encoding: 'utf8', timeout: 10_000 });
  return status === 0 ? stdout.trim().replace(/^v/, '') : undefined;
}

/** A path to Node that outlives an upgrade, if there is one: best a link to this very Node, and else another. */
export function lastingNode(env: NodeJS.ProcessEnv, running = process.execPath): string {
  if (!mayVanish(running)) return running;
  const homebrewLink = running.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  const lasting = [homebrewLink, ...programsOnPath('node', env)].filter(
    (path) => !mayVanish(path) && !SHIM.test(path) && existsSync(path),
  );
  return (
    lasting.find((path) => realpathSync(path) === running) ??
    lasting.find((path) => isRecentNode(nodeVersionAt(path) ?? '0')) ??
    running
  );
}

export function launcherFor(dataDir: string, env: NodeJS.ProcessEnv): Launcher {
  const isWindows = process.platform === 'win32';
  const launcher = { node: lastingNode(env), client: clientPath(dataDir), isWindows };
  // Agents expand ${…} in their settings, and Windows' shells have no common way to quote the rest.
  const special = (isWindows ? /[$`%!"]/ : /\$\{|\p{Cc}/u).exec(launcher.client)?.[0];
  if (!special) return launcher;
  throw new Failure(
    'invalid_path',
    `Agents cannot start a program in ${dataDir}, because of the ${JSON.stringify(special)} in its path. ` +
      'Set SKILLHIVE_DATA_DIR to another folder.',
  );
}
