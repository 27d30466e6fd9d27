import type { ErrorCode } from '#libs/contracts';
import { Refusal } from '#libs/kernel';
import { entryOf, revisionOf } from './entry.js';
import type { AuditFacts, Revision, SkillFact, SkillSettings } from './events.js';
import { currentOf, findVersion, heldOf, type SkillHistory } from './history.js';
import { defer, demandSettable, withSettings } from './settings.js';

export interface Submit {
  type: 'submit';
  candidate: Omit<Revision, 'version' | 'operation'>;
  /** Null for a built-in skill with its shipped bytes, which alone skips the audit. */
  audit: AuditFacts | null;
  isRollback: boolean;
  /** Whether it may take the key from another source. */
  force: boolean;
  requireApproval: boolean;
  /** Someone who may approve has confirmed these very bytes, so they never wait. */
  confirmed?: boolean | undefined;
  /** They take effect with this content, and so wait with it if it is held. */
  settings?: SkillSettings | undefined;
}

export interface Refuse {
  type: 'refuse';
  code: ErrorCode;
  reason: string;
  /** Null if the upload was refused before it could be audited. */
  audit: AuditFacts | null;
}

/** The version that holds the key, and whose source an edit keeps. */
export const occupantOf = (history: SkillHistory): Revision | undefined =>
  heldOf(history)?.revision ?? revisionOf(entryOf(history));

export function supersedeHeld(history: SkillHistory): SkillFact[] {
  const held = heldOf(history)?.revision;
  return held ? [{ type: 'SkillSuperseded', version: held.version, digest: held.digest }] : [];
}

const audited = (audit: AuditFacts | null): SkillFact[] =>
  audit ? [{ type: 'SkillAudited', ...audit }] : [];

function needsApproval({ candidate, requireApproval }: Submit, history: SkillHistory): boolean {
  if (candidate.trust === 'builtin' || (candidate.verdict === 'pass' && !requireApproval)) return false;
  // An approval covers the bytes and the findings that the reviewer saw, whichever version they come back as.
  const covered = findVersion(
    history,
    ({ status, decided, revision, cleared }) =>
      status === 'approved' &&
      !!decided &&
      revision.digest === candidate.digest &&
      candidate.warnings.every((id) => cleared.includes(id)),
  );
  return !covered;
}

function changeOfSource(
  { candidate: { trust, fetched, blobs }, force }: Submit,
  current: Revision,
): SkillFact[] {
  if (!force || !fetched || blobs.source === current.blobs.source) return [];
  return [
    {
      type: 'SkillSourceChanged',
      ...current,
      trust,
      fetched,
      blobs: { ...current.blobs, source: blobs.source, location: blobs.location },
    },
  ];
}

export function decideSubmit(command: Submit, history: SkillHistory): SkillFact[] {
  const { candidate, force, isRollback, settings } = command;
  if (candidate.verdict === 'block')
    throw new Refusal('audit_blocked', 'The audit blocked this version. Mend its findings.');
  demandSettable(settings, history);

  const cleared: SkillFact[] = history.refusal ? [{ type: 'SkillRefusalCleared' }] : [];
  const held = heldOf(history)?.revision;
  const completesAudit = held?.basis === null && candidate.basis !== null;
  if (held?.digest === candidate.digest && !completesAudit)
    return [...cleared, ...defer(settings, history.deferred)];
  const current = currentOf(history)?.revision;
  if (current?.digest === candidate.digest) {
    return [
      ...supersedeHeld(history),
      ...cleared,
      ...changeOfSource(command, current),
      ...withSettings(settings, history),
    ];
  }

  const occupant = occupantOf(history);
  if (
    occupant &&
    occupant.blobs.source !== candidate.blobs.source &&
    occupant.trust !== 'builtin' &&
    !force
  ) {
    throw new Refusal(
      'source_conflict',
      `The key ${history.key} holds a skill from another source. Replace it with --force ("force": true), or choose another key.`,
    );
  }

  const operation = isRollback ? 'rollback' : occupant ? 'update' : 'install';
  const revision = { version: history.versions.length + 1, operation, ...candidate } as const;
  // A skill that was to start disabled must not go live because its held content was replaced.
  const firstSettings = (!currentOf(history) && history.deferred) || undefined;
  const isApprovalDue = needsApproval(command, history);
  const approval: SkillFact[] = isApprovalDue
    ? [{ type: 'SkillApproved', version: revision.version, digest: revision.digest, reason: null }]
    : [];
  const outcome: SkillFact[] =
    isApprovalDue && !command.confirmed
      ? [{ type: 'SkillHeld', ...revision }, ...defer(settings ?? firstSettings, null)]
      : withSettings(settings ?? firstSettings, history, [
          { type: 'SkillInstalled', ...revision },
          ...approval,
        ]);
  return [...audited(command.audit), ...supersedeHeld(history), ...outcome];
}

export function decideRefuse({ code, reason, audit }: Refuse, { refusal }: SkillHistory): SkillFact[] {
  const digest = audit?.digest ?? null;
  if (refusal?.reason === reason && refusal.digest === digest) return [];
  return [...audited(audit), { type: 'SkillRefused', code, reason, digest }];
}
