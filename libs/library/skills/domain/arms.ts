import type { Arm, HoldoutState, RolloutState } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import type { SkillEntry } from './entry.js';

/** A subject's place from 0 up to 100. It is fixed for one salt, so a share that grows keeps all that it had. */
const placeOf = (salt: string, subject: string) =>
  (100 * Number.parseInt(sha256(`${salt}\n${subject}`).slice(0, 12), 16)) / 2 ** 48;

/** `step` is an index into `steps`. Who cannot be told apart from others has no subject, and is in the stable arm. */
export function armOf(
  rollout: Pick<RolloutState, 'id' | 'steps' | 'step'>,
  subject: string | undefined,
  step = rollout.step,
): Arm {
  const percent = rollout.steps[step] ?? 0;
  return subject !== undefined && placeOf(rollout.id, subject) < percent ? 'candidate' : 'stable';
}

export const isHeldOut = (
  { id, percent }: Pick<HoldoutState, 'id' | 'percent'>,
  subject: string | undefined,
): boolean => subject !== undefined && placeOf(id, subject) < percent;

/** The entry with its rollout's stable version as the current one. */
export function atStable<Entry extends SkillEntry>(entry: Entry): Entry {
  if (!entry.rollout) return entry;
  const { revision, reviewed, flagged } = entry.rollout.stable;
  return { ...entry, current: revision, reviewed, flagged, regression: undefined };
}

/** The entry as a subject is served it. Undefined if they are held out. */
export function assignedEntry<Entry extends SkillEntry>(
  entry: Entry,
  subject: string | undefined,
): Entry | undefined {
  if (entry.holdout && isHeldOut(entry.holdout, subject)) return undefined;
  return entry.rollout && armOf(entry.rollout.state, subject) === 'stable' ? atStable(entry) : entry;
}
