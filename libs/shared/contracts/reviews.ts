import type { Audit, Capabilities, Reach } from './audit.js';
import type { LastCommit } from './commits.js';
import type { ExactVersion, Page, Scope, SkillAddress, VersionAddress } from './common.js';
import type { EvalRegression, ReviewEvals } from './eval-results.js';
import type { HoldReason, RecalledLines } from './holds.js';
import type { RecallAlert } from './incidents.js';
import type { Rollout } from './rollouts.js';
import type {
  FileChange,
  Operation,
  ScopedVersion,
  SkillOwner,
  SkillRight,
  SkillState,
  Trust,
} from './skills.js';
import type { NearCopy } from './triggers.js';

export interface Review extends ExactVersion {
  /** The team that decides it. Absent if no team owns the skill. */
  owner?: SkillOwner;
  /** What the caller may do to the skill. */
  allowed: SkillRight[];
  operation: Operation;
  source: string;
  trust: Trust;
  audit: Audit;
  /** What it can reach that the served version cannot. */
  newCapabilities: Capabilities | null;
  /** What the gate holds it for, with files and lines. */
  gate?: Reach;
  /** The version that agents keep meanwhile. It is this very one after a rescan that found something new. */
  servedVersion: number | null;
  servedScope: Scope | null;
  heldFor: HoldReason[];
  /** The state of the skill in its scope. An approval serves nothing while it is disabled or archived. */
  skillState: SkillState;
  /** Of these same files, oldest first. */
  rejections: Rejection[];
  submittedBy: string;
  submittedAt: string;
}

/** It may have been under another key or scope. */
export interface Rejection extends VersionAddress {
  rejectedBy: string;
  rejectedAt: string;
  reason: string | null;
}

/** Why a version came before a reviewer, and what approving it would do. */
export interface ReviewSummary extends ExactVersion {
  /** Today's. Absent if no team owns the skill. */
  owner?: SkillOwner;
  /** What the caller may do to the skill today. */
  allowed: SkillRight[];
  /** `flagged`: it was served, and a rescan found something new. Null if it never came before a reviewer. */
  kind: 'held' | 'flagged' | null;
  /** Why it came before a reviewer. */
  heldFor: HoldReason[];
  /** Whether it needs a decision now. */
  waits: boolean;
  audit: Audit;
  /** What it can reach that the version it replaces cannot. */
  newCapabilities: Capabilities | null;
  /** What the gate holds it for, with files and lines. */
  gate?: Reach;
  /** Agents get it only if this is `active`. */
  stateIfApproved: SkillState;
  /** The narrower scopes that do not get it, as they have their own version or have switched the key off. */
  shadowedIn: Scope[];
  /** Earlier ones of these same files, oldest first. */
  rejections: Rejection[];
}

/** What a reviewer is shown of one version. Once it waits no longer, all is as it was when the wait ended. */
export interface ReviewDetail extends ReviewSummary {
  /** With `after_recall`: what it keeps of each recalled version. */
  recalled: RecalledLines[];
  /** An agent wrote it, and is the only one that gets it while it waits. */
  servedToWriter: boolean;
  /** Of a followed version. */
  lastCommit?: LastCommit;
  /** The version that it replaces. Null for a new skill, and for a flagged version. */
  base: (ScopedVersion & { purged: boolean }) | null;
  /** Against `base`, or against nothing if that is purged. Of a flagged version: the files with findings, whole. */
  files: FileChange[];
  evals: ReviewEvals;
  /** The skills served beside it whose descriptions it nearly copies. */
  nearCopies: NearCopy[];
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

export interface Regression extends RegressionEvidence, SkillAddress {
  /** The version to roll back to. Null if the baseline has since been recalled, blocked or purged. */
  rollbackTo: number | null;
  flaggedAt: string;
  message: string;
}

export interface ReviewPage extends Page<Review> {
  /** The served versions that do clearly worse than an earlier one, oldest flag first. Each page has all. */
  regressions: Regression[];
  /** The served versions that passed their evals and now fail them, oldest failure first. Each page has all. */
  evalRegressions: EvalRegression[];
  /** The recalled versions that were used all the same, oldest alert first. Each page has all. */
  alerts: RecallAlert[];
  /** The rollouts that ask a person to promote or stop them, oldest request first. Each page has all. */
  rollouts: Rollout[];
}
