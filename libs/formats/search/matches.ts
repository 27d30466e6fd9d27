import { FIELDS, summaryCount, summaryLength } from './fields.js';
import { countsOf, slotOf, type SearchIndex } from './search-index.js';

/** BM25's k1: the weighted count at which a term has half of its greatest effect. */
const SATURATION = 2;
const SUMMARY_SATURATION = 1.2;
const SUMMARY_LENGTH_PENALTY = 0.75;
/** Sums of multiples of this are exact, so they do not depend on the order of the postings. */
const GRAIN = 2 ** -24;

/** What one occurrence counts for in each text, given the lengths of them all. */
function worthOf(
  documents: readonly (readonly number[])[],
  lengthOf: (lengths: readonly number[]) => number,
  weight: number,
  penalty: number,
): Float32Array {
  // It holds the lengths first. Each view of a library pays for this, so no list is made in between.
  const worth = new Float32Array(documents.length);
  let sum = 0;
  for (let at = 0; at < worth.length; at++) sum += worth[at] = lengthOf(documents[at] ?? []);
  const usual = sum / worth.length || 1;
  for (let at = 0; at < worth.length; at++)
    worth[at] = weight / (1 - penalty + (penalty * (worth[at] ?? 0)) / usual);
  return worth;
}

/** Which of the chosen documents hold a term, and how strongly. It is loaded with one term after another. */
export class Matches {
  /** The index's count of changes when this was made. It is of no use after another. */
  readonly changes: number;
  size = 0;
  /** How many of the matches lie in a summary. */
  inSummaries = 0;
  totalStrength = 0;
  /** By match: the document's place among the ids. */
  readonly places: Uint32Array;
  /** By match: the term's packed counts. */
  readonly counts: Uint32Array;
  /** By match: how much the whole document is about the term, from 0 to 1. */
  readonly strengths: Float32Array;

  /** -1 for a document that is not chosen. */
  private readonly placeOfSlot: Int32Array;
  private readonly fields: { shift: number; maxCount: number; worth: Float32Array }[];
  private readonly summaryWorth: Float32Array;

  constructor(
    private readonly index: SearchIndex,
    ids: readonly string[],
  ) {
    this.changes = index.changes;
    this.places = new Uint32Array(ids.length);
    this.counts = new Uint32Array(ids.length);
    this.strengths = new Float32Array(ids.length);
    this.placeOfSlot = new Int32Array(index.slots).fill(-1);
    const lengths = ids.map((id, at) => {
      const document = index.get(id);
      if (document) this.placeOfSlot[document.slot] = at;
      return document?.lengths ?? [];
    });
    this.fields = FIELDS.map(({ shift, maxCount, weight, lengthPenalty }, field) => {
      const worth = worthOf(lengths, (ofDocument) => ofDocument[field] ?? 0, weight, lengthPenalty);
      return { shift, maxCount, worth };
    });
    this.summaryWorth = worthOf(lengths, summaryLength, 1, SUMMARY_LENGTH_PENALTY);
  }

  load(term: string): void {
    this.size = this.inSummaries = this.totalStrength = 0;
    for (const posting of this.index.postingsOf(term)) {
      const at = this.placeOfSlot[slotOf(posting)] ?? -1;
      if (at < 0) continue;
      const counts = countsOf(posting);
      let count = 0;
      for (const { shift, maxCount, worth } of this.fields)
        count += ((counts >> shift) & maxCount) * (worth[at] ?? 0);
      const strength = Math.ceil(count / (count + SATURATION) / GRAIN) * GRAIN;
      this.places[this.size] = at;
      this.counts[this.size] = counts;
      this.strengths[this.size++] = strength;
      this.totalStrength += strength;
      if (summaryCount(counts) > 0) this.inSummaries++;
    }
  }

  /** How much the summary alone is about the term, from 0 to 1. */
  summaryStrength(match: number): number {
    const count = summaryCount(this.counts[match] ?? 0) * (this.summaryWorth[this.places[match] ?? 0] ?? 0);
    return count / (count + SUMMARY_SATURATION);
  }
}
