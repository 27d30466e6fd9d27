import { getOrInsert } from '#libs/shared/kernel';
import { headingsOf } from '#libs/formats/skill-format';
import { termsOf, wordsOf } from './words.js';

export interface SearchDocument {
  name: string;
  description: string;
  /** Markdown. */
  body: string;
}

const MAX_FIELD_CHARS = 200_000;
const MAX_TERMS = 20_000;
const MAX_KNOWN_WORDS = 100_000;
/** V8 copies a substring up to this length. A longer one would keep its whole text in memory. */
const LONGEST_KNOWN_WORD = 12;

interface Field {
  textOf: (document: SearchDocument) => string;
  /** What one occurrence counts for, against one in the body. */
  weight: number;
  /** BM25's b: how far a field of more than the usual length is discounted. */
  lengthPenalty: number;
  /** The term's count lies in these bits of a posting, and stops at `maxCount`. */
  shift: number;
  maxCount: number;
}

const headings = ({ body }: SearchDocument) => headingsOf(body.slice(0, MAX_FIELD_CHARS)).join('\n');

export const FIELDS: readonly Field[] = [
  { textOf: ({ name }) => name, weight: 2, lengthPenalty: 0.5, shift: 0, maxCount: 1 },
  { textOf: ({ description }) => description, weight: 1, lengthPenalty: 0.5, shift: 1, maxCount: 31 },
  // Headings count as part of the body too.
  { textOf: headings, weight: 1, lengthPenalty: 0.8, shift: 6, maxCount: 63 },
  { textOf: ({ body }) => body, weight: 1, lengthPenalty: 0.8, shift: 12, maxCount: 4095 },
];

/** All counts together stay below this. */
export const COUNTS_RANGE = 2 ** 24;

export const isInName = (counts: number): boolean => (counts & 1) === 1;

/** The name and the description together are the summary: what the author says that it is for. */
export const summaryCount = (counts: number): number => (counts & 1) + ((counts >> 1) & 31);
export const summaryLength = ([name = 0, description = 0]: readonly number[]): number => name + description;

export interface Analysis {
  /** Each term's counts in all fields, packed into one number. */
  counts: Map<string, number>;
  /** Of each field, in terms. */
  lengths: number[];
}

function tally(words: string[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const word of words) times.set(word, (times.get(word) ?? 0) + 1);
  return times;
}

/** The terms of words that have been seen. Documents that are added together share most of their words. */
export type KnownWords = Map<string, string[]>;

const termsIn = (known: KnownWords, word: string) =>
  word.length > LONGEST_KNOWN_WORD ? termsOf(word) : getOrInsert(known, word, () => termsOf(word));

export function analyse(document: SearchDocument, known: KnownWords = new Map()): Analysis {
  if (known.size > MAX_KNOWN_WORDS) known.clear();
  const counts = new Map<string, number>();
  const lengths = FIELDS.map(({ textOf, shift, maxCount }) => {
    let length = 0;
    for (const [word, times] of tally(wordsOf(textOf(document), MAX_FIELD_CHARS))) {
      for (const term of termsIn(known, word)) {
        const packed = counts.get(term) ?? 0;
        if (packed === 0 && counts.size >= MAX_TERMS) continue;
        const added = Math.min(times, maxCount - ((packed >> shift) & maxCount));
        counts.set(term, packed + (added << shift));
        length += added;
      }
    }
    return length;
  });
  return { counts, lengths };
}
