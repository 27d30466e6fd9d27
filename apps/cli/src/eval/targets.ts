import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createBundle, SKILL_FILE, type BundleFile } from '#libs/formats/skill-format';
import { allPages } from '#libs/shared/client';
import type { SkillVersion } from '#libs/shared/contracts';
import { quote, Refusal } from '#libs/shared/kernel';
import { Failure, ignoring } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import { changedPartOf } from '../sources/changed.js';
import { openLocalSource, READ_LIMITS } from '../sources/local-source.js';
import { DOWNLOADS } from '../sync/remote.js';
import type { Library } from './library.js';

/** One version of a skill to evaluate. */
export interface Target {
  key: string;
  digest: string;
  /** Of a skill on disk. */
  path?: string;
  /** Of a stored version. */
  version?: number;
  /** A stored version that nobody has approved, and whose code therefore runs only on request. */
  isUnapproved?: boolean;
  load(): Promise<readonly BundleFile[]>;
}

/** What is on disk wins over a key of the same name. */
export const namesAPath = (argument: string): boolean =>
  existsSync(argument) || /[/\\]|^[.~]|^local:/.test(argument);

/** A skill that cannot be read is a target too, which fails when it is loaded and so hides no other. */
export async function localTargets(
  argument: string,
  env: NodeJS.ProcessEnv,
  changedSince?: string,
): Promise<Target[]> {
  const whole = await openLocalSource(argument);
  if (whole.skills.length + whole.skipped.length === 0)
    throw new Failure(
      'missing_skill_file',
      `There is no ${SKILL_FILE} in ${quote(argument)} or in any folder below.`,
    );
  const { location, skills, skipped } = changedSince ? await changedPartOf(whole, changedSince, env) : whole;
  const chosen = new Set(skills.map(({ path }) => path));
  return [
    ...skills
      .filter(({ copyOf }) => !copyOf || !chosen.has(copyOf))
      .map(({ key, digest, path, load }) => ({ key, digest, path: join(location, path), load })),
    ...skipped.map(({ key, path, code, reason }) => ({
      key,
      digest: '',
      path: join(location, path),
      load: () => Promise.reject(new Refusal(code, reason)),
    })),
  ];
}

async function filesOf(
  { org: { skills } }: Library,
  key: string,
  { version, digest }: SkillVersion,
): Promise<BundleFile[]> {
  const { files } = await skills.get(key, { version });
  const read = await mapConcurrently(files, DOWNLOADS, async ({ path, executable }) => ({
    path,
    executable,
    bytes: Buffer.from(await skills.getFile(key, path, { version })),
  }));
  const bundle = createBundle(read, READ_LIMITS);
  if (bundle.digest === digest) return bundle.files;
  throw new Failure(
    'unexpected_answer',
    `The files of ${key} v${version} do not have its digest. Try again.`,
  );
}

/** The given version, else the served one, else the latest. */
export async function storedTarget(library: Library, name: string, version?: number): Promise<Target> {
  const served = await library.entry(name);
  if (served && (version ?? served.version) === served.version) {
    const load = async () => (await library.served(name))?.files ?? [];
    return { key: name, digest: served.digest, version: served.version, load };
  }
  const { skills } = library.org;
  const page = await allPages((query) => skills.listVersions(name, query)).catch(ignoring('not_found'));
  const key = page?.key ?? name;
  if (key !== name) return storedTarget(library, key, version);
  const newestFirst = page?.items.toSorted((left, right) => right.version - left.version) ?? [];
  const found = newestFirst.find((each) => (version ?? each.version) === each.version);
  if (!found) {
    const missing =
      page && version
        ? `${key} has no version ${version}. See "skillhive skill versions ${key}".`
        : undefined;
    throw new Failure(
      'not_found',
      missing ?? `There is no folder and no skill named ${quote(name)}. See "skillhive skill list".`,
    );
  }
  if (found.barred || ['blocked', 'recalled', 'purged'].includes(found.status)) {
    const state = found.status === 'blocked' || found.status === 'purged' ? found.status : 'recalled';
    throw new Failure(
      'version_barred',
      `${key} v${found.version} is ${state}, so it is not evaluated. Install a fixed version.`,
    );
  }
  const load = () => filesOf(library, key, found);
  return {
    key,
    digest: found.digest,
    version: found.version,
    isUnapproved: found.status !== 'approved',
    load,
  };
}
