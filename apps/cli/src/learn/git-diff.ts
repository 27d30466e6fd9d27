import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { promisify } from 'node:util';
import type { LearnLimits, OmissionReason } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import { Failure } from '../failure.js';

type Setting = [key: string, value: string];

/** A repository's own configuration must get no program run, and a review must write nothing. */
const INERT: Setting[] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
  ['core.quotePath', 'false'],
  ['diff.autoRefreshIndex', 'false'],
];
const PLAIN_DIFF = [
  ...['--no-ext-diff', '--no-textconv', '--ignore-submodules=all', '--no-color'],
  ...['--relative', '--src-prefix=a/', '--dst-prefix=b/'],
];
const LEAST_BUFFER = 1 << 20;

export interface Place {
  root: string;
  env: NodeJS.ProcessEnv;
  limits: LearnLimits;
}

type GitPlace = Omit<Place, 'limits'> & { limits: Pick<LearnLimits, 'maxInputBytes' | 'timeoutMs'> };

/** `not_found` stands for any refusal of git's, and for a machine without git. */
async function git({ root, env, limits }: GitPlace, args: string[], settings = INERT) {
  // GIT_DIR and its kin would choose another repository than the root's.
  const inherited = Object.entries(env).filter(([name]) => !name.startsWith('GIT_'));
  const configured = settings.flatMap(([key, value], index): Setting[] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  try {
    const { stdout } = await promisify(execFile)('git', ['--no-pager', '--no-optional-locks', ...args], {
      cwd: root,
      env: {
        ...Object.fromEntries([...inherited, ...configured]),
        GIT_CONFIG_COUNT: String(settings.length),
        // A partial clone would fetch what it lacks.
        GIT_ALLOW_PROTOCOL: 'none',
      },
      encoding: 'buffer',
      maxBuffer: Math.max(limits.maxInputBytes, LEAST_BUFFER),
      timeout: limits.timeoutMs,
      killSignal: 'SIGKILL',
    });
    return stdout;
  } catch (error) {
    const { code, killed } = error as { code?: unknown; killed?: boolean };
    if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return 'input_too_large';
    if (!killed) return 'not_found';
    throw new Failure('source_unavailable', `Git took over ${limits.timeoutMs} ms. Raise --timeout-ms.`);
  }
}

/** No flag keeps git from piping changed files through their filters, so each is blanked by name. */
async function inertSettings(place: GitPlace): Promise<Setting[] | undefined> {
  const names = await git(place, ['config', '--null', '--name-only', '--list']);
  if (typeof names === 'string') return undefined;
  const keys = names.toString().split('\0');
  const filters = keys.filter((key) => key.startsWith('filter.'));
  // A name that is not UTF-8 cannot be spelt in the environment.
  if (filters.some((key) => key.includes('\uFFFD'))) return undefined;
  return [...INERT, ...filters.map((key): Setting => [key, ''])];
}

export async function readDiff(
  place: Place,
  { staged, revision }: { staged: boolean; revision?: string },
): Promise<Buffer | OmissionReason> {
  const isInside = String(await git(place, ['rev-parse', '--is-inside-work-tree'])).trim() === 'true';
  const settings = isInside && (await inertSettings(place));
  if (!settings) return 'not_found';
  // Git before 2.31 ignores settings in the environment.
  if (String(await git(place, ['config', 'core.hooksPath'])).trim() !== devNull) return 'not_found';
  const against = staged ? ['--cached'] : revision ? [revision] : [];
  const diff = await git(place, ['diff', ...PLAIN_DIFF, ...against, '--'], settings);
  return diff === 'not_found' && revision ? 'invalid_git_ref' : diff;
}

/** The files below `root` that differ from where HEAD's history left `ref`, committed or not, relative to `root`. */
export async function changedPaths(root: string, ref: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const place = { root, env, limits: { maxInputBytes: 256 << 20, timeoutMs: 300_000 } };
  const settings = await inertSettings(place);
  const read = async (args: string[], problem: string) => {
    const output = settings ? await git(place, args, settings) : 'not_found';
    if (typeof output === 'string') throw new Failure('invalid_git_ref', problem);
    return output.toString();
  };
  const unreadable = `--changed-since needs git, and ${quote(root)} in a repository that git can read.`;
  const untracked = await read(['ls-files', '-z', '--others', '--exclude-standard'], unreadable);
  const base = await read(
    ['merge-base', '--end-of-options', ref, 'HEAD'],
    `Git finds no commit that ${quote(ref)} and HEAD share. Check the name, and fetch the whole history (fetch-depth: 0).`,
  );
  // Unlike a list of names, this compares contents, so a file that was only touched is not in it.
  const flags = ['--numstat', '-z', '--no-renames', ...PLAIN_DIFF, '--ignore-submodules=dirty'];
  const changed = await read(['diff', ...flags, base.trim(), '--'], unreadable);
  const paths = changed.split('\0').map((line) => line.replace(/^\S+\t\S+\t/, ''));
  return [...paths, ...untracked.split('\0').map((path) => path.replace(/\/$/, ''))].filter(Boolean);
}
