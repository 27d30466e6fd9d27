import type { ErrorCode, Operation, Scope, Trust, Verdict } from '#libs/contracts';
import type { Stamp } from '#libs/kernel';

/** One version of a skill. Its text lies in blobs, which these digests name. */
export interface Revision {
  version: number;
  /** The bundle hash. */
  digest: string;
  operation: Operation;
  verdict: Verdict;
  trust: Trust;
  /** Its audit ran out of time. The rules might have blocked it, so it cannot be approved. */
  unaudited?: true;
  blobs: {
    manifest: string;
    /** The list of its files. */
    index: string;
    audit: string;
    source: string;
  };
}

export interface Address {
  scope: Scope;
  key: string;
}

export interface AuditFacts {
  digest: string;
  verdict: Verdict;
  rules: string[];
  fingerprint: string;
  /** The blob that holds the findings. */
  audit: string;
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

interface AboutVersion {
  version: number;
  digest: string;
}

/** `reason` names a blob. */
export type SkillFact =
  | ({ type: 'SkillAudited' } & AuditFacts)
  | { type: 'SkillRefused'; code: ErrorCode; reason: string; digest: string | null }
  | { type: 'SkillRefusalCleared' }
  | ({ type: 'SkillHeld' } & Revision)
  | ({ type: 'SkillInstalled' } & Revision)
  | ({ type: 'SkillApproved' | 'SkillRejected'; reason: string | null } & AboutVersion)
  | ({ type: 'SkillSuperseded' | 'SkillRecalled' } & AboutVersion)
  | ({ type: 'SkillPurged'; reason: string } & AboutVersion)
  | { type: 'SkillEnabled' | 'SkillDisabled' | 'SkillArchived' | 'SkillRestored' }
  | { type: 'SkillPinned' | 'SkillUnpinned' }
  | { type: 'SkillLabelled'; labels: Labels }
  | { type: 'SkillDeferred'; settings: SkillSettings }
  | { type: 'SkillRenamed'; from: string; origin: Origin }
  | { type: 'SkillRemoved' | 'SkillExpired' };

export type SkillEvent = SkillFact & Address;
