import { isEmptySuite, readSuite } from '#libs/formats/evals';
import { allPages } from '#libs/shared/client';
import type { AutomationEvals, SkillItem } from '#libs/shared/contracts';
import { byText, orRefusal, Refusal, sha256 } from '#libs/shared/kernel';
import type { Library } from '../eval/library.js';
import { storedTarget, type Target } from '../eval/targets.js';
import { hasCode } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import { DOWNLOADS } from '../sync/remote.js';

/** A version that an execution is to evaluate. */
export interface Planned {
  /** For the execution's output, which people outside a restricted skill's team can read. */
  label: string;
  isRestricted: boolean;
  isHeld: boolean;
  target: Target;
}

export interface RerunPlan {
  versions: Planned[];
  /** How many of the skills that the automation names are not there, or have no suite. */
  missing: number;
}

/** One that does not parse counts, so that its fault is reported. */
async function hasSuite(target: Target): Promise<boolean> {
  const files = await target.load();
  const suite = orRefusal(() => readSuite(files));
  return suite instanceof Refusal || !isEmptySuite(suite);
}

/** Empty if there is no result, or the key may not read them. */
async function lastEvaluated({ org }: Library, { key, digest }: Target): Promise<string> {
  try {
    return (await org.evals.list(key, { digest, limit: 1 })).items[0]?.recordedAt ?? '';
  } catch (error) {
    if (hasCode(error, 'forbidden')) return '';
    throw error;
  }
}

/**
 * The served versions and then the held ones, each with the longest unevaluated first. So executions that run out
 * of time take turns through the library. `seed` breaks ties differently in each.
 */
export async function planRerun(
  library: Library,
  { skills, held }: AutomationEvals,
  seed: string,
): Promise<RerunPlan> {
  const list = async (state?: 'all') => {
    const { items } = await allPages((page) =>
      library.org.skills.list({ ...page, state, all: !state || undefined }),
    );
    return items.filter(({ key }) => !skills || skills.includes(key));
  };
  const plan = async ({ key, version, owner }: SkillItem, isHeld: boolean) => {
    const target = await storedTarget(library, key, version);
    if (!(await hasSuite(target))) return [];
    const isRestricted = !!owner?.restricted;
    const label = `${isRestricted ? 'A restricted skill' : `${key} v${version}`}${isHeld ? ' (held)' : ''}`;
    const order = [Number(isHeld), await lastEvaluated(library, target), sha256(seed + key)].join(' ');
    return [{ label, isRestricted, isHeld, target, order }];
  };
  const served = await mapConcurrently(await list(), DOWNLOADS, (item) => plan(item, false));
  // In a profile's view, the list of held versions leaves out those of the whole org.
  const heldVersions = (held ? await list('all') : []).flatMap((item) => {
    const version = item.state === 'pending' ? item.version : item.heldVersion;
    return version ? [{ ...item, version }] : [];
  });
  const waiting = await mapConcurrently(heldVersions, DOWNLOADS, (item) => plan(item, true));
  const versions = [...served, ...waiting].flat().sort(byText(({ order }) => order));
  const found = new Set(versions.map(({ target }) => target.key));
  return { versions, missing: skills?.filter((key) => !found.has(key)).length ?? 0 };
}
