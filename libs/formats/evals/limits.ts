import { TRIGGER_LIMITS } from '#libs/shared/contracts';

export const SUITE_LIMITS = {
  fileBytes: 2 * 1024 * 1024,
  depth: 32,
  cases: 500,
  /** In one case. */
  fields: 100,
  /** In one case. */
  assertions: 100,
  /** In all cases together. */
  allAssertions: 5000,
  /** In all cases together, a folder counting as its files. */
  inputFiles: 10_000,
  queries: TRIGGER_LIMITS.queries,
  promptCharacters: 100_000,
  queryCharacters: TRIGGER_LIMITS.queryChars,
  assertionCharacters: 10_000,
} as const;
