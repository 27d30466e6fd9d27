import { useRead, type ReadOptions } from '../api/reads.js';

/** The flags on served versions, which each page of the review queue has whole. */
export const useReviewFlags = (reading?: ReadOptions) =>
  useRead(['review flags'], (org, options) => org.skills.listReviews({ limit: 1 }, options), reading).data;
