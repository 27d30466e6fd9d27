import { MAX_REVIEW_DETAILS } from '#libs/shared/contracts';
import type {
  Audit,
  LearnAction,
  LearnConflict,
  LearnLimits,
  LearnRedaction,
  LearnResult,
  LeftOutFile,
  Omission,
  OmissionReason,
  Scope,
  SourceProvenance,
} from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';

export interface SelectedSource {
  text: string;
  title?: string;
  provenance: SourceProvenance;
}

export interface Selection {
  /** Those that gave text, in the order of their references. */
  sources: SelectedSource[];
  omissions: Omission[];
  leftOut: LeftOutFile[];
  redactions: LearnRedaction[];
  /** The projects whose runs gave text. */
  projects: string[];
}

/** What a confirmation must repeat, besides the content. */
export interface Terms {
  orgId: string;
  scope: string;
  agentId: string;
  sessionKey: string;
  references: string[];
  limits: LearnLimits;
}

export interface Findings extends Selection {
  contentDigest: string;
  memory: { id: string; action: LearnAction; summary: string };
  skill: {
    key: string;
    action: LearnAction;
    publishedIn: Scope | null;
    bytes: number;
    digest: string;
    audit: Audit;
  };
  /** The org's policy holds every version. */
  isHeldByPolicy: boolean;
}

/** An excerpt may hold whatever stood beside a secret. */
const cleanupOf = (details: boolean): LearnResult['cleanup'] => ({
  sourceTextReturned: details,
  promptTextReturned: details,
  pathsReturned: details,
  urlsReturned: details,
  secretValuesReturned: false,
  secretNamesReturned: details,
});

export const leftOutIn = ({ leftOut }: Selection, details: boolean): { leftOut?: LeftOutFile[] } =>
  details ? { leftOut } : {};

export const textOf = ({ sources }: Selection): string => sources.map(({ text }) => text).join('\n\n');

const CUTS: OmissionReason[] = [
  'output_budget',
  'page_limit',
  'item_limit',
  'archive_item_limit',
  'archive_size_limit',
];

/** Whether a limit ended the text before the sources did. */
export const wasCut = ({ omissions }: Selection): boolean =>
  omissions.some(({ reason }) => CUTS.includes(reason));

export const draftKeyOf = (contentDigest: string): string => `learned-source-${contentDigest.slice(0, 12)}`;

function conflictsOf({ memory, skill }: Findings): LearnConflict[] {
  const conflicts: LearnConflict[] = [];
  if (memory.action === 'conflict') conflicts.push('memory_collision');
  if (skill.action === 'conflict') conflicts.push('skill_collision');
  if (skill.audit.verdict === 'block') conflicts.push('skill_audit_blocked');
  return conflicts;
}

function sourcesOf(findings: Findings, details: boolean): LearnResult['sources'] {
  const { sources, omissions, contentDigest } = findings;
  const redactions = findings.redactions.slice(0, MAX_REVIEW_DETAILS);
  const provenance = sources.map((source) => source.provenance);
  const total = (field: 'selectedItems' | 'selectedBytes' | 'redactionCount') =>
    provenance.reduce((sum, source) => sum + source[field], 0);
  return {
    count: provenance.length,
    selectedItems: total('selectedItems'),
    selectedBytes: total('selectedBytes'),
    omissionCount: omissions.length,
    redactionCount: total('redactionCount'),
    contentDigest,
    omissions,
    provenance,
    redactions: details ? redactions : redactions.map(({ index, line, column }) => ({ index, line, column })),
    ...leftOutIn(findings, details),
  };
}

/** Without `details`, only digests, counts and fixed names pass into it. */
export function reviewOf(terms: Terms, findings: Findings, details: boolean): LearnResult {
  const { verdict, findings: found } = findings.skill.audit;
  const conflicts = conflictsOf(findings);
  const sources = sourcesOf(findings, details);
  const memory = {
    id: findings.memory.id,
    scope: 'agent',
    action: findings.memory.action,
    summaryBytes: Buffer.byteLength(findings.memory.summary),
    summaryDigest: sha256(findings.memory.summary),
    contentReturned: false,
  } as const;
  const skill = {
    key: findings.skill.key,
    scope: terms.scope,
    action: findings.skill.action,
    publishedIn: findings.skill.publishedIn,
    bundleBytes: findings.skill.bytes,
    bundleDigest: findings.skill.digest,
    auditVerdict: verdict,
    auditCodes: [...new Set(found.map(({ rule }) => rule))].sort(),
    approvalRequired: verdict === 'warn' || findings.isHeldByPolicy,
    contentReturned: false,
  } as const;
  return {
    version: 1,
    status: 'review',
    canConfirm: conflicts.length === 0,
    confirmationDigest: sha256(JSON.stringify(['learn', terms, sources.provenance, memory, skill])),
    conflicts,
    sources,
    memory,
    skill,
    cleanup: cleanupOf(details),
  };
}
