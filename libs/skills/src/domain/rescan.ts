import type { AuditFacts, Judged, Revision, SkillFact } from './events.js';
import { findVersion, type SkillHistory } from './history.js';
import { withSettings } from './settings.js';
import { supersedeHeld } from './submission.js';

export interface Rescan {
  type: 'rescan';
  version: number;
  judged: Judged;
  audit: AuditFacts;
  requireApproval: boolean;
}

export function withAudit({ unaudited, ...revision }: Revision, { blobs, ...judged }: Judged): Revision {
  return { ...revision, ...judged, blobs: { ...revision.blobs, ...blobs } };
}

/** A new audit of a version that is approved or held. Any other has ended meanwhile, and stays as it is. */
export function decideRescan(
  { version, judged, audit, requireApproval }: Rescan,
  history: SkillHistory,
): SkillFact[] {
  const target = findVersion(history, ({ revision }) => revision.version === version);
  if (target?.status !== 'approved' && target?.status !== 'pending') return [];
  const before = target.revision;
  if (before.basis === judged.basis && before.blobs.audit === judged.blobs.audit) return [];

  const revision = withAudit(before, judged);
  const isHeld = target.status === 'pending';
  const isUncovered = judged.warnings.some((id) => !target.cleared.includes(id));
  const waits = judged.verdict !== 'block' && (isHeld || isUncovered);
  const rescanned: SkillFact[] = [
    { type: 'SkillAudited', ...audit },
    { type: 'SkillRescanned', waits, ...revision },
  ];
  if (!isHeld) return rescanned;
  if (judged.verdict === 'block') return [...supersedeHeld(history), ...rescanned];

  // What held it is gone, so it goes ahead as a new upload of the same bytes would.
  const isFreed = before.verdict === 'warn' && judged.verdict === 'pass' && !requireApproval;
  return isFreed
    ? [...rescanned, ...withSettings(history.deferred, history, [{ type: 'SkillInstalled', ...revision }])]
    : rescanned;
}
