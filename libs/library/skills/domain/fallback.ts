import type { SkillFact } from './events.js';
import { currentOf, type SkillHistory, type Version } from './history.js';

/** The numbers of the versions that a rollback went back over. */
function rolledAwayFrom({ versions, rollouts }: SkillHistory): Set<number> {
  // A rollback that is rolled out gives up nothing until everyone has it.
  const onTrial = new Set(
    rollouts.filter(({ status }) => status !== 'completed').map(({ candidate }) => candidate.version),
  );
  const abandoned = new Set<number>();
  const lastWith = new Map<string, number>();
  for (const { revision, wasReleased } of versions) {
    const target = lastWith.get(revision.digest);
    const reachedAll = wasReleased && !onTrial.has(revision.version);
    if (revision.operation === 'rollback' && reachedAll && target !== undefined) {
      for (let number = target + 1; number < revision.version; number++) abandoned.add(number);
    }
    lastWith.set(revision.digest, revision.version);
  }
  return abandoned;
}

const approvedIn = ({ versions, removedThrough }: SkillHistory) =>
  versions
    .slice(removedThrough)
    .filter(({ status }) => status === 'approved')
    .reverse();

/** The current version, then those that would take its place one after the other. */
export function lineOfSuccession(history: SkillHistory): Version[] {
  const abandoned = rolledAwayFrom(history);
  return approvedIn(history).filter(({ revision }, at) => at === 0 || !abandoned.has(revision.version));
}

export function versionEndedBy(fact: SkillFact): number[] {
  if (fact.type === 'SkillRescanned') return fact.verdict === 'block' ? [fact.version] : [];
  const ends = fact.type === 'SkillRecalled' || fact.type === 'SkillRejected' || fact.type === 'SkillPurged';
  return ends ? [fact.version] : [];
}

/**
 * If these facts end the current version, it first ends those that would come next although someone rolled
 * away from them. That is recorded, and not left to the replay, so that old logs still mean what they meant.
 */
export function withoutAbandonedFallback(facts: SkillFact[], history: SkillHistory): SkillFact[] {
  const ended = new Set(facts.flatMap(versionEndedBy));
  if (!ended.has(currentOf(history)?.revision.version ?? 0)) return facts;
  const next = lineOfSuccession(history).find(({ revision }) => !ended.has(revision.version));
  const passedOver = approvedIn(history)
    .map(({ revision }) => revision)
    .filter(({ version }) => version > (next?.revision.version ?? 0) && !ended.has(version))
    .map(({ version, digest }): SkillFact => ({
      type: 'SkillSuperseded',
      version,
      digest,
      rolledBack: true,
    }));
  return [...passedOver, ...facts];
}
