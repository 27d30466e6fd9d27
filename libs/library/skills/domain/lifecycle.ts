import type { SkillSwitch } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { entryOf, isOccupied, revisionOf } from './entry.js';
import type { Carried, Origin, Revision, SkillFact, SkillSettings } from './events.js';
import { currentOf, type SkillHistory } from './history.js';
import { noSuchSkill, versionOf } from './refusals.js';
import { withSettings } from './settings.js';
import { supersedeHeld } from './submission.js';
import { runningRolloutOf } from './trial-history.js';

export interface Switch {
  type: SkillSwitch;
  /** Whether a wider scope has a skill under this key, which this scope can then switch off. */
  coversWider: boolean;
}

export interface Purge {
  type: 'purge';
  version: number;
  reason: string;
}

/** The second half of a rename: a free key takes over the approved version of another. */
export interface Adopt {
  type: 'adopt';
  from: string;
  origin: Origin;
  revision: Revision;
  settings: SkillSettings;
  carried: Carried;
}

function assertUnpinned({ key, pinned }: SkillHistory, action: string): void {
  if (pinned) throw new Refusal('pinned', `${key} is pinned, so it cannot be ${action}. Unpin it first.`);
}

export function decideSwitch({ type, coversWider }: Switch, history: SkillHistory): SkillFact[] {
  const { key, scope, switched: mode, pinned } = history;
  const appliesToWider = (type === 'disable' || type === 'enable') && (coversWider || mode !== 'enabled');
  if (!revisionOf(entryOf(history)) && !appliesToWider) throw noSuchSkill(key, scope);

  switch (type) {
    case 'enable':
      return mode === 'enabled' ? [] : [{ type: 'SkillEnabled' }];
    case 'restore':
      return mode === 'enabled' ? [] : [{ type: 'SkillRestored' }];
    case 'disable':
      return mode === 'disabled' ? [] : [{ type: 'SkillDisabled' }];
    case 'archive':
      if (mode === 'archived') return [];
      assertUnpinned(history, 'archived');
      return [{ type: 'SkillArchived' }];
    case 'pin':
      return pinned ? [] : [{ type: 'SkillPinned' }];
    case 'unpin':
      return pinned ? [{ type: 'SkillUnpinned' }] : [];
  }
}

export function decideRemove(history: SkillHistory): SkillFact[] {
  const entry = entryOf(history);
  if (!history.refusal && !isOccupied(entry)) throw noSuchSkill(history.key, history.scope);
  if (revisionOf(entry)) assertUnpinned(history, 'removed');
  return [...supersedeHeld(history), { type: 'SkillRemoved' }];
}

/** `now` is in epoch milliseconds. */
export function decideExpire(now: number, history: SkillHistory): SkillFact[] {
  const { expiresAt } = history.labels;
  return expiresAt !== null && expiresAt <= now ? [...supersedeHeld(history), { type: 'SkillExpired' }] : [];
}

export function decideAdopt(
  { from, origin, revision, settings, carried }: Adopt,
  history: SkillHistory,
): SkillFact[] {
  if (isOccupied(entryOf(history)))
    throw new Refusal(
      'key_conflict',
      `The key ${history.key} is in use. Choose another, or delete it first.`,
    );
  const first = history.versions.length + 1;
  const fallbacks = carried.fallbacks.map(({ revision: earlier, submitted, decided, cleared }, at) => ({
    // As rollbacks they would seem to abandon versions that did not come along.
    revision: { ...earlier, version: first + at, operation: at === 0 ? 'install' : 'update' } as const,
    submitted,
    decided,
    cleared,
  }));
  const version = first + fallbacks.length;
  return [
    { type: 'SkillRenamed', from, origin, carried: { ...carried, fallbacks } },
    ...withSettings(settings, history, [
      { type: 'SkillInstalled', ...revision, version, operation: 'install' },
    ]),
  ];
}

export function decidePurge({ version, reason }: Purge, history: SkillHistory): SkillFact[] {
  const target = versionOf(history, version);
  if (target.status === 'purged') return [];
  const isStable = version === runningRolloutOf(history)?.stable.version;
  if (isStable && history.mode === 'enabled') {
    throw new Refusal(
      'version_served',
      `Version ${version} of ${history.key} is being served, as the stable version of a rollout. Promote the rollout, or disable or remove the skill first.`,
    );
  }
  if (target === currentOf(history) && history.mode === 'enabled') {
    throw new Refusal(
      'version_served',
      `Version ${version} of ${history.key} is being served. Update, disable or remove the skill first.`,
    );
  }
  const unheld = target.status === 'pending' ? supersedeHeld(history) : [];
  return [...unheld, { type: 'SkillPurged', version, digest: target.revision.digest, reason }];
}
