import { domainsOf, formatFinding, lintFailure } from '#libs/formats/audit';
import type { Audit, InstallReceipt, Policy, Reach, StoredFile, Trust } from '#libs/shared/contracts';
import { jsonBlob, saltedBlob, type Reason } from '#libs/infra/event-store';
import { causeOf, Refusal, truncate, type RefusalData } from '#libs/shared/kernel';
import type { Bundle } from '#libs/formats/skill-format';
import { versionHolder } from '../aggregates.js';
import type { Judgement } from '../auditing/auditor.js';
import type { StoredManifest } from '../auditing/inspection.js';
import type { Authorship } from '../domain/commits.js';
import type { Revision, RolloutWish, SkillSettings } from '../domain/events.js';
import { assertUndoesNothing, type FixingView } from '../domain/fixed-versions.js';
import { gateReasonsOf } from '../domain/gate.js';
import { currentOf, heldOf } from '../domain/history.js';
import { holdReasonsOf } from '../domain/hold.js';
import { spellingsOf } from '../domain/local-source.js';
import { rolloutNoteOf } from '../domain/rollout-start.js';
import { occupantOf, type Submit } from '../domain/submission.js';
import { runningRolloutOf } from '../domain/trial-history.js';
import { isAgentSource } from '../authorship.js';
import type { SkillWrite } from '../skill-writes.js';
import { admit, type OwnerOptions } from './admission.js';
import { isRunByPlugin, link, runFactsOf, type Links } from './plugin-links.js';

/** The source of a skill that was sent without one. */
const UPLOADED = 'upload';

/** How the server came by files that it fetched itself. */
export interface Remote {
  trust: Trust;
  /** The host and path, such as `github.com/acme/tools`. The policy's `allowedSources` judges it. */
  location: string;
  commit: string | null;
  authorship?: Authorship | undefined;
}

export interface InstallOptions extends Links, OwnerOptions {
  /** Absent for an edit, which keeps the source that holds the key. */
  source?: string | undefined;
  /** The source under which the skill was known until its folder moved. It counts as the same one. */
  formerSource?: string | undefined;
  remote?: Remote | undefined;
  force?: boolean | undefined;
  /** Whether it may replace a held version that someone else submitted. Default: as `force`. */
  supersede?: boolean | undefined;
  /** An agent writes it, in a scope that is not its own. */
  byAgent?: boolean | undefined;
  /** The view from which its sender may have the files. It is refused if that stays at an older version. */
  madeIn?: FixingView | undefined;
  settings?: SkillSettings | undefined;
  /** Default: as the policy says. */
  rollout?: RolloutWish | undefined;
  /** Default true. Without a description, agents see the body's first line. */
  requireDescription?: boolean;
  /** Keeps the files from the LLM reviewer, now and later. */
  confidential?: boolean | undefined;
  /** Confidential files that were changed wait for a person wherever the LLM reviewer would have read them. */
  isEdited?: boolean;
}

export interface Submission
  extends InstallOptions, Pick<Submit, 'isRollback' | 'isUnread' | 'recalled' | 'evals'> {
  bundle: Bundle;
  manifest: StoredManifest;
  /** Absent for a built-in, which is not audited. */
  judgement: Judgement | undefined;
  reach: Reach | undefined;
  /** The part of `reach` for which the gate holds it. */
  gate: Reach | undefined;
  /** A stranger's files, which an owner has confirmed by their digest. */
  confirmed?: boolean | undefined;
  /** A stranger's files, which were proposed in place of a skill from another source. */
  isForeign?: boolean;
}

export type Installed = Omit<InstallReceipt, 'position'>;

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
  judgement?: Judgement,
): Promise<RefusalData> {
  const reason = jsonBlob({ text: causeOf({ code, message, details }) } satisfies Reason);
  const { events } = await write.decide({
    type: 'refuse',
    code,
    reason: reason.digest,
    audit: judgement?.facts ?? null,
  });
  if (events.length > 0) write.keep(reason, ...(judgement?.blobs ?? []));
  return { code, message, details };
}

/** Editing a line of a stranger's skill does not make the rest of it the org's own. */
const trustOfEdit = (edited: Revision | undefined): Trust =>
  edited?.trust === 'community' ? 'community' : 'trusted';

/** The blob of another source that counts as the submission's own. */
function formerSourceOf({ source, formerSource }: Submission, occupant: Revision | undefined) {
  if (formerSource) return jsonBlob(formerSource).digest;
  if (!occupant || source === undefined) return undefined;
  const held = occupant.blobs.source;
  return spellingsOf(source).some((spelling) => jsonBlob(spelling).digest === held) ? held : undefined;
}

function skippedAudit(): Omit<Judgement, 'facts'> {
  const audit: Audit = { verdict: 'pass', findings: [] };
  const report = jsonBlob(audit);
  return {
    audit,
    blobs: [report],
    judged: { verdict: 'pass', basis: null, warnings: [], blobs: { audit: report.digest, record: null } },
  };
}

function commitFactsOf(authorship: Authorship | undefined) {
  if (!authorship) return { blobs: [] };
  const { record, members } = authorship;
  const blob = saltedBlob(record);
  const lastCommit = { id: record.last.id, blob: blob.digest };
  return { facts: { lastCommit, ...(members.length > 0 && { authors: members }) }, blobs: [blob] };
}

