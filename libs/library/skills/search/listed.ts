import type { NearCopy, SkillAddress } from '#libs/shared/contracts';
import { nearCopiesOf, type Listed, type VectorOf } from '#libs/formats/search';
import { type Manifest, summaryOf } from '#libs/formats/skill-format';
import { getOrInsert } from '#libs/shared/kernel';
import { inSlices } from '#libs/infra/platform';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import type { ReadAccess } from '../reading/read-access.js';
import type { SkillSnapshot } from '../reading/skill-snapshot.js';
import type { Servable } from './org-index.js';

/** What an agent chooses a skill by. Undefined for one that only a person can invoke. */
export function listedOf(key: string, manifest: Manifest): Listed | undefined {
  return manifest.disableModelInvocation
    ? undefined
    : { key, name: manifest.name, description: summaryOf(manifest) };
}

const listings = new WeakMap<Servable['revision'], Listed | null>();

/** The same object each time, so that the words of its description are read once. */
export const listedAs = ({ key, revision }: Servable): Listed | undefined =>
  getOrInsert(listings, revision, () => listedOf(key, revision.manifest) ?? null) ?? undefined;

/** Among what the version's scope is served, as far as the reader may see it. */
export async function nearCopiesIn(
  snapshot: SkillSnapshot,
  { key, scope }: SkillAddress,
  manifest: Manifest,
  access: ReadAccess,
  meaningsOf: (texts: string[], skills: Servable[]) => Promise<VectorOf>,
): Promise<NearCopy[]> {
  const candidate = listedOf(key, manifest);
  if (!candidate?.description) return [];
  const beside = snapshot
    .view([...new Set([scope, GLOBAL_SCOPE])])
    .served.filter((skill) => access.sees({ key: skill.key, scope: skill.entry.scope }));
  const listed = beside.flatMap((skill) => listedAs(skill) ?? []);
  const vectorOf = await meaningsOf([candidate.description], beside);
  const [copies = []] = await inSlices(nearCopiesOf([candidate], listed, vectorOf));
  return copies;
}
