import type { Displacement, TriggerResults } from './evals.js';

export const TRIGGER_LIMITS = {
  queries: 1000,
  queryChars: 10_000,
  descriptionChars: 20_000,
  /** How much of a description is compared for near copies. */
  comparedChars: 1500,
  /** Skills in one request for near copies. */
  skills: 200,
  requestBytes: 4 << 20,
} as const;

/** Another skill, whose description says nearly the same. */
export interface NearCopy {
  key: string;
  /** From 0 to 1. */
  similarity: number;
  /** The most telling of the words that both have. */
  words: string[];
}

export interface NearCopyPage {
  /** One for each skill that was sent, in the same order. */
  items: { key: string; nearCopies: NearCopy[] }[];
}

/** A served skill that competes with the candidate, and so belongs beside it when an agent is tried. */
export interface TriggerRival {
  key: string;
  description: string;
  /** Its own should-trigger queries that the candidate comes closest to taking. There may be none. */
  queries: string[];
}

export interface TriggerEstimate {
  triggers: TriggerResults;
  displaces: Displacement[];
  /** The closest first. */
  rivals: TriggerRival[];
  nearCopies: NearCopy[];
  /** The other skills that the candidate was set against, and their should-trigger queries. */
  compared: { skills: number; queries: number };
}

export const describeNearCopy = ({ key, similarity }: NearCopy): string =>
  `Its description nearly copies that of ${key} (${Math.round(similarity * 100)}% alike), so an agent may load the wrong one.`;
