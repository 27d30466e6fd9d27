import { heldForEvals, shortfallOf, type EvalsCheck } from './evals/hold.js';
import type { AuditFacts, Judged, Revision, SkillFact } from './events.js';
import type { GateCheck } from './gate.js';
import { findVersion, waiverThatClears, type SkillHistory } from './history.js';
import { heldAfterRecall, needsPerson } from './hold.js';
import { withSettings } from './settings.js';
import { supersedeHeld } from './submission.js';

export interface Rescan {
  type: 'rescan';
  version: number;
  judged: Judged;
  audit: AuditFacts;
  requireApproval: boolean;
  /** Those of the version, if it is held. */
  evals?: EvalsCheck | undefined;
  /** For a held version that the gate could not judge when it came. */
  gate?: GateCheck | undefined;
}

function withGate(revision: Revision, gate: GateCheck | undefined): Revision {
  if (!gate) return revision;
  const { hold } = revision;
  return {
    ...revision,
    hold: { ...hold, reasons: [...(hold?.reasons ?? []), ...gate.reasons], gate: gate.blob },
  };
}

function withAudit({ unaudited, scripts, ...revision }: Revision, { blobs, ...judged }: Judged): Revision {
  return { ...revision, ...judged, blobs: { ...revision.blobs, ...blobs } };
}

/** A new audit of a version that is approved or held. Any other has ended meanwhile, and stays as it is. */
export function decideRescan(
  { version, judged, audit, requireApproval, evals, gate }: Rescan,
  history: SkillHistory,
): SkillFact[] {
  const target = findVersion(history, ({ revision }) => revision.version === version);
  if (target?.status !== 'approved' && target?.status !== 'pending') return [];
  const before = target.revision;
  if (before.basis === judged.basis && before.blobs.audit === judged.blobs.audit) return [];

  const isHeld = target.status === 'pending';
  // A version that was held before reasons were recorded learns only now of a recall that it follows.
  const recalled = isHeld && !before.hold ? history.recalled : [];
  const audited = heldAfterRecall(withGate(withAudit(before, judged), gate), recalled);
  const revision = isHeld && evals ? heldForEvals(audited, evals, history) : audited;
  // What held it is gone, so it goes ahead as a new upload of the same bytes would.
  const isFreed =
    isHeld &&
    before.verdict === 'warn' &&
    judged.verdict === 'pass' &&
    !requireApproval &&
    !shortfallOf(evals) &&
    !needsPerson(revision);
  const isUncovered = judged.warnings.some((id) => !target.cleared.includes(id));
  const waits = judged.verdict !== 'block' && !isFreed && (isHeld || isUncovered);
  const rescanned: SkillFact[] = [
    { type: 'SkillAudited', ...audit },
    { type: 'SkillRescanned', waits, ...revision },
  ];
  if (isHeld && judged.verdict === 'block') return [...supersedeHeld(history), ...rescanned];
  if (!isFreed) return rescanned;

  const waiver = waiverThatClears(history, revision);
  const decider = waiver && { waiver: { finding: waiver.finding, rule: waiver.rule, by: waiver.actor } };
  return [
    ...rescanned,
    ...withSettings(history.deferred, history, [{ type: 'SkillInstalled', ...revision, ...decider }]),
  ];
}
