import { Refusal } from '#libs/shared/kernel';
import type { Hold, Revision, SkillFact } from '../events.js';
import { findVersion, heldOf, type SkillHistory } from '../history.js';
import { isHeldFor } from '../hold.js';
import { withSettings } from '../settings.js';

/** What a version's evals come to. */
export interface EvalsCheck {
  /** The policy demands a pass of this version. */
  isRequired: boolean;
  /** Why its results are no pass, and what to do. */
  shortfall?: string | undefined;
  /** Its suite asks less than that of the version that it replaces. */
  isWeaker: boolean;
}

/** A new result has come for the held version. */
export interface SettleEvals {
  type: 'settleEvals';
  evals: EvalsCheck;
  requireApproval: boolean;
}

type Audited = Pick<Revision, 'digest' | 'warnings'>;

/** An approval covers the bytes and the findings that the reviewer saw, whichever version they come back as. */
export const isCovered = ({ digest, warnings }: Audited, history: SkillHistory): boolean =>
  !!findVersion(
    history,
    ({ status, decided, revision, cleared }) =>
      status === 'approved' &&
      !!decided &&
      revision.digest === digest &&
      warnings.every((id) => cleared.includes(id)),
  );

export const shortfallOf = (evals: EvalsCheck | undefined): string | undefined =>
  evals?.isRequired ? evals.shortfall : undefined;

export function evalReasonsOf(
  evals: EvalsCheck | undefined,
  version: Audited,
  history: SkillHistory,
): Hold['reasons'] {
  const reasons: Hold['reasons'] = shortfallOf(evals) ? ['evals'] : [];
  if (evals?.isRequired && evals.isWeaker && !isCovered(version, history)) reasons.push('weaker_evals');
  return reasons;
}

/** The held revision with today's reasons of its evals. It is the same object if they have not changed. */
export function heldForEvals(held: Revision, evals: EvalsCheck | undefined, history: SkillHistory): Revision {
  const before = held.hold?.reasons ?? [];
  // Once a person is needed, a later change of what is served does not undo that.
  const kept = before.filter((reason) => reason !== 'evals');
  const reasons = [...new Set([...kept, ...evalReasonsOf(evals, held, history)])];
  const isSame = reasons.length === before.length && reasons.every((reason) => before.includes(reason));
  return isSame ? held : { ...held, hold: { ...held.hold, reasons } };
}

export function decideSettleEvals(
  { evals, requireApproval }: SettleEvals,
  history: SkillHistory,
): SkillFact[] {
  const held = heldOf(history)?.revision;
  if (!held || (evals.shortfall && !evals.isRequired)) return [];
  const revision = heldForEvals(held, evals, history);
  if (revision === held) return [];
  const isCleared = isCovered(held, history) || (held.verdict === 'pass' && !requireApproval);
  const isFreed = isHeldFor(held, 'evals') && revision.hold?.reasons.length === 0 && isCleared;
  if (isFreed) return withSettings(history.deferred, history, [{ type: 'SkillInstalled', ...held }]);
  return [{ type: 'SkillEvalsHoldChanged', ...revision }];
}

export const evalsRequired = (subject: string, shortfall: string, more = ''): Refusal =>
  new Refusal('evals_required', `This org's policy demands passing evals of ${subject}. ${shortfall}${more}`);
