import type { AssertionResult } from './evals.js';

export const GRADING_LIMITS = {
  assertions: 100,
  assertionChars: 10_000,
  /** Of the prompt and the assertions together. */
  taskChars: 100_000,
  files: 200,
  /** What the judge reads of the output and the files together. It gets only the path of a file that does not fit. */
  workChars: 100_000,
  requestBytes: 4 << 20,
} as const;

export interface Grading {
  /** The org's `judge.model`, or null if it has none. */
  judge: string | null;
  /** One for each assertion, in the same order. The `evidence` of one that is ungraded says why. */
  results: AssertionResult[];
}
