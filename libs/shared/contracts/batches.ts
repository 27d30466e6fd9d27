import type { Problem } from './errors.js';
import type { ReviewSummary } from './reviews.js';
import type { InstallReceipt, SkillReceipt, SkillSummary } from './skills.js';

/** The most items in one request of a batch route. */
export const MAX_BATCH_ITEMS = 100;

/** It has one of `result` and `problem`: what the route for one skill would have answered. */
export interface BatchItem<Result> {
  key: string;
  result?: Result;
  problem?: Problem;
}

export interface Batch<Result> {
  /** One for each item of the request, in its order. */
  items: BatchItem<Result>[];
}

export interface UploadResult extends BatchItem<InstallReceipt> {}
export interface UploadResults {
  items: UploadResult[];
}

export interface DecisionResult extends BatchItem<SkillReceipt> {}
export interface DecisionResults {
  items: DecisionResult[];
}

export interface ReviewSummaryResult extends BatchItem<ReviewSummary> {}
export interface ReviewSummaries {
  items: ReviewSummaryResult[];
}

export interface SkillSummaryResult extends BatchItem<SkillSummary> {}
export interface SkillSummaries {
  items: SkillSummaryResult[];
}
