import { setImmediate as breathe } from 'node:timers/promises';
import type { Overlap, Scope } from '#libs/shared/contracts';
import { byText } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import { similarPairs, type SimilarPair } from '#libs/formats/search';
import { summaryOf } from '#libs/formats/skill-format';
import type { Head } from '#libs/infra/event-store';
import { isAgentAuthored, type DescribedEntry, type Meanings } from '#libs/library/skills';

const MAX_OVERLAPS = 100;

const isOffered = ({ mode, current }: DescribedEntry) =>
  mode === 'enabled' && !!current && !current.manifest.disableModelInvocation;

const triggerOf = ({ current }: DescribedEntry) => (current ? summaryOf(current.manifest) : '');

/** Under one key, the narrower skill replaces the wider. Two projects' skills never meet. */
const meet = (left: DescribedEntry, right: DescribedEntry) =>
  left.name !== right.name &&
  (left.scope === right.scope || left.scope === GLOBAL_SCOPE || right.scope === GLOBAL_SCOPE);

const involvesAgents = ({ items }: SimilarPair<DescribedEntry>) =>
  Number(items.some(({ current }) => current && isAgentAuthored(current)));

/** The closest pairs, first those with an agent-authored skill. Given a scope, one of each pair lies in it. */
export async function findOverlaps(
  entries: DescribedEntry[],
  scope: Scope | undefined,
  meanings: Meanings,
  head: Head,
): Promise<Overlap[]> {
  const offered = entries.filter(isOffered).sort(byText(({ key }) => key));
  const mayPair = (left: DescribedEntry, right: DescribedEntry) =>
    meet(left, right) && (!scope || left.scope === scope || right.scope === scope);
  const skills = offered.flatMap(({ key, current }) => (current ? { key, revision: current } : []));
  const vectorOf = await meanings.of(head, [], skills);
  const pairs: SimilarPair<DescribedEntry>[] = [];
  for (const found of similarPairs(offered, triggerOf, mayPair, vectorOf)) {
    pairs.push(...found);
    await breathe();
  }
  return pairs
    .sort((left, right) => involvesAgents(right) - involvesAgents(left) || right.similarity - left.similarity)
    .slice(0, MAX_OVERLAPS)
    .map(({ items, similarity, words }) => ({
      skills: items.map((entry) => ({ name: entry.key, scope: entry.scope })),
      similarity: Math.round(similarity * 100) / 100,
      words,
    }));
}
