import type { Page, Receipt } from './common.js';
import type { TokenUsage } from './generated/requests.js';
import type { RunStep } from './run-steps.js';
import type { Basis, Outcome, Provenance, Visibility } from './runs.js';

/** `workspace` is another name for `current`. */
export const MEMORY_SCOPES = ['current', 'workspace', 'project', 'home', 'session', 'agent', 'all'] as const;
export type MemoryScope = (typeof MEMORY_SCOPES)[number];

export const MEMORY_KINDS = ['run', 'topic', 'learned'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

export const DEFAULT_MEMORY_HITS = 5;
export const MAX_MEMORY_HITS = 20;
export const MAX_TOPIC_NAME_CHARACTERS = 200;
export const MAX_TOPIC_CHARACTERS = 64_000;

export interface MemoryDocument {
  docId: string;
  kind: MemoryKind;
  runId: string | null;
  sessionKey: string | null;
  agentId: string;
  workspaceKey: string | null;
  project: string | null;
  scope: 'session' | 'workspace' | 'agent' | 'global';
  provenance: Provenance;
  startedAt: string;
  ingestedAt: string;
  /** Of a topic: its slug. */
  promptSummary: string;
  answerSummary: string;
  /** The run's prompt or answer held a secret, so both summaries are empty. */
  heldSecret: boolean;
  toolsUsed: string[];
  /** Only a shared run has any. */
  steps?: RunStep[];
  /** The prompt that began the task, if a shared run went on with an earlier one. */
  task?: string;
  /** Absent unless the run was reported with them. */
  tokens?: TokenUsage;
  provider: string | null;
  model: string | null;
  outcome: Outcome;
  /** What the outcome rests on. Null while that is unknown. */
  basis: Basis | null;
  meta: Record<string, unknown>;
}
export interface MemoryPage extends Page<MemoryDocument> {}

export interface Topic {
  slug: string;
  docId: string;
  agentId: string;
  project: string | null;
  content: string;
  writtenAt: string;
}

export interface MemoryDeletion extends Receipt {
  docId: string;
}

/** A document as the tools spell it. */
export interface MemoryHit {
  doc_id: string;
  kind: MemoryKind;
  run_id: string | null;
  session_key: string | null;
  agent_id: string;
  workspace_key: string | null;
  project: string | null;
  scope: MemoryDocument['scope'];
  started_at_ms: number;
  ingested_at_ms: number;
  prompt_summary: string;
  answer_summary: string;
  tools_used: string[];
  provider: string | null;
  model: string | null;
  outcome: Outcome;
  meta: Record<string, unknown>;
}

export interface SearchMemoryResult {
  text: string;
  /** Best first. */
  items: MemoryHit[];
  /** How many of the newest runs were left out, because a flood of them is still being indexed. */
  unindexed: number;
}

export interface ErasureReceipt extends Receipt {
  /** The runs that lost their text and their names. */
  runs: number;
  /** Topics and learned documents. */
  notes: number;
  drafts: number;
  /** The keys of the skills that were published from their runs. These belong to the org, and stay. */
  publishedSkills: string[];
  /** The member whom the request named, by id or by address, and whose name and address went too. */
  memberId?: string;
}

/** A run as its reporter sees it. */
export interface OwnRun {
  id: string;
  outcome: Outcome;
  /** Null once its text has expired or has been deleted. */
  document: MemoryDocument | null;
}

export interface RunSharingReceipt extends Receipt {
  id: string;
  docId: string;
  visibility: Visibility;
  outcome: Outcome;
}
