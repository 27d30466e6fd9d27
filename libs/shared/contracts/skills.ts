import type { SourceAccount } from './source-account.js';
import type { BriefProblem, ErrorCode } from './errors.js';
import type { Audit, Capabilities, Reach, Verdict } from './audit.js';
import type { LastCommit } from './commits.js';
import type { ExactVersion, Page, Receipt, Scope, SkillAddress } from './common.js';
import type { HoldReason } from './holds.js';
import type { RolloutNote } from './rollouts.js';
import type { PluginContents } from './plugins.js';
import type { RefusalReport } from './generated/requests.js';

export const SKILL_STATES = ['active', 'pending', 'disabled', 'archived', 'blocked'] as const;
export type SkillState = (typeof SKILL_STATES)[number];

export type VersionStatus =
  'pending' | 'approved' | 'rejected' | 'superseded' | 'blocked' | 'recalled' | 'purged';
export type Trust = 'builtin' | 'official' | 'trusted' | 'community' | 'untrusted';
export type Operation = 'install' | 'update' | 'rollback';
export type Readiness = 'hidden' | 'platform_incompatible' | 'blocked' | 'not_ready' | 'active';

export const PLATFORMS = ['linux', 'darwin', 'win32'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const SKILL_SWITCHES = ['enable', 'disable', 'pin', 'unpin', 'archive', 'restore'] as const;
export type SkillSwitch = (typeof SKILL_SWITCHES)[number];

/** How much of a view its listing names, when that is asked for with no options. */
export interface ListingFit {
  /** In characters. */
  budget: number;
  shown: number;
  /** The skills that an unlimited budget would show. */
  total: number;
}

/** The team that decides what becomes of a skill or a plugin. */
export interface SkillOwner {
  team: string;
  /** Only that team and the org's owners can find or read it. */
  restricted: boolean;
}

export interface SkillItem extends ExactVersion {
  name: string;
  description: string;
  category: string;
  state: SkillState;
  verdict: Verdict;
  source: string;
  trust: Trust;
  pinned: boolean;
  /** Absent if no team owns it. */
  owner?: SkillOwner;
  /** The view stays at this version. An edit must start from `latest`. */
  fixed?: FixedAt;
  /** False if the view's selection leaves it out. It is true only in a list that was asked for `all`. */
  selected?: boolean;
  /** Only a plugin has it. */
  plugin?: PluginContents;
  /** In a list: the keys of the plugins that this served skill is part of. Absent if there are none. */
  plugins?: string[];
  /** A newer version that waits for approval. Only callers with `history.read` are told. */
  heldVersion?: number;
  /** The running rollout, with the numbers of its versions. Only callers with `history.read` are told. */
  rollout?: { percent: number; stable: number; candidate: number };
  /** The running holdout. Only callers with `history.read` are told. */
  holdout?: { percent: number; endsAt: string };
  /** With `state=pending`: why it waits. */
  heldFor?: HoldReason[];
  /** With `state=all`: what narrower scopes of the view hold under this key and cannot serve, as it is held or blocked. */
  unservedOverrides?: SkillItem[];
  /** In a list that was asked for it. Files that came back under an earlier approval have that one's decider. */
  attribution?: Attribution;
}

export interface FixedAt {
  /** `team:<id>` or `project:<name>`. */
  by: string;
  /** The version that the others get. */
  latest: number;
}

export interface Attribution {
  /** The id of the key that submitted it, or `system`. */
  submittedBy: string;
  submittedAt: string;
  /** Who approved or rejected it; null if it needed no decision or still waits for one. */
  decidedBy: string | null;
  decidedAt: string | null;
  /** The waiver that released it, if one did. `decidedBy` gave it. */
  waiver?: { finding: string; rule: string };
}

/** Each scope counts its own versions. */
export interface ScopedVersion {
  scope: Scope;
  version: number;
}

export interface SkippedSkill {
  key: string;
  reason: string;
}

export interface SkillPage extends Page<SkillItem> {
  /** The latest refusal of each key. Empty for callers without `ai_skill.get`. */
  skipped: SkippedSkill[];
  /** Of the whole view as it is now, whatever the filters and `asOf`. */
  listing: ListingFit;
}

export interface PluginPage extends Omit<SkillPage, 'listing'> {}

export interface StoredFile {
  path: string;
  size: number;
  sha256: string;
  executable: boolean;
}

export interface Requirements {
  /** Empty when any platform will do. */
  platforms: string[];
  bins: string[];
  envVars: string[];
  tools: string[];
}

/** `change` covers new content, switches and removal. `propose`: new content would wait for those who may approve it. */
export type SkillRight = 'change' | 'propose' | 'approve' | 'recall' | 'setOwner';

export interface SkillSummary extends SkillItem {
  /** What the caller may do to the skill today. */
  allowed: SkillRight[];
  /** The status of the version shown. */
  status: VersionStatus;
  audit: Audit;
  /** Null for a built-in skill. */
  capabilities: Capabilities | null;
  /** The commit that it was fetched at, if it came from git. */
  commit: string | null;
  /** Of a followed version, for those who may read its history. */
  lastCommit?: LastCommit;
  requirements: Requirements;
  readiness: Readiness;
  missingBins: string[];
  missingEnvVars: string[];
  missingTools: string[];
}

export interface SkillDetail extends SkillSummary {
  frontmatter: Record<string, unknown>;
  body: string;
  files: StoredFile[];
}

export interface SkillVersion extends Attribution {
  version: number;
  digest: string;
  status: VersionStatus;
  /** Whether agents get this version now. */
  served: boolean;
  operation: Operation;
  verdict: Verdict;
  trust: Trust;
  /** A recall bars its files from the org. A lift ends that, and leaves `status` as it is. */
  barred: boolean;
  /** Of a followed version. */
  lastCommit?: LastCommit;
  /** Given with its approval, rejection, recall or purge, whichever came last. */
  reason?: string;
  /** Why it waits, while it is held. */
  heldFor?: HoldReason[];
}

export interface VersionPage extends Page<SkillVersion> {
  key: string;
  /** Whose versions these are. */
  scope: Scope;
  /** What agents in the view get under the key, which may be another scope's version. */
  servedInView: ScopedVersion | null;
  /** What the caller may do to the skill today, even if it was removed. */
  allowed: SkillRight[];
}

export interface FileChange {
  path: string;
  change: 'added' | 'removed' | 'modified';
  /** The new execute bit, if it changed. */
  executable?: boolean;
  /** A unified diff, or null with `note` saying why there is none. Of a binary file it holds the readable text. */
  patch: string | null;
  note?: string;
}

export interface SkillDiff {
  key: string;
  /** Null when `to` is compared with nothing. */
  from: number | null;
  /** A wider scope, if `to` would replace that scope's skill. */
  fromScope: Scope | null;
  to: number;
  files: FileChange[];
}

/** A file that was not stored, such as an ignored one. A folder's path ends in `/`, and stands for all that it holds. */
export interface LeftOut {
  path: string;
  reason: string;
}

/** Why a client may find that it cannot send a skill. */
export const REPORTED_REFUSALS = [
  'symlink_not_allowed',
  'special_file',
  'invalid_path',
  'duplicate_path',
  'skill_file_unreadable',
  'missing_skill_file',
  'invalid_plugin',
  'too_many_files',
  'skill_too_large',
  'body_too_large',
  'invalid_archive',
  'archive_too_large',
] as const satisfies readonly ErrorCode[];

export const isReportedRefusal = (code: string): code is RefusalReport['code'] =>
  REPORTED_REFUSALS.some((reported) => reported === code);

export interface InstallReceipt extends Receipt, ExactVersion {
  /** Absent if nothing was. */
  leftOut?: LeftOut[];
  /** For a skill that the server fetched. */
  account?: SourceAccount;
  /** `pending` if this version is held, though an older one may be served. */
  state: SkillState;
  /** `unchanged` if the write added no version. */
  change: 'created' | 'updated' | 'unchanged';
  audit: Audit;
  /** Why it is held, if it is. */
  heldFor?: HoldReason[];
  /** The domains that it names. Absent if there are none. */
  domains?: string[];
  /** What the gate holds it for, with files and lines. */
  gate?: Reach;
  /** Absent if no rollout was asked for, and there is none. */
  rollout?: RolloutNote;
  /** After the update of a plugin: what became of the skills that it gained. */
  added?: SkillUpdate[];
}

export interface SkillUpdate {
  key: string;
  source: string;
  /** With `held`, `blocked` and `failed`, agents keep the version that they had. */
  outcome: 'updated' | 'unchanged' | 'held' | 'blocked' | 'failed';
  /** Absent if it was blocked or failed, as are `digest` and `state`. */
  version?: number;
  digest?: string;
  state?: SkillState;
  audit?: Audit;
  /** Of its folder in the source, if it was updated or held. */
  account?: SourceAccount;
  /** Why it was blocked or failed, as an error's code and in words. */
  code?: string;
  reason?: string;
}

export interface SkillReceipt extends Receipt, SkillAddress {
  /** The skill's state afterwards; `removed` if the scope holds nothing under the key. */
  state: SkillState | 'removed';
  /** The version that the write concerned, or the current one. */
  version: number | null;
  digest: string | null;
  pinned: boolean;
  /** After an approval. Absent if no rollout was asked for, and there is none. */
  rollout?: RolloutNote;
}

export interface ImportedSkill {
  /** The skill's folder, relative to the top of the tree. */
  path: string;
  key: string;
  state: SkillState;
  audit: Audit;
  /** Absent for a blocked skill, as are `digest` and `change`. */
  version?: number;
  digest?: string;
  change?: InstallReceipt['change'];
  heldFor?: HoldReason[];
  domains?: string[];
  gate?: Reach;
  /** Why the key is not the folder's name, or which skill this one is a copy of. */
  note?: string;
}

export interface ImportedPlugin extends ImportedSkill {
  name: string;
}

export interface ImportReport {
  items: ImportedSkill[];
  /** Absent if the source has none. */
  plugins?: ImportedPlugin[];
  /** `problem` comes with a reason whose fix names a flag or a field. */
  skipped: { path: string; reason: string; problem?: BriefProblem }[];
  /** Relative to the top of the tree. Absent if nothing was. */
  leftOut?: LeftOut[];
  account?: SourceAccount;
}
export interface ImportReceipt extends ImportReport, Receipt {}

/** No key can be such a name, so a skill is shown with it and can be asked for by it. */
export const isOutsideAscii = (name: string): boolean => /\P{ASCII}/u.test(name);
