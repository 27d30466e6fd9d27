import type { HoldoutState, RolloutState, SkillAddress, SkillState } from '#libs/shared/contracts';
import { sha256, type Stamp } from '#libs/shared/kernel';
import type { Labels, Membership, Origin, Ownership, Revision } from './events.js';
import {
  fixedRevisionsOf,
  servedRevisionOf,
  type FixedRevision,
  type ServedRevision,
} from './fixed-versions.js';
import {
  currentOf,
  heldOf,
  lastWithdrawnOf,
  NO_LABELS,
  waivedIn,
  type Mode,
  type SkillHistory,
} from './history.js';
import { openRegressionOf, type OpenRegression } from './regression.js';
import { versionOf } from './refusals.js';
import { runningHoldoutOf, runningRolloutOf, withoutTimeline } from './trial-history.js';

/** The facts about a skill that has an approved version. */
export interface Standing {
  /** Its switch, whatever its labels make of it. */
  enabled: boolean;
  origin: Origin;
  changed: Stamp;
  heldAt: string | null;
}

/** What the catalog keeps of one key in one scope. `Rev` is a revision, with or without its text. */
export interface SkillEntry<Rev extends Revision = Revision> extends SkillAddress {
  current: Rev | null;
  held: Rev | null;
  /** The newest version that may no longer be served, if no approved one is left. */
  withdrawn: Rev | null;
  mode: Mode;
  pinned: boolean;
  /** The blob that says why the last upload was refused. */
  refusal: string | null;
  /** Absent until it is given some. The database indexes their `expiresAt`. */
  labels?: Labels;
  standing?: Standing;
  /** A reviewer approved the current version. */
  reviewed?: true;
  /** The current version is served, but a rescan has put it before the reviewers. */
  flagged?: true;
  /** The served version does clearly worse than an earlier one. */
  regression?: OpenRegression;
  /** The ids of its waived findings. */
  waived?: string[];
  /** The digests of versions that came with a rename, and were never current here. A recall finds them by this. */
  adopted?: readonly string[];
  /** The plugins that it came with. */
  memberships?: readonly Membership[];
  owner?: Ownership;
  /** The approved versions at which teams or projects stay, oldest first. The current one may be among them. */
  fixed?: readonly FixedRevision<Rev>[];
  /** While it runs, `current` is the candidate. */
  rollout?: { state: RolloutState; stable: ServedRevision<Rev> };
  /** Its time may have run out. */
  holdout?: HoldoutState;
  /** When it does, in epoch milliseconds. The database indexes it. */
  holdoutEnds?: number;
  /** The newest, while none runs. Its runs may still arrive. */
  endedHoldout?: HoldoutState;
}

export function entryOf(history: SkillHistory): SkillEntry | null {
  const { scope, key, mode, pinned, labels, origin, changed } = history;
  const current = currentOf(history)?.revision ?? null;
  const held = heldOf(history)?.revision ?? null;
  const withdrawn = current ? null : (lastWithdrawnOf(history)?.revision ?? null);
  const refusal = history.refusal?.reason ?? null;
  const isEmpty = !current && !held && !withdrawn && !refusal && mode === 'enabled';
  // An owner outlasts a removal, and lists must still know whose the key is.
  if (isEmpty && !history.owner) return null;

  const entry: SkillEntry = { scope, key, current, held, withdrawn, mode, pinned, refusal };
  if (currentOf(history)?.decided) entry.reviewed = true;
  if (currentOf(history)?.flagged) entry.flagged = true;
  const regression = openRegressionOf(history);
  if (regression) entry.regression = regression;
  if (history.waivers.length > 0) entry.waived = waivedIn(history);
  if (history.adopted.length > 0) entry.adopted = history.adopted;
  if (history.memberships.length > 0) entry.memberships = history.memberships;
  if (history.owner) entry.owner = history.owner;
  const fixed = fixedRevisionsOf(history);
  if (fixed.length > 0) entry.fixed = fixed;
  const [rollout, holdout] = [runningRolloutOf(history), runningHoldoutOf(history)];
  if (rollout) {
    const stable = servedRevisionOf(versionOf(history, rollout.stable.version));
    entry.rollout = { state: withoutTimeline(rollout), stable };
  }
  if (holdout) {
    entry.holdout = holdout;
    entry.holdoutEnds = Date.parse(holdout.endsAt);
  }
  const endedHoldout = holdout ? undefined : history.holdouts.at(-1);
  if (endedHoldout) entry.endedHoldout = endedHoldout;
  if (labels !== NO_LABELS) entry.labels = labels;
  if (current && origin && changed) {
    const heldAt = heldOf(history)?.submitted.at ?? null;
    entry.standing = { enabled: history.switched === 'enabled', origin, changed, heldAt };
  }
  return entry;
}

