import { formatFinding, isUnfinished, lintFailure } from '#libs/audit';
import type { Audit, ErrorCode, InstallReceipt, StoredFile, Trust } from '#libs/contracts';
import { jsonBlob, type Reason } from '#libs/event-store';
import { Refusal, truncate } from '#libs/kernel';
import type { Bundle, Manifest } from '#libs/skill-format';
import { skillHolder, versionHolder } from '../aggregate.js';
import type { AuditFacts, SkillSettings } from '../domain/events.js';
import { currentOf, heldOf } from '../domain/history.js';
import { occupantOf } from '../domain/submission.js';
import type { SkillWrite } from '../skill-writes.js';

/** The source of a skill that was sent without one. */
const UPLOADED = 'upload';

export interface Submission {
  bundle: Bundle;
  manifest: Manifest;
  audit: Audit;
  /** Absent for a built-in, which is not audited. */
  fingerprint: string | undefined;
  trust: Trust;
  /** Absent for an edit, which keeps the source that holds the key. */
  source: string | undefined;
  force: boolean;
  isRollback: boolean;
  settings?: SkillSettings | undefined;
}

/** An upload that was turned away. It is recorded, and so travels as a result before it is thrown. */
export interface Rejection {
  code: ErrorCode;
  message: string;
  details: Record<string, unknown>;
}

export type Installed = Omit<InstallReceipt, 'position'>;

export function auditFacts(digest: string, audit: Audit, fingerprint: string): AuditFacts {
  const rules = [...new Set(audit.findings.map(({ rule }) => rule))].sort();
  return { digest, verdict: audit.verdict, rules, fingerprint, audit: jsonBlob(audit).digest };
}

/** A skill that fails lint alone is invalid; one that a rule stops is blocked. */
export function refusalOfAudit(audit: Audit): Refusal {
  const invalid = lintFailure(audit);
  if (invalid) return new Refusal(invalid.code, invalid.message, { audit });
  const blocking = audit.findings.filter(({ severity }) => severity === 'block');
  const named = blocking
    .slice(0, 3)
    .map((finding) => `${truncate(finding.path, 100)}:${finding.line} ${formatFinding(finding)}`);
  const rest = blocking.length > named.length ? ` And ${blocking.length - named.length} more.` : '';
  return new Refusal('audit_blocked', `The audit blocked this skill. ${named.join(' ')}${rest}`, { audit });
}

/** Records why an upload was refused, with its audit and none of its files. */
export async function recordRefusal(
  write: SkillWrite,
  { code, message, details }: Refusal,
  facts: AuditFacts | null,
): Promise<Rejection> {
  const reason = jsonBlob({ text: message } satisfies Reason);
  await write.decide({ type: 'refuse', code, reason: reason.digest, audit: facts });
  write.changes.hold(skillHolder(write.address), facts ? [reason, jsonBlob(details.audit)] : [reason]);
  return { code, message, details };
}

/** Decides on a sound bundle and, if it makes a version, stores its files in the same transaction. */
export async function submit(
  write: SkillWrite,
  submission: Submission,
  requireApproval: boolean,
): Promise<Installed> {
  const { bundle, audit, fingerprint, trust, force, isRollback, settings } = submission;
  const files = bundle.files.map(({ path, bytes, sha256, executable }): StoredFile => ({
    path,
    size: bytes.length,
    sha256,
    executable,
  }));
  const [manifest, index, report] = [jsonBlob(submission.manifest), jsonBlob(files), jsonBlob(audit)];
  const source = jsonBlob(submission.source ?? UPLOADED);
  const keptSource =
    submission.source === undefined ? occupantOf(await write.history())?.blobs.source : undefined;

  const blobs = {
    manifest: manifest.digest,
    index: index.digest,
    audit: report.digest,
    source: keptSource ?? source.digest,
  };
  const { before, after } = await write.decide({
    type: 'submit',
    candidate: {
      digest: bundle.digest,
      verdict: audit.verdict,
      trust,
      blobs,
      ...(isUnfinished(audit) && { unaudited: true }),
    },
    audit: fingerprint ? auditFacts(bundle.digest, audit, fingerprint) : null,
    isRollback,
    force,
    requireApproval,
    settings,
  });

  const held = heldOf(after);
  const revision = (held ?? currentOf(after))?.revision;
  if (!revision) throw new Error('A submission left neither a held nor a current version.');
  const isNew = after.versions.length > before.versions.length;
  if (isNew) {
    const contents = bundle.files.map(({ sha256, bytes }) => ({ digest: sha256, bytes }));
    write.changes.hold(versionHolder(write.address, revision.version), [
      manifest,
      index,
      report,
      ...contents,
    ]);
    if (!keptSource) write.changes.hold(skillHolder(write.address), [source]);
  }
  return {
    key: after.key,
    scope: after.scope,
    version: revision.version,
    digest: revision.digest,
    state: held ? 'pending' : after.mode === 'enabled' ? 'active' : after.mode,
    change: !isNew ? 'unchanged' : occupantOf(before) ? 'updated' : 'created',
    audit,
  };
}
