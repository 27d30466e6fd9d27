import type {
  ArmVersion,
  ErrorCode,
  ExactVersion,
  HoldReason,
  Operation,
  RegressionEvidence,
  RolloutCause,
  RolloutEvidence,
  RolloutPlan,
  SelectionHolder,
  SkillAddress,
  SkillOwner,
  Trust,
  Verdict,
} from '#libs/shared/contracts';
import type { Stamp } from '#libs/shared/kernel';

/** What a version's latest audit came to. Its text lies in blobs, which these digests name. */
export interface Judged {
  verdict: Verdict;
  /** Stands for the rules, reviewer, policy and waivers of that audit. Null if it was incomplete or skipped. */
  basis: string | null;
  /** The ids of the warnings that were not waived. */
  warnings: string[];
  /** The ids of the install scripts that it downloads and runs, trusted or not. */
  scripts?: string[];
  /** The rules ran out of time. They might have blocked it, so it cannot be approved. */
  unaudited?: true;
  blobs: { audit: string; record: string | null };
}

/** Why a version was held. Its warnings are left out, as a rescan can change them. */
export interface Hold {
  reasons: Exclude<HoldReason, 'warnings'>[];
  /** The key or member through which an agent wrote it. */
  writer?: string;
  /** With `after_recall`: the versions that it follows, or is nearly the same as. */
  recalled?: ExactVersion[];
  /** The blob that says what the gate found new in it. */
  gate?: string;
}

/** Which skill a plugin has in one of its folders. */
export interface Binding {
  /** The digest of the folder's path. */
  folder: string;
  key: string;
  /** The plugin's hooks or servers may run its files. */
  isRun?: true;
  /** With `isRun`: the skill's version that the hook's approval covers. Later ones are held, and earlier ones were not. */
  since?: number;
}

/** One version of a skill or a plugin. */
export interface Revision extends Judged {
  version: number;
  /** The bundle hash. */
  digest: string;
  operation: Operation;
  trust: Trust;
  /** Set if these files came from the source as they are, and not from an edit or a rollback. */
  fetched?: { commit: string | null };
  /** The commit that last changed a followed version, and the blob of its `CommitRecord`. */
  lastCommit?: { id: string; blob: string };
  /** The members who wrote the commits since the version that it replaces. */
  authors?: string[];
  /** The LLM reviewer never receives it. Edits and rollbacks inherit this. */
  confidential?: true;
  /** It stays once the version is decided. Versions that were held before reasons were recorded have none. */
  hold?: Hold;
  /** The ids of what runs unasked, and waits for a person when it is new. */
  runs?: string[];
  /** Of a plugin: its skills. */
  bindings?: Binding[];
  blobs: Judged['blobs'] & {
    manifest: string;
    /** The list of its files. */
    index: string;
    source: string;
    /** The host and path of a remote source. */
    location?: string;
  };
}

export interface AuditFacts {
  digest: string;
  verdict: Verdict;
  rules: string[];
  fingerprint: string;
  /** The blob that holds the findings. */
  audit: string;
  record: string;
}

/** What is said about a skill, outside its files and versions. */
export interface Labels {
  /** The blob that holds its tags and comment. */
  text: string | null;
  /** When it ends as if it had been removed, in epoch milliseconds. */
  expiresAt: number | null;
  /** No agent gets it, even while it is enabled. */
  restricted: boolean;
}

/** What a write may set together with the content. */
export interface SkillSettings {
  enabled: boolean;
  labels: Labels;
}

/** Who first submitted a skill, and when. A rename carries it along; a removal ends it. */
export interface Origin extends Stamp {
  id: string;
}

/** A skill came with a plugin. This covers its versions from that source, and those with these bytes. */
export interface Membership {
  /** The plugin's key. */
  plugin: string;
  /** The blob of the source. */
  source: string;
  digest: string;
  /** It was not served before it came with a plugin, so the org's own plugin never had it. */
  exclusive?: true;
  /** The plugin ran this key's files when the skill joined, so no earlier version is covered. */
  since?: number;
}

export interface Ownership extends SkillOwner {
  /** A follow took it from the repository, and keeps it in step. */
  from?: 'codeowners';
}

export interface Waiver extends Stamp {
  finding: string;
  rule: string;
  reason: string;
}

