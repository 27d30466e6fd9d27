import { Refusal } from '#libs/shared/kernel';
import { evalsRequired, shortfallOf, type EvalsCheck } from './evals/hold.js';
import type { Revision, RolloutWish, SkillFact } from './events.js';
import { servedVersionsOf } from './fixed-versions.js';
import { currentOf, heldOf, type SkillHistory } from './history.js';
import { withSettings } from './settings.js';

export interface Review {
  type: 'approve' | 'reject';
  digest: string;
  reason: string | null;
  /** Under `fourEyes`, the versions that are the reviewer's own work. */
  barred?: readonly number[];
  /** It goes before what the upload asked for. */
  rollout?: RolloutWish | undefined;
  /** Those of the held version. */
  evals?: EvalsCheck | undefined;
  /** An owner of the org lets it through without a pass. It takes a `reason`. */
  overrideEvals?: boolean | undefined;
}

function overrideOf({ evals, overrideEvals, reason }: Review, key: string, held: Revision): SkillFact[] {
  const { version, digest } = held;
  const shortfall = shortfallOf(evals);
  if (!shortfall) return [];
  if (overrideEvals && reason) return [{ type: 'SkillEvalsOverridden', version, digest, reason }];
  throw evalsRequired(
    `version ${version} of ${key}`,
    shortfall,
    ' An owner of the org can override that with --override-evals ("overrideEvals": true) and a reason.',
  );
}

function whyStale(history: SkillHistory, digest: string): string {
  const held = heldOf(history)?.revision;
  if (held)
    return `That digest is not the one held. Review version ${held.version}, whose digest is ${held.digest}.`;
  if (currentOf(history)?.revision.digest === digest)
    return 'That digest is approved already; nothing is held.';
  return `No version of ${history.key} is held in the scope ${history.scope}.`;
}

export function decideReview(review: Review, history: SkillHistory): SkillFact[] {
  const { type, digest, reason, barred } = review;
  // A decision covers the bytes that the reviewer saw, never a later upload.
  const held = heldOf(history)?.revision;
  const isHeld = held?.digest === digest;
  // After a rollback, the current version and a fixed one can have the same bytes.
  const flagged = servedVersionsOf(history).flatMap(({ revision, flagged }) =>
    flagged && revision.digest === digest ? [revision] : [],
  );
  const waiting = isHeld ? [held] : flagged;
  if (waiting.length === 0) throw new Refusal('stale_digest', whyStale(history, digest));

  const decided = (as: 'SkillApproved' | 'SkillRejected') =>
    waiting.map(({ version }): SkillFact => ({ type: as, version, digest, reason }));
  if (type === 'reject') return decided('SkillRejected');
  if (waiting.some(({ unaudited }) => unaudited)) {
    throw new Refusal(
      'audit_incomplete',
      'The audit of this version did not finish, so it cannot be approved. Upload it again.',
    );
  }
  if (waiting.some(({ version }) => barred?.includes(version))) {
    throw new Refusal(
      'four_eyes',
      "This org's policy forbids approving your own submission or commit, or a submission by a key that you issued. Ask another reviewer.",
    );
  }
  if (!isHeld) return decided('SkillApproved');
  return [
    ...overrideOf(review, history.key, held),
    ...decided('SkillApproved'),
    ...withSettings(history.deferred, history, [{ type: 'SkillInstalled', ...held }]),
  ];
}
