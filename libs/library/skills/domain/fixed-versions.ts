import {
  describeFixed,
  projectHolder,
  teamHolder,
  type FixedVersion,
  type FixedVersionEnd,
  type SelectionHolder,
} from '#libs/shared/contracts';
import { getOrInsert, Refusal } from '#libs/shared/kernel';
import { evalsRequired, shortfallOf, type EvalsCheck } from './evals/hold.js';
import type { Revision, SkillFact } from './events.js';
import { currentOf, findVersion, heldOf, type SkillHistory, type Version } from './history.js';
import { noSuchSkill, versionOf } from './refusals.js';
import { runningRolloutOf } from './trial-history.js';

/** An approved version that some are served in place of the current one. */
export interface ServedRevision<Rev extends Revision = Revision> {
  revision: Rev;
  /** A reviewer approved this version. */
  reviewed?: true;
  /** A rescan has put it before the reviewers. */
  flagged?: true;
}

/** One at which teams or projects stay. */
export interface FixedRevision<Rev extends Revision = Revision> extends ServedRevision<Rev> {
  holders: readonly SelectionHolder[];
}

export interface Fix {
  type: 'fix';
  holder: SelectionHolder;
  /** Null lets the holder follow the current version again. */
  version: number | null;
  requireApproval?: boolean;
  evals?: EvalsCheck | undefined;
}

/** Undefined while the version can be served. No version that has ended is ever approved again. */
export function endOf(history: SkillHistory, number: number): FixedVersionEnd | 'pending' | undefined {
  const { status } = versionOf(history, number);
  if (status !== 'approved') return status;
  return number <= history.removedThrough ? 'removed' : undefined;
}

const WHY_NOT: Record<FixedVersionEnd | 'pending', string> = {
  pending: 'still waits for approval',
  recalled: 'was recalled',
  purged: 'was purged',
  blocked: 'was blocked by an audit',
  rejected: 'was rejected',
  superseded: 'was superseded',
  removed: 'is from before the skill was removed',
};

/** Whether fixing it would bring back files that no reviewer has seen, and that nobody is served any more. */
function revivesUnreviewed(history: SkillHistory, number: number): boolean {
  const { digest, trust } = versionOf(history, number).revision;
  const isReviewed = (each: Version) =>
    each.revision.digest === digest && each.status === 'approved' && !!each.decided;
  return trust !== 'builtin' && !isServed(history, digest) && !findVersion(history, isReviewed);
}

export function decideFix(fix: Fix, history: SkillHistory): SkillFact[] {
  const { holder, version, requireApproval, evals } = fix;
  const { key, scope, versions, fixed } = history;
  if ((fixed.get(holder) ?? null) === version) return [];
  if (version === null) return [{ type: 'SkillVersionUnfixed', holder }];
  if (versions.length === 0) throw noSuchSkill(key, scope);
  const end = endOf(history, version);
  if (end)
    throw new Refusal('conflict', `Version ${version} of ${key} ${WHY_NOT[end]}. Fix an approved version.`);
  if (requireApproval && revivesUnreviewed(history, version)) {
    throw new Refusal(
      'conflict',
      `No reviewer approved version ${version} of ${key}, and this org's policy now requires that. Fix a version that one did.`,
    );
  }
  const shortfall = shortfallOf(evals);
  if (shortfall && !isServed(history, versionOf(history, version).revision.digest))
    throw evalsRequired(`version ${version} of ${key}`, shortfall);
  return [{ type: 'SkillVersionFixed', holder, version }];
}

/** The versions that are fixed and can still be served, oldest first. */
export function fixedVersionsOf(history: SkillHistory): (Version & Pick<FixedRevision, 'holders'>)[] {
  const holders = new Map<number, SelectionHolder[]>();
  for (const [holder, number] of history.fixed) getOrInsert(holders, number, () => []).push(holder);
  return [...holders]
    .filter(([number]) => !endOf(history, number))
    .sort(([left], [right]) => left - right)
    .map(([number, holders]) => ({ ...versionOf(history, number), holders }));
}

