import type { Audit, Finding, Verdict } from './audit.js';
import type { Page, Receipt, Scope } from './common.js';
import type { StoredFile } from './skills.js';

export const DEFAULT_DRAFT_DOCS = 50;
export const MAX_DRAFT_DOCS = 1000;
/** In place of an agent's id: the shared runs of every agent. */
export const ALL_AGENTS = '*';

/** In the order in which they are tested. */
export type SkipReason =
  | 'outcome'
  | 'private'
  | 'secret'
  | 'too_short'
  | 'negative_claim'
  | 'family'
  | 'duplicate'
  | 'already_exists'
  | 'blocked_by_audit'
  | 'error';

export interface DraftedRun {
  key: string;
  /** The draft's. */
  scope: Scope;
  runId: string;
}

export interface SynthesisReport extends Receipt {
  created: DraftedRun[];
  skipped: { runId: string; reason: SkipReason }[];
  /** The skipped runs that now count as evidence for a draft. */
  reinforced: DraftedRun[];
}

export interface DraftEvidence {
  docId: string;
  /** Null for a document that no run made. */
  runId: string | null;
  /** When the server stored it. */
  at: string;
  /** Later evidence has shown that the run was no success. */
  refuted?: true;
}

/** The version of a skill that a draft changes. */
export interface EditedSkill {
  key: string;
  scope: Scope;
  version: number;
  digest: string;
}

export interface Draft {
  key: string;
  scope: Scope;
  /** Where its text comes from. Null if that is no longer known, and then no bound key sees it. */
  sourceScope: Scope | null;
  /** Its text was cut off, so publishing it takes an edit or `acceptIncomplete`. */
  incomplete: boolean;
  /** Every stored draft has a SKILL.md. */
  status: 'ready';
  description: string;
  /** What follows the frontmatter of SKILL.md. */
  body: string;
  createdAt: string;
  updatedAt: string;
  /** When it goes with the text of its run. Null once it has been edited or sent for approval. */
  expiresAt: string | null;
  sourceDocId: string;
  /** The document that it was made from, then those that repeat its task. */
  evidence: DraftEvidence[];
  /** How many distinct people needed it. Runs that name no person count once for each agent. */
  people: number;
  /** Set if it proposes an edit to a skill. Publishing it then makes that skill's next version. */
  edits: EditedSkill | null;
  /** The model that rewrote it, as `provider:model`. */
  rewrittenBy: string | null;
  bundleHash: string;
  audit: Audit;
  auditStatus: Verdict;
  auditFindings: Finding[];
  approvalRequired: boolean;
  /** The version that it was sent for approval as, unless it has been edited since. */
  submitted: { scope: Scope; digest: string } | null;
}

export interface Resemblance {
  kind: 'skill' | 'draft';
  key: string;
  scope: Scope;
  /** From 0 to 1. */
  similarity: number;
}

export interface DraftDetail extends Draft {
  /** The whole SKILL.md. */
  content: string;
  frontmatter: Record<string, unknown>;
  files: StoredFile[];
  /** Most alike first. */
  resembles: Resemblance[];
  /** What the feature that made it noted about its sources. */
  provenance: Record<string, unknown> | null;
}

export interface DraftReceipt extends DraftDetail, Receipt {}

export interface DraftPage extends Page<Draft> {}
