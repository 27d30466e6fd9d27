import { sha256 } from '#libs/shared/kernel';
import { atStable, type Revision, type SkillEntry, type Standing } from '#libs/library/skills';

/** A skill of the org's scope is a record while it has an approved version. */
export interface StoredRecord<Rev extends Revision = Revision> extends SkillEntry<Rev> {
  current: Rev;
  standing: Standing;
}

export const isRecord = <Rev extends Revision>(
  entry: SkillEntry<Rev> | null | undefined,
): entry is StoredRecord<Rev> => !!entry?.current && !!entry.standing;

/** Elsewhere `a_b` also answers to `a-b`. A hive's keys are exact. It tells no people apart, so it has a rollout's stable version. */
export const recordAt = <Rev extends Revision>(
  key: string,
  entry: SkillEntry<Rev> | null | undefined,
): StoredRecord<Rev> | undefined => (isRecord(entry) && entry.key === key ? atStable(entry) : undefined);

/** In the form of a version 8 UUID. */
export function guidOf(orgId: string, { standing }: StoredRecord): string {
  const hex = sha256(`${orgId} ${standing.origin.id}`);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

/** It leaves the digest out, with which a reader of metadata could confirm a guess at the data. */
export function etagOf({ key, current, labels, standing }: StoredRecord): string {
  const facts = [key, current.version, standing.enabled, labels?.text, standing.changed.at];
  return sha256(JSON.stringify(facts)).slice(0, 32);
}