export const servedRevisionOf = ({ revision, decided, flagged }: Version): ServedRevision => ({
  revision,
  ...(decided && { reviewed: true }),
  ...(flagged && { flagged }),
});

export const fixedRevisionsOf = (history: SkillHistory): FixedRevision[] =>
  fixedVersionsOf(history).map((version) => ({ ...servedRevisionOf(version), holders: version.holders }));

/** The versions that agents get while the skill is enabled: the current one, a rollout's stable one, and fixed ones. */
export function servedVersionsOf(history: SkillHistory): Version[] {
  const fixed = fixedVersionsOf(history).map(({ revision }) => versionOf(history, revision.version));
  const rollout = runningRolloutOf(history);
  const stable = rollout && versionOf(history, rollout.stable.version);
  return [...new Set([currentOf(history), stable, ...fixed.reverse()])].filter((version) => !!version);
}

export const isServed = (history: SkillHistory, digest: string): boolean =>
  servedVersionsOf(history).some(({ revision }) => revision.digest === digest);

/** The versions that a reviewer may have to decide on: the held one, then those that are served. */
export const openVersionsOf = (history: SkillHistory): Version[] =>
  [heldOf(history) ?? [], servedVersionsOf(history)].flat();

/** The holders that stayed at a version in `before`, and in `after` get what the others get. */
export const releasedBetween = (before: SkillHistory, after: SkillHistory): SelectionHolder[] =>
  fixedVersionsOf(before)
    .filter(({ revision }) => endOf(after, revision.version))
    .flatMap(({ holders }) => holders)
    .sort();

/** How a version that was fixed stands to the current one. */
export function lagOf(
  history: SkillHistory,
  number: number,
): Pick<FixedVersion, 'latest' | 'behind' | 'behindSince' | 'ended'> {
  const end = endOf(history, number);
  const current = currentOf(history)?.revision;
  // A rollback to its files leaves nothing to catch up with.
  const isLevel = !!end || current?.digest === versionOf(history, number).revision.digest;
  const newer = isLevel ? [] : history.versions.slice(number).filter(({ status }) => status === 'approved');
  const [first] = newer;
  return {
    latest: current?.version ?? null,
    behind: newer.length,
    behindSince: first ? (first.decided ?? first.waiver ?? first.submitted).at : null,
    ended: end === 'pending' ? null : (end ?? null),
  };
}

export interface FixedInView<Rev extends Revision = Revision> extends FixedRevision<Rev> {
  /** The one of `holders` that decides for this view. */
  holder: SelectionHolder;
}

export interface FixingView {
  project: string | null;
  teams: readonly string[];
}

/** The version at which a view stays: its project's, or else the oldest of its teams'. */
export function fixedFor<Rev extends Revision>(
  { fixed }: { fixed?: readonly FixedRevision<Rev>[] },
  { project, teams }: FixingView,
): FixedInView<Rev> | undefined {
  if (!fixed) return undefined;
  const oldestOf = (wanted: SelectionHolder[]) => {
    for (const each of fixed) {
      const holder = wanted.find((one) => each.holders.includes(one));
      if (holder) return { ...each, holder };
    }
    return undefined;
  };
  return (
    (project === null ? undefined : oldestOf([projectHolder(project)])) ?? oldestOf(teams.map(teamHolder))
  );
}

/** Whoever stays at an older version edits that one, and so would take back what came after it. */
export function assertUndoesNothing(history: SkillHistory, view: FixingView, digest: string): void {
  const fixed = fixedFor({ fixed: fixedRevisionsOf(history) }, view);
  const latest = currentOf(history)?.revision;
  if (!fixed || !latest || fixed.revision.digest === latest.digest) return;
  if (digest === latest.digest || digest === heldOf(history)?.revision.digest) return;
  const at = { by: fixed.holder, latest: latest.version };
  throw Refusal.withFix(
    'conflict',
    `For ${history.key}, ${describeFixed(fixed.revision.version, at)}. An edit of your copy would undo what came after it.`,
    `Add what "skillhive skill diff ${history.key} ${fixed.revision.version} ${latest.version}" shows, and send that with --replace-latest ("replaceLatest": true).`,
    { reason: 'fixed', fixed: at },
  );
}
