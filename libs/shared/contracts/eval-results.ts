import type { ExactVersion, Page, Receipt, SkillAddress } from './common.js';
import type { Displacement, EvalReport, EvalRunSummary, EvalStatus, SuiteWeakening } from './evals.js';
import type { HoldReason } from './holds.js';

export interface EvalCount {
  passed: number;
  total: number;
}

/** What is kept outside the log, and so can be erased. */
export interface EvalFindings {
  /** Why it did not pass, in sentences. */
  failures: string[];
  displaces: Displacement[];
  run_summary: EvalRunSummary | null;
}

/** One recorded evaluation of the files with this digest. */
export interface EvalResult extends SkillAddress {
  /** Counts from 1 for each key in each scope. */
  id: number;
  digest: string;
  /** The newest version with these files. Null until they are uploaded. */
  version: number | null;
  suiteDigest: string;
  /** Null if no agent ran. */
  agent: string | null;
  model: string | null;
  judge: string | null;
  /** The digest of the version that it was compared with, or null for no skill. */
  baseline: string | null;
  /** As the server worked it out from the trials. */
  status: EvalStatus;
  /** Whether it has every case, assertion and query of the version's suite. Null without the version's files. */
  complete: boolean | null;
  cases: EvalCount;
  queries: EvalCount;
  /** How many skills it would take queries from. */
  displaced: number;
  /** Null once erased. */
  findings: EvalFindings | null;
  recordedBy: string;
  recordedByName: string;
  recordedAt: string;
}
export interface EvalResultPage extends Page<EvalResult> {}

export interface EvalResultDetail extends EvalResult {
  /** Null once erased. */
  report: EvalReport | null;
}

export interface EvalReceipt extends Receipt, SkillAddress {
  id: number;
  digest: string;
  version: number | null;
  status: EvalStatus;
  complete: boolean | null;
  /** It released the held version. */
  released: boolean;
  /** What holds the version now. Empty unless it is held. */
  heldFor: HoldReason[];
  /** What was recorded and what came of it, in sentences. */
  message: string;
}

/** What a reviewer is shown of a version's evals. */
export interface ReviewEvals {
  /** The policy demands a pass of this version. */
  required: boolean;
  /** Why the results are no pass, and what to do. Null if they are one. */
  shortfall: string | null;
  /** Null if the version has none, or it does not parse. */
  suite: { digest: string; cases: number; queries: number } | null;
  /** How its suite asks less than that of the version that it replaces. */
  weakening: SuiteWeakening[];
  /** The id of the result that counts. */
  decidedBy: number | null;
  /** The latest 20 for these files, newest first. */
  results: EvalResult[];
  /** Of all results for these files. */
  counts: Record<EvalStatus, number>;
}

export interface EvalRun {
  /** The result's. */
  id: number;
  agent: string | null;
  model: string | null;
  at: string;
}

/** A served version that passed its evals, and has since failed them. */
export interface EvalRegression extends ExactVersion {
  passed: EvalRun;
  failed: EvalRun;
  message: string;
}
