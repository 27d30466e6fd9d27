import type { ErrorCode, ExactVersion } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { drifted, hasDrifted } from './drift.js';
import { entryOf, revisionOf } from './entry.js';
import { evalReasonsOf, isCovered, shortfallOf, type EvalsCheck } from './evals/hold.js';
import type { AuditFacts, Hold, Revision, RolloutWish, SkillFact, SkillSettings } from './events.js';
import type { GateCheck } from './gate.js';
import { currentOf, findVersion, heldOf, type SkillHistory, type Version } from './history.js';
import { isHeldFor } from './hold.js';
import { runsOf } from './membership.js';
import { defer, assertSettable, withSettings } from './settings.js';
import { wasTakenBack } from './trial-history.js';

export interface Submit {
  type: 'submit';
  candidate: Omit<Revision, 'version' | 'operation' | 'hold'>;
  /** Null for a built-in skill with its shipped bytes, which alone skips the audit. */
  audit: AuditFacts | null;
  isRollback: boolean;
  /** The key or member that submits it. */
  submitter: string;
  /** Whether it may take the key from another source, or replace an edit with the source's files. */
  force: boolean;
  /** The blob of another source that counts as the candidate's own. */
  formerSource?: string | undefined;
  /** Whether it may replace a held version that someone else submitted. */
  supersede: boolean;
  /** The held version is the submitter's own, perhaps through an earlier key. */
  ownsHeld?: boolean | undefined;
  /** The submitter may not change the skill, so it waits for those who may. */
  isProposal?: boolean | undefined;
  requireApproval: boolean;
  evals?: EvalsCheck | undefined;
  gate?: GateCheck | undefined;
  /** Whether the policy has a person review what agents write. */
  reviewsAgents: boolean;
  /** An agent writes it, in a scope that is not its own. */
  byAgent?: boolean | undefined;
  /** The LLM reviewer may not read it, so a person stands in. */
  isUnread?: boolean | undefined;
  /** It is a skill whose files a plugin's hooks or servers may run. */
  isRun?: boolean | undefined;
  /** The recalled versions that it follows, or is nearly the same as. */
  recalled?: ExactVersion[] | undefined;
  /** Someone who may approve has confirmed these very bytes, so they wait only after a recall, or for their evals. */
  confirmed?: boolean | undefined;
  /** They take effect with this content, and so wait with it if it is held. */
  settings?: SkillSettings | undefined;
  rollout?: RolloutWish | undefined;
  /** It comes with a plugin. */
  inPlugin?: boolean | undefined;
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

const isFromSourceOf = ({ candidate, formerSource }: Submit, { blobs }: Revision) =>
  blobs.source === candidate.blobs.source || blobs.source === formerSource;

const audited = (audit: AuditFacts | null): SkillFact[] =>
  audit ? [{ type: 'SkillAudited', ...audit }] : [];

/** Bytes that an agent wrote and nobody approved stay the agent's, whoever sends them again. */
function isUnapprovedAgentWork({ candidate }: Submit, { versions }: SkillHistory): boolean {
  const same = versions.filter(({ revision }) => revision.digest === candidate.digest);
  return (
    same.some(({ revision }) => isHeldFor(revision, 'agent_write')) &&
    !same.some(({ wasReleased }) => wasReleased)
  );
}

/** A rejection stands until these bytes are approved, whatever held them then, and outlasts a removal. */
function wasRejected({ candidate }: Submit, { versions }: SkillHistory): boolean {
  const isRejected = ({ status, decided, wasReleased }: Version) =>
    status === 'rejected' || (!!decided && !wasReleased);
  const settled = versions.findLast(
    (version) => version.revision.digest === candidate.digest && (version.wasReleased || isRejected(version)),
  );
  return !!settled && isRejected(settled);
}

/** A job that sends a folder on every push must not undo a rollout's verdict. A rollback names the version, so it may. */
function resendsTakenBack({ candidate, isRollback }: Submit, history: SkillHistory): boolean {
  const last = findVersion(history, (each) => each.wasReleased && each.revision.digest === candidate.digest);
  return !isRollback && !!last && wasTakenBack(history, last.revision.version);
}

/** Whether it would run something unasked that the served version does not, and that was never approved with these bytes. */
function changesWhatRuns({ candidate, isRun }: Submit, history: SkillHistory): boolean {
  const same = findVersion(
    history,
    ({ status, revision }) => status === 'approved' && revision.digest === candidate.digest,
  );
  const known = new Set(
    [currentOf(history), same].flatMap((version) => (version ? runsOf(version.revision) : [])),
  );
  return (!!isRun && !same?.decided) || runsOf(candidate).some((id) => !known.has(id));
}

/** Undefined if it needs no approval. */
function holdOf(command: Submit, history: SkillHistory): Hold | undefined {
  const { candidate, submitter, requireApproval, reviewsAgents, byAgent, isUnread, recalled = [] } = command;
  const isAgents = reviewsAgents && (!!byAgent || isUnapprovedAgentWork(command, history));
  const isExempt = candidate.trust === 'builtin' || isCovered(candidate, history);
  const reasons: Hold['reasons'] = [];
  if (command.isProposal) reasons.push('proposal');
  if (requireApproval && !isExempt) reasons.push('policy');
  if (isUnread && !isExempt) reasons.push('confidential');
  if (changesWhatRuns(command, history)) reasons.push('runs_unasked');
  // One new hook is one reason.
  const gated =
    command.gate?.reasons.filter((why) => why !== 'new_hook' || !reasons.includes('runs_unasked')) ?? [];
  reasons.push(...gated);
  if (isAgents) reasons.push('agent_write');
  if (recalled.length > 0) reasons.push('after_recall');
  if (wasRejected(command, history) || resendsTakenBack(command, history)) reasons.push('rejected');
  reasons.push(...evalReasonsOf(command.evals, candidate, history));
  if (reasons.length === 0 && (isExempt || candidate.verdict === 'pass')) return undefined;
  return {
    reasons,
    ...(isAgents && byAgent && !command.isProposal && { writer: submitter }),
    ...(recalled.length > 0 && { recalled }),
    ...(command.gate && gated.length > 0 && { gate: command.gate.blob }),
  };
}

/** For the current version's own bytes: a source takes it over, or catches up with an edit made here. */
function changeOfSource(
  { candidate: { trust, fetched, blobs }, force, formerSource }: Submit,
  current: Revision,
  history: SkillHistory,
): SkillFact[] {
  const mayTakeOver = force || current.blobs.source === formerSource;
  const isChange = blobs.source === current.blobs.source ? hasDrifted(current, history) : mayTakeOver;
  if (!fetched || !isChange) return [];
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

const isHeldOwn = ({ ownsHeld, submitter }: Submit, history: SkillHistory) =>
  !!ownsHeld || heldOf(history)?.submitted.actor === submitter;

/** A source's newer files replace its held ones, whoever fetches them. */
function assertMaySupersede(command: Submit, history: SkillHistory): void {
  const { candidate, supersede, isProposal } = command;
  const held = heldOf(history);
  if (!held || isHeldOwn(command, history)) return;
  const { version, digest, fetched } = held.revision;
  const isNewerFetch = !!fetched && !!candidate.fetched && isFromSourceOf(command, held.revision);
  if (!isProposal && (supersede || isNewerFetch || digest === candidate.digest)) return;
  throw Refusal.withFix(
    'held_by_another',
    `Version ${version} of ${history.key} came from someone else and waits for a reviewer, and this would replace it.`,
    isProposal
      ? 'Propose yours once it is approved or rejected.'
      : 'Have it approved or rejected first, or replace it with --force ("supersede": true).',
    {
      held: { version, digest, submittedBy: held.submitted.actor },
      ...(isProposal && { reason: 'proposal' }),
    },
  );
}

/** Refuses, unless it is told to go on, what would take away work that its sender may not know of. */
function assertNoLoss(command: Submit, history: SkillHistory): void {
  const { candidate, force } = command;
  const occupant = occupantOf(history);
  if (!occupant) return;
  // A proposal is no edit of the owners', and they are told what is really in their way.
  if (heldOf(history) && isHeldFor(occupant, 'proposal')) assertMaySupersede(command, history);
  const isSameSource = isFromSourceOf(command, occupant);
  const isCurrent = currentOf(history)?.revision.digest === candidate.digest;
  if (!force && !isSameSource && !isCurrent && occupant.trust !== 'builtin') {
    const held = heldOf(history) ? `, whose version ${occupant.version} waits for a reviewer` : '';
    throw Refusal.withFix(
      'source_conflict',
      `The key ${history.key} holds a skill from another source${held}.`,
      'Replace it with --force ("force": true), or choose another key.',
      { reason: 'other_source' },
    );
  }
  const replacesEdit = isSameSource && candidate.digest !== occupant.digest && hasDrifted(occupant, history);
  // Nothing is left of an edit that was recalled or blocked.
  if (!force && candidate.fetched && replacesEdit && (heldOf(history) ?? currentOf(history)))
    throw drifted(history.key);
  assertMaySupersede(command, history);
}

/** A proposal changes nothing but the version that waits, and that only if none does or it is the proposer's. */
function decideProposal(command: Submit, history: SkillHistory): SkillFact[] {
  const { digest } = command.candidate;
  const isOwn = isHeldOwn(command, history);
  if (currentOf(history)?.revision.digest === digest) return isOwn ? supersedeHeld(history) : [];
  if (heldOf(history)?.revision.digest === digest && !isOwn) return [];
  return decideVersion({ ...command, settings: undefined, confirmed: false }, history);
}

export const decideSubmit = (command: Submit, history: SkillHistory): SkillFact[] =>
  command.isProposal ? decideProposal(command, history) : decideVersion(command, history);

function decideVersion(command: Submit, history: SkillHistory): SkillFact[] {
  const { candidate, isRollback, settings, confirmed, recalled = [] } = command;
  if (candidate.verdict === 'block')
    throw new Refusal('audit_blocked', 'The audit blocked this version. Mend its findings.');
  assertSettable(settings, history);

  const cleared: SkillFact[] = history.refusal ? [{ type: 'SkillRefusalCleared' }] : [];
  const held = heldOf(history)?.revision;
  const completesAudit = held?.basis === null && candidate.basis !== null;
  // Or a stranger could keep the owners from any files by proposing them first.
  const takesUpProposal = !!held && isHeldFor(held, 'proposal') && command.supersede && !command.isProposal;
  if (held?.digest === candidate.digest && !completesAudit && !takesUpProposal)
    return [...cleared, ...defer(settings, history.deferred)];
  assertNoLoss(command, history);
  const current = currentOf(history)?.revision;
  if (current?.digest === candidate.digest) {
    return [
      ...supersedeHeld(history),
      ...cleared,
      ...changeOfSource(command, current, history),
      ...withSettings(settings, history),
    ];
  }

  const operation = isRollback ? 'rollback' : occupantOf(history) ? 'update' : 'install';
  const revision = { version: history.versions.length + 1, operation, ...candidate } as const;
  // A skill that was to start disabled must not go live because its held content was replaced.
  const firstSettings = (!currentOf(history) && history.deferred) || undefined;
  const hold = holdOf(command, history);
  const approval: SkillFact[] = hold
    ? [{ type: 'SkillApproved', version: revision.version, digest: revision.digest, reason: null }]
    : [];
  const outcome: SkillFact[] =
    hold && (!confirmed || recalled.length > 0 || shortfallOf(command.evals))
      ? [{ type: 'SkillHeld', ...revision, hold }, ...defer(settings ?? firstSettings, null)]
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
