import type { Receipt } from './common.js';

export const OUTCOMES = ['success', 'partial', 'failure', 'aborted', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];
export type OutcomeCounts = Record<Outcome, number>;

/** What an outcome rests on, weightiest first. */
export const BASES = ['person', 'reply', 'check', 'judge', 'agent'] as const;
export type Basis = (typeof BASES)[number];
export type BasisCounts = Record<Basis, number>;

export const VISIBILITIES = ['shared', 'private'] as const;
export type Visibility = (typeof VISIBILITIES)[number];

/** `legacy` counts as shared, and `unproven` as private. */
export type Provenance = Visibility | 'legacy' | 'unproven';

export const MAX_RUNS_PER_REQUEST = 1000;
export const MAX_RUNS_BYTES = 8 << 20;
export const MAX_RUN_DURATION_MS = 365 * 86_400_000;
/** A prompt or an answer that is cut to this gives the same summary as the whole. */
export const RUN_TEXT_CHARACTERS = 2048;
/** A run that ended longer ago is not stored, since its id could no longer be told from a new one. */
export const RUNS_KEPT_FOR_DAYS = 90;
/** How long it is known which versions a run used, and how it ended. */
export const RUN_SKILLS_KEPT_FOR_DAYS = 400;

/** Stands for the version of a use where nothing shows which one the agent had. Versions count from 1. */
export const UNKNOWN_VERSION = 0;

export interface RunResult {
  id: string;
  /** `revised`: it was known, and has taken this outcome. `expired`: it ended too long ago to be stored. */
  status: 'recorded' | 'revised' | 'duplicate' | 'expired';
  /** `withheld`: it held a secret. `off`: the flag `session_search` is off. */
  text: 'kept' | 'withheld' | 'off';
}

export interface RunsReceipt extends Receipt {
  recorded: number;
  revised: number;
  duplicates: number;
  expired: number;
  /** In the order of the request. */
  items: RunResult[];
}

export interface RevisionResult {
  id: string;
  /**
   * `unchanged`: the run's own evidence weighs as much or more.
   * `not_found`: the caller has reported no such run. Nothing is kept, so send it again after the run.
   */
  status: 'revised' | 'unchanged' | 'not_found';
}

export interface RevisionsReceipt extends Receipt {
  revised: number;
  /** In the order of the request. */
  items: RevisionResult[];
}