export function revisionOf<Rev extends Revision>(entry: SkillEntry<Rev> | null | undefined): Rev | undefined {
  return entry?.current ?? entry?.held ?? entry?.withdrawn ?? undefined;
}

/** The current revision and the older ones that are stable or fixed, with whether a rescan has put each before the reviewers. */
export function servedRevisionsOf<Rev extends Revision>({
  current,
  flagged,
  fixed = [],
  rollout,
}: SkillEntry<Rev>): ServedRevision<Rev>[] {
  if (!current) return [];
  const all = [{ revision: current, flagged }, ...(rollout ? [rollout.stable] : []), ...fixed];
  return all.filter(
    ({ revision }, at) => all.findIndex((each) => each.revision.version === revision.version) === at,
  );
}

/** Those of them that wait for a reviewer. */
export const flaggedIn = <Rev extends Revision>(entry: SkillEntry<Rev>): Rev[] =>
  servedRevisionsOf(entry).flatMap(({ revision, flagged }) => (flagged ? [revision] : []));

/** Whether the scope holds a skill or a switch under the key, and not just the memory of a refusal. */
export const isOccupied = (entry: SkillEntry | null): entry is SkillEntry =>
  !!entry && (!!revisionOf(entry) || entry.mode !== 'enabled');

export function stateOf({ mode, current, held }: SkillEntry): SkillState {
  if (mode !== 'enabled') return mode;
  return current ? 'active' : held ? 'pending' : 'blocked';
}

/** Given a key's entries or histories, narrowest first. What shadows an owned skill is its owners' too. */
export const ownerOf = (layers: readonly { owner?: Ownership | null }[]): Ownership | undefined =>
  layers.find(({ owner }) => owner)?.owner ?? undefined;

export interface Resolved<Rev extends Revision = Revision> {
  entry: SkillEntry<Rev>;
  revision: Rev;
  state: SkillState;
}

/**
 * What a key means in a view, given its entries from the narrowest scope to the widest. A served skill
 * replaces the wider ones, a disabled one hides them, and one with nothing to serve lets them through.
 */
export function resolve<Rev extends Revision>(
  entries: readonly SkillEntry<Rev>[],
): Resolved<Rev> | undefined {
  const deciding =
    entries.find(({ current, mode }) => !!current || mode !== 'enabled') ?? entries.find(revisionOf);
  if (!deciding) return undefined;
  // A scope may switch a wider scope's skill off without holding any version itself.
  const revision = revisionOf(entries.slice(entries.indexOf(deciding)).find(revisionOf));
  return revision && { entry: deciding, revision, state: stateOf(deciding) };
}

/** Changes with anything that a write could depend on. A refused upload changes nothing, so it is left out. */
export function tagOfEntries(entries: readonly SkillEntry[]): string | undefined {
  if (!resolve(entries)) return undefined;
  const facts = entries
    .filter(isOccupied)
    .map(({ scope, mode, pinned, current, held, withdrawn, labels }) => [
      scope,
      mode,
      labels?.text,
      pinned,
      ...[current, held, withdrawn].map(
        (revision) =>
          revision && [
            revision.version,
            revision.digest,
            revision.warnings,
            ...(revision.hold?.recalled ?? []),
          ],
      ),
    ]);
  return sha256(JSON.stringify(facts)).slice(0, 32);
}
