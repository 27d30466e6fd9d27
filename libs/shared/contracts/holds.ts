import type { Scope } from './common.js';

/** Why a version waits for a reviewer. */
export type HoldReason =
  | 'warnings'
  | 'policy'
  | 'agent_write'
  | 'after_recall'
  | 'rejected'
  | 'confidential'
  | 'runs_unasked'
  | 'new_domain'
  | 'new_hook'
  | 'wider_tools'
  | 'proposal'
  | 'evals'
  | 'weaker_evals';

export const HOLD_REASON_TEXT: Record<HoldReason, string> = {
  warnings: 'The audit has warnings.',
  policy: "The org's policy holds every version.",
  agent_write: 'An agent wrote it.',
  after_recall: 'It follows a recalled version, or is nearly the same as one.',
  rejected: 'A reviewer rejected these files before, or their rollout was taken back.',
  confidential: 'It is confidential, so a person reads it in place of the LLM reviewer.',
  runs_unasked: 'A hook, a server or other code that runs unasked is new or changed.',
  new_domain: "It names a domain that the org's approved skills never had.",
  new_hook: 'It adds or changes a hook or a ! command.',
  wider_tools: 'Its allowed-tools allows more than before.',
  proposal: 'It was proposed by someone who may not change the skill.',
  evals: "The org's policy demands passing evals, and it has not passed them.",
  weaker_evals: 'Its evals ask less than those of the version that it replaces.',
};

export interface KeptLine {
  path: string;
  /** Counted from 1. */
  line: number;
  text: string;
}

/** What a version keeps of a recalled one. */
export interface RecalledLines {
  digest: string;
  /** Null if it lies outside the view of a bound key. */
  recalled: { scope: Scope; key: string; version: number; reason: string } | null;
  /** How many lines the recalled version added to the one before it. Null if its files were purged. */
  introduced: number | null;
  /** How many of those this version has. */
  keptCount: number;
  /** The first 200 of them. */
  kept: KeptLine[];
  /** Lines of the version before it that the recalled one dropped, and this one lacks too. The first 200. */
  stillMissing: KeptLine[];
}
