import type { ErrorCode, Operation, Scope, Trust, Verdict } from '#libs/contracts';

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
  | { type: 'SkillRemoved' };

export type SkillEvent = SkillFact & Address;