/** A proposal takes the key from no source: files from another one are an edit of the skill that is there. */
function keepingSource(submission: Submission, occupant: Revision | undefined): Submission {
  if (!occupant || submission.source === undefined) return submission;
  const own = [jsonBlob(submission.source).digest, formerSourceOf(submission, occupant)];
  if (own.includes(occupant.blobs.source)) return submission;
  const isForeign = submission.remote?.trust === 'community';
  return { ...submission, source: undefined, formerSource: undefined, remote: undefined, isForeign };
}

/** An agent's edit of a candidate takes over its steps, or it would give everyone what is still on trial. */
async function wishOf(write: SkillWrite, { rollout, byAgent }: Submission): Promise<RolloutWish | undefined> {
  const running = byAgent ? runningRolloutOf(await write.history()) : undefined;
  return rollout ?? (running && { steps: running.steps, minHours: running.minHours });
}

/** Decides on a sound bundle and, if it makes a version, stores its files in the same transaction. */
export async function submit(
  write: SkillWrite,
  sent: Submission,
  { requireApproval, agentWrites }: Policy,
): Promise<Installed> {
  const { isProposal, firstOwner } = await admit(write, sent);
  if (sent.madeIn) assertUndoesNothing(await write.history(), sent.madeIn, sent.bundle.digest);
  const submission = isProposal ? keepingSource(sent, occupantOf(await write.history())) : sent;
  const { bundle, judgement, remote, isRollback, confirmed, settings } = submission;
  const { force = false, supersede = force, byAgent, isUnread, recalled } = submission;
  const { audit, judged, blobs: auditBlobs } = judgement ?? skippedAudit();
  const files = bundle.files.map(({ path, bytes, sha256, executable }): StoredFile => ({
    path,
    size: bytes.length,
    sha256,
    executable,
  }));
  const [manifest, index] = [jsonBlob(submission.manifest), jsonBlob(files)];
  const [source, location] = [jsonBlob(submission.source ?? UPLOADED), remote && jsonBlob(remote.location)];
  const edited = submission.source === undefined ? occupantOf(await write.history()) : undefined;

  const blobs = {
    ...judged.blobs,
    manifest: manifest.digest,
    index: index.digest,
    source: edited?.blobs.source ?? source.digest,
    location: edited?.blobs.location ?? location?.digest,
  };
  // What an agent made has no upstream to drift from.
  const hasUpstream = submission.source !== undefined && !isAgentSource(submission.source);
  const fetched = hasUpstream && !isRollback ? { commit: remote?.commit ?? null } : undefined;
  const ownTrust = confirmed || submission.isForeign ? 'community' : trustOfEdit(edited);
  const trust = judgement ? (remote?.trust ?? ownTrust) : 'builtin';
  const mark = submission.confidential || edited?.confidential ? ({ confidential: true } as const) : {};
  const commits = commitFactsOf(remote?.authorship);
  const facts = { ...(await runFactsOf(write, submission.manifest, submission)), ...commits.facts };
  const wish = await wishOf(write, submission);
  const { gate, reach } = submission;
  const gated = gate && jsonBlob(gate);
  const { before, after, events } = await write.decide({
    type: 'submit',
    candidate: { digest: bundle.digest, ...judged, trust, fetched, ...mark, ...facts, blobs },
    audit: judgement?.facts ?? null,
    isRollback,
    submitter: write.changes.proposal.actor,
    force,
    formerSource: formerSourceOf(submission, occupantOf(await write.history())),
    supersede,
    isProposal,
    ownsHeld: write.ownActors.includes(heldOf(await write.history())?.submitted.actor ?? ''),
    requireApproval,
    evals: submission.evals,
    gate: gate && gated && { reasons: gateReasonsOf(gate), blob: gated.digest },
    reviewsAgents: agentWrites === 'review',
    byAgent,
    isUnread,
    isRun: await isRunByPlugin(write, submission),
    recalled,
    confirmed,
    settings,
    rollout: wish,
    inPlugin: !!submission.plugins?.length,
  });

  const wasOwned = !!(await write.rights.owner());
  if (firstOwner) await write.asServer().decide({ type: 'own', owner: firstOwner });
  await link(write, { digest: bundle.digest, blobs }, submission, before, wasOwned);

  // Someone else's version may stay held beside a proposal of the current files.
  const held = heldOf(after)?.revision.digest === bundle.digest ? heldOf(after) : undefined;
  const revision = (held ?? currentOf(after))?.revision;
  if (!revision) throw new Error('A submission left neither a held nor a current version.');
  const isNew = after.versions.length > before.versions.length;
  if (isNew) {
    const contents = bundle.files.map(({ sha256, bytes }) => ({ digest: sha256, bytes }));
    write.changes.hold(versionHolder(write.address, revision.version), [
      manifest,
      index,
      ...auditBlobs,
      ...commits.blobs,
      ...(gated ? [gated] : []),
      ...contents,
    ]);
  }
  if (!edited && events.length > 0) write.keep(source, ...(location ? [location] : []));
  const rollout = rolloutNoteOf(revision.version, wish, { before, after });
  return {
    key: after.key,
    scope: after.scope,
    version: revision.version,
    digest: revision.digest,
    state: held ? 'pending' : after.mode === 'enabled' ? 'active' : after.mode,
    change: !isNew ? 'unchanged' : occupantOf(before) ? 'updated' : 'created',
    audit,
    ...(held && { heldFor: holdReasonsOf(revision) }),
    ...(!!reach?.domains.length && { domains: domainsOf(reach) }),
    ...(gate && held?.revision.hold?.gate && { gate }),
    ...(rollout && { rollout }),
  };
}
