import { readQueriesOf } from '#libs/formats/evals';
import { estimateTriggers } from '#libs/formats/search';
import { parseSkillDocument, readManifest, SKILL_FILE, summaryOf } from '#libs/formats/skill-format';
import type { TriggerEstimate } from '#libs/shared/contracts';
import { finish, Refusal } from '#libs/shared/kernel';
import { listingOf } from './agent/triggers.js';
import type { TrialSkill } from './agent/types.js';
import type { Library } from './library.js';
import type { Target } from './targets.js';

/** A skill on disk that is evaluated in the same command, and is not served as it is. */
export type Companion = TrialSkill & ReturnType<typeof listedOf> & { queries: string[] };

export function manifestOf({ files }: TrialSkill) {
  const file = files.find(({ path }) => path === SKILL_FILE) ?? { path: SKILL_FILE, bytes: Buffer.alloc(0) };
  return readManifest(parseSkillDocument(file));
}

function listedOf(skill: TrialSkill) {
  const manifest = manifestOf(skill);
  const isOffered = !manifest.disableModelInvocation;
  return { key: skill.key, name: manifest.name, description: summaryOf(manifest), isOffered };
}

/** The library knows nothing of these yet, though they will be served together. */
export async function companionsAmong(targets: Target[], library?: Library): Promise<Companion[]> {
  const companions = new Map<string, Companion>();
  for (const target of targets.length > 1 ? targets : []) {
    const { key, digest, path } = target;
    if (!path || (await library?.entry(key))?.digest === digest) continue;
    try {
      const skill = { key, digest, files: await target.load() };
      const queries = readQueriesOf(skill.files).flatMap((each) => (each.shouldTrigger ? each.query : []));
      companions.set(key, { ...listingOf(skill), ...listedOf(skill), queries });
    } catch (error) {
      // It fails in its own turn.
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return [...companions.values()].filter(({ isOffered }) => isOffered);
}

/** Which of its companions' queries a skill would take, or comes close to taking. */
export function estimateAmong(
  companions: Companion[],
  skill: TrialSkill,
  served: TrialSkill | null,
): Pick<TriggerEstimate, 'displaces' | 'rivals'> {
  const others = companions.filter(({ key }) => key !== skill.key);
  if (others.every(({ queries }) => queries.length === 0)) return { displaces: [], rivals: [] };
  const [candidate, today] = [listedOf(skill), served && listedOf(served)];
  const { displaces, rivals } = finish(
    estimateTriggers({
      candidate,
      isOffered: candidate.isOffered,
      queries: [],
      served: today?.isOffered ? today : undefined,
      others,
    }),
  );
  return { displaces, rivals: rivals.filter(({ queries }) => queries.length > 0) };
}