/** What a rename takes along besides the current version. */
export interface Carried {
  /** The approved versions that a recall would fall back on, oldest first, under their new numbers. */
  fallbacks: readonly {
    revision: Revision;
    submitted: Stamp;
    decided: Stamp | null;
    cleared: readonly string[];
  }[];
  waivers: readonly Waiver[];
  recalled: readonly ExactVersion[];
}

interface AboutVersion {
  version: number;
  digest: string;
}

/** False declines the rollout that the policy would start. */
export type RolloutWish = RolloutPlan | false;

/** The version is the candidate, and `percent` is the share of people who get it from now on. */
interface AboutRollout extends AboutVersion {
  id: string;
  stable: ArmVersion;
  percent: number;
}

export type RolloutStepType = `SkillRollout${'Advanced' | 'Asked' | 'Completed' | 'RolledBack' | 'Stopped'}`;

export type RolloutFact =
  | { type: 'SkillRolloutWished'; version: number; wish: RolloutWish }
  | ({ type: 'SkillRolloutStarted'; byPolicy: boolean } & AboutRollout & RolloutPlan)
  | ({
      type: RolloutStepType;
      cause: RolloutCause;
      evidence: RolloutEvidence | null;
      reason: string | null;
    } & AboutRollout);

export type HoldoutFact =
  | { type: 'SkillHoldoutStarted'; id: string; percent: number; endsAt: string }
  | { type: 'SkillHoldoutEnded'; id: string; status: 'completed' | 'stopped' };

/** `reason` names a blob. */
export type SkillFact =
  | RolloutFact
  | HoldoutFact
  | ({ type: 'SkillAudited' } & AuditFacts)
  | { type: 'SkillRefused'; code: ErrorCode; reason: string; digest: string | null }
  | { type: 'SkillRefusalCleared' }
  | ({ type: 'SkillJoinedPlugin' } & Membership)
  /** The current version's bytes were installed from another source, which updates now come from. */
  | ({ type: 'SkillSourceChanged' } & Revision)
  /** `waits` tells whether the version needs a reviewer's decision now. */
  | ({ type: 'SkillRescanned'; waits: boolean } & Revision)
  | { type: 'SkillFindingWaived'; finding: string; rule: string; reason: string }
  | { type: 'SkillWaiverRevoked'; finding: string }
  | ({ type: 'SkillHeld' } & Revision)
  /** A plugin's skills have other keys than they had. */
  | ({ type: 'SkillRebound' } & Revision)
  /** A recall has added to the reasons for which the held version waits. */
  | ({ type: 'SkillHoldChanged' } & Revision)
  /** A result has changed the reasons for which the held version waits. */
  | ({ type: 'SkillEvalsHoldChanged' } & Revision)
  /** The held version's domains are trusted now, and it waits for something else. */
  | ({ type: 'SkillGateHoldChanged' } & Revision)
  | ({ type: 'SkillEvalsOverridden'; reason: string } & AboutVersion)
  /** `waiver` excused the last warning that held it. */
  | ({ type: 'SkillInstalled'; waiver?: { finding: string; rule: string; by: string } } & Revision)
  | ({ type: 'SkillApproved' | 'SkillRejected'; reason: string | null } & AboutVersion)
  /** With `rolledBack`, it is an approved version that a rollback went back over, and may not be fallen back on. */
  | ({ type: 'SkillSuperseded'; rolledBack?: true } & AboutVersion)
  | ({ type: 'SkillRecalled' } & AboutVersion)
  | ({ type: 'SkillPurged'; reason: string } & AboutVersion)
  | ({ type: 'SkillRegressionFlagged' } & RegressionEvidence)
  | ({ type: 'SkillRegressionDismissed'; reason: string | null } & AboutVersion)
  | { type: 'SkillEnabled' | 'SkillDisabled' | 'SkillArchived' | 'SkillRestored' }
  | { type: 'SkillPinned' | 'SkillUnpinned' }
  | { type: 'SkillLabelled'; labels: Labels }
  | { type: 'SkillOwnerChanged'; owner: Ownership | null }
  | { type: 'SkillVersionFixed'; holder: SelectionHolder; version: number }
  | { type: 'SkillVersionUnfixed'; holder: SelectionHolder }
  | { type: 'SkillDeferred'; settings: SkillSettings }
  | { type: 'SkillRenamed'; from: string; origin: Origin; carried?: Carried }
  | { type: 'SkillRemoved' | 'SkillExpired' };

export type SkillEvent = SkillFact & SkillAddress;
