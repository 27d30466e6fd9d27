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

export interface UploadResults extends Batch<InstallReceipt> {}
export interface DecisionResults extends Batch<SkillReceipt> {}
export interface ReviewSummaries extends Batch<ReviewSummary> {}
export interface SkillSummaries extends Batch<SkillSummary> {}
