import { isPluginKey, type RolloutNote, type RolloutPlan } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import type { Revision, RolloutWish, SkillFact } from './events.js';
import { currentOf, heldOf, type SkillHistory } from './history.js';
import { isHeldFor } from './hold.js';
import { move } from './rollout.js';
import { runningHoldoutOf, runningRolloutOf } from './trial-history.js';

/** What a command that may release a version says about rolling it out. */
export interface RolloutTerms {
  /** For the rollout, should one start. */
  id: string;
  wish?: RolloutWish | undefined;
  /** The policy's plan, if the skill has enough users. */
  byDefault?: RolloutPlan | undefined;
  /** The version comes with a plugin. */
  inPlugin?: boolean | undefined;
}

export const isOfPlugin = ({ key, memberships }: SkillHistory): boolean =>
  isPluginKey(key) || memberships.length > 0;

export const WHY_NO_PLUGINS =
  'Clients install a plugin and its skills as one edition, so parts of it cannot differ between people.';

function obstacleTo({ inPlugin }: RolloutTerms, history: SkillHistory): Refusal | undefined {
  const { key } = history;
  if (inPlugin || isOfPlugin(history)) {
    return Refusal.withFix(
      'conflict',
      `${key} is a plugin or part of one, and cannot be rolled out in steps. ${WHY_NO_PLUGINS}`,
      'Send it with "rollout": false, and fix the earlier version for the teams that should wait.',
      { reason: 'plugin' },
    );
  }
  const holdout = runningHoldoutOf(history);
  return (
    holdout &&
    Refusal.withFix(
      'conflict',
      `${key} is withheld from ${holdout.percent}% of people until ${holdout.endsAt}, so it cannot be rolled out.`,
      'Stop the holdout first, or send it with "rollout": false.',
      { reason: 'holdout' },
    )
  );
}

/** What the upload of the held version asked for. */
export const wishOfHeld = (history: SkillHistory): RolloutWish | undefined =>
  history.wished && history.wished.version === heldOf(history)?.revision.version
    ? history.wished.wish
    : undefined;

/** A version that was still on trial sets no standard, so a newer one is compared with the same stable one. */
function stableOf(history: SkillHistory) {
  const stable = runningRolloutOf(history)?.stable ?? currentOf(history)?.revision;
  return stable && { version: stable.version, digest: stable.digest };
}

/** These undo harm, and must reach everyone at once. */
const isUrgent = (released: Revision, history: SkillHistory) =>
  released.operation === 'rollback' || history.recalled.length > 0 || isHeldFor(released, 'after_recall');

function startOf(released: Revision, terms: RolloutTerms, history: SkillHistory): SkillFact[] {
  const isHeld = released.version === heldOf(history)?.revision.version;
  const wish = terms.wish ?? (isHeld ? wishOfHeld(history) : undefined);
  const plan = wish ?? (isUrgent(released, history) ? undefined : terms.byDefault);
  const stable = stableOf(history);
  if (!plan || !stable || stable.digest === released.digest || obstacleTo(terms, history)) return [];
  const { version, digest } = released;
  const percent = plan.steps[0] ?? 0;
  return [
    { type: 'SkillRolloutStarted', id: terms.id, version, digest, stable, ...plan, percent, byPolicy: !wish },
  ];
}

/**
 * Adds what the release of a version means for rollouts: the running one ends, and another may start. The wish of
 * an upload that is held waits with it. `sent` is the digest that the command is about.
 */
export function withRolloutStarted(
  facts: SkillFact[],
  terms: RolloutTerms | undefined,
  history: SkillHistory,
  sent?: string,
): SkillFact[] {
  const wish = terms?.wish;
  const released = facts.find((fact) => fact.type === 'SkillInstalled');
  const newlyHeld = facts.find((fact) => fact.type === 'SkillHeld');
  const waiting = newlyHeld ?? heldOf(history)?.revision;
  const held = waiting?.digest === sent ? waiting : undefined;
  // Files that are served already start nothing, so nothing is in their way.
  const obstacle = terms && wish && (released ?? held) && obstacleTo(terms, history);
  if (obstacle) throw obstacle;

  if (released) {
    const running = runningRolloutOf(history);
    const ended = running ? move(running, 'stop', { cause: 'replaced' }) : [];
    return [...ended, ...facts, ...(terms ? startOf(released, terms, history) : [])];
  }
  if (wish === undefined || !held) return facts;
  const isRepeat = !newlyHeld && isSameWish(wish, wishOfHeld(history));
  return isRepeat ? facts : [...facts, { type: 'SkillRolloutWished', version: held.version, wish }];
}

const spell = (wish: RolloutWish | undefined) => wish && `${wish.steps.join()} ${wish.minHours}`;
const isSameWish = (left: RolloutWish, right: RolloutWish | undefined) => spell(left) === spell(right);

function whySkipped(version: number, before: SkillHistory): string {
  const stable = stableOf(before);
  if (!stable)
    return 'No earlier version is served, so there is nothing to compare it with. Everyone gets it.';
  return version <= before.newest.approved
    ? 'These files are served already, so there is nothing to compare them with.'
    : `These are the files of the stable version ${stable.version}, so there is nothing to compare. Everyone gets them.`;
}

/** For the receipt of a write about `version`. Undefined if no rollout was asked for, and there is none. */
export function rolloutNoteOf(
  version: number,
  wish: RolloutWish | undefined,
  { before, after }: { before: SkillHistory; after: SkillHistory },
): RolloutNote | undefined {
  const running = runningRolloutOf(after);
  if (running?.candidate.version === version) {
    const { percent, stable } = running;
    const message = `${percent}% of people get version ${version}, and the others version ${stable.version}.`;
    return { status: 'running', message, percent, stableVersion: stable.version };
  }
  const isHeld = heldOf(after)?.revision.version === version;
  const wasHeld = heldOf(before)?.revision.version === version;
  if (!(isHeld ? wishOfHeld(after) : (wish ?? (wasHeld && wishOfHeld(before))))) return undefined;
  if (isHeld && stableOf(after))
    return { status: 'waiting', message: `The rollout starts when version ${version} is approved.` };
  const message = isOfPlugin(after)
    ? `It is part of a plugin. ${WHY_NO_PLUGINS}`
    : whySkipped(version, before);
  return { status: 'skipped', message };
}
