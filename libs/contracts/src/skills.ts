import type { Audit, Capabilities, Verdict } from './audit.js';
import type { Page, PageQuery, Receipt, Scope, ScopeQuery } from './common.js';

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

export interface UploadedFile {
  path: string;
  content: string;
  encoding?: 'utf8' | 'base64';
  executable?: boolean;
}

export interface SkillUpload {
  files: UploadedFile[];
  /** Where the files came from, as `local:<path>`. Without it, the upload edits whatever holds the key. */
  source?: string;
  /** Take over a key that another source holds. */
  force?: boolean;
}

/** What the caller has. Whatever it leaves unsaid counts as met. */
export interface Abilities {
  platform?: Platform;
  tools?: string[];
  bins?: string[];
  /** Names of environment variables, never their values. */
  env?: string[];
}

export interface SkillListQuery extends PageQuery, ScopeQuery {
  category?: string;
  state?: SkillState | 'all';
  /** A position in the log, or a time. */
  asOf?: string;
}

export interface VersionQuery extends ScopeQuery {
  /** One scope of the view alone, for when several hold a version of that number. */
  scope?: Scope;
  version?: number;
  asOf?: string;
}

export interface DiffQuery extends ScopeQuery {
  /** Default: the served version, or the one before `to`. */
  from?: number;
  /** Default: the held version, else the newest. */
  to?: number;
}

export interface ListingQuery extends ScopeQuery, Abilities {
  budget?: number;
  format?: 'text' | 'xml';
  /** The task at hand. Skills that match it come first. */
  q?: string;
}

/** How much of a view its listing names, when that is asked for with no options. */
export interface ListingFit {
  /** In characters. */
  budget: number;
  shown: number;
  /** The skills that an unlimited budget would show. */
  total: number;
}

export interface SkillItem {
  key: string;
  scope: Scope;
  name: string;
  description: string;
  category: string;
  version: number;
  digest: string;
  state: SkillState;
  verdict: Verdict;
  source: string;
  trust: Trust;
  pinned: boolean;
  /** A newer version that waits for approval. Only callers with `history.read` are told. */
  heldVersion?: number;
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

export interface SkillDetail extends SkillItem {
  /** The status of the version shown. */
  status: VersionStatus;
  frontmatter: Record<string, unknown>;
  body: string;
  files: StoredFile[];
  audit: Audit;
  /** Null for a built-in skill. */
  capabilities: Capabilities | null;
  /** The commit that it was fetched at, if it came from git. */
  commit: string | null;
  requirements: Requirements;
  readiness: Readiness;
  missingBins: string[];
  missingEnvVars: string[];
  missingTools: string[];
}

export interface SkillVersion {
  version: number;
  digest: string;
  status: VersionStatus;
  /** Whether agents get this version now. */
  served: boolean;
  operation: Operation;
  verdict: Verdict;
  trust: Trust;
  /** The id of the key that submitted it, or `system`. */
  submittedBy: string;
  submittedAt: string;
  /** Who approved or rejected it; null if it needed no decision or still waits for one. */
  decidedBy: string | null;
  decidedAt: string | null;
}
export interface VersionPage extends Page<SkillVersion> {}

export interface FileChange {
  path: string;
  change: 'added' | 'removed' | 'modified';
  /** The new execute bit, if it changed. */
  executable?: boolean;
  /** A unified diff, or null with `note` saying why there is none. */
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

export interface InstallReceipt extends Receipt {
  key: string;
  scope: Scope;
  version: number;
  digest: string;
  /** `pending` if this version is held, though an older one may be served. */
  state: SkillState;
  /** `unchanged` if the write added no version. */
  change: 'created' | 'updated' | 'unchanged';
  audit: Audit;
}

export interface SkillReceipt extends Receipt {
  key: string;
  scope: Scope;
  /** The skill's state afterwards; `removed` if the scope holds nothing under the key. */
  state: SkillState | 'removed';
  /** The version that the write concerned, or the current one. */
  version: number | null;
  digest: string | null;
  pinned: boolean;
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
  /** Why the key is not the folder's name, or which skill this one is a copy of. */
  note?: string;
}

export interface ImportReport {
  items: ImportedSkill[];
  skipped: { path: string; reason: string }[];
}
export interface ImportReceipt extends ImportReport, Receipt {}

export interface Review {
  key: string;
  scope: Scope;
  version: number;
  digest: string;
  operation: Operation;
  source: string;
  trust: Trust;
  audit: Audit;
  /** What it can reach that the served version cannot. */
  newCapabilities: Capabilities | null;
  /** The version that agents keep meanwhile. It is this very one after a rescan that found something new. */
  servedVersion: number | null;
  servedScope: Scope | null;
  submittedBy: string;
  submittedAt: string;
}

/** The runs with a known outcome that used a version, or another version with its bytes. */
export interface RatedVersion {
  version: number;
  digest: string;
  rated: number;
  successes: number;
}

/** The counts at the moment when a version was found to do worse than an earlier one. */
export interface RegressionEvidence extends RatedVersion {
  baseline: RatedVersion;
  /** If the version is no worse, the chance that this ever reaches x is at most 1/x. */
  eValue: number;
}

export interface Regression extends RegressionEvidence {
  key: string;
  scope: Scope;
  /** The version to roll back to. Null if the baseline has since been recalled, blocked or purged. */
  rollbackTo: number | null;
  flaggedAt: string;
  message: string;
}

export interface ReviewPage extends Page<Review> {
  /** The served versions that do clearly worse than an earlier one, oldest flag first. Each page has all. */
  regressions: Regression[];
}
