import { bestOf, type Hit, type RankOptions } from './best.js';
import { isInName } from './fields.js';
import { Matches } from './matches.js';
import { GUESS_WEIGHT, parseQuery, type Clause } from './query.js';
import type { SearchIndex } from './search-index.js';

/** A word may be in most bodies and in few summaries, so summaries are scored once more, by their own rarity. */
const SUMMARY_WEIGHT = 0.25;
const MAX_RELATIVES = 8;
const BYTES = { empty: 2000, document: 36, slot: 4 };

/** BM25's weight for a term that so many of so many documents hold. */
export const rarityOf = (holders: number, documents: number): number =>
  Math.log(1 + (documents - holders + 0.5) / (holders + 0.5));

/**
 * Ranks some of an index's documents with BM25F, as if there were no others: a score follows from the query
 * and these documents alone, never from the rest of the index or from its past.
 */
export class Ranker {
  private matches: Matches | undefined;

  constructor(
    private readonly index: SearchIndex,
    private readonly ids: readonly string[],
  ) {}

  get size(): number {
    return this.ids.length;
  }

  /** An estimate of the memory held once it has ranked, beside the index. */
  get bytes(): number {
    return BYTES.empty + this.ids.length * BYTES.document + this.index.slots * BYTES.slot;
  }

  /** The weight of a word that only one document has. */
  get rarest(): number {
    return this.rarity(1);
  }

  /** Best first. */
  rank(query: string, options: RankOptions): Hit[] {
    return bestOf(this.score(query).scores, options);
  }

  /** By place: each document's score, and the share of the query's words, by their rarity, that it has. */
  score(query: string): { scores: Float64Array; coverages: Float64Array } {
    const matches = this.currentMatches();
    const scores = new Float64Array(this.ids.length);
    const covered = new Float64Array(this.ids.length);
    const gains = new Float64Array(this.ids.length);
    let asked = 0;
    for (const clause of parseQuery(query)) {
      matches.load(clause.term);
      const weight = clause.isTyped ? clause.elsewhere * this.rarity(matches.size) : 0;
      asked += weight;
      for (const at of matches.places.subarray(0, matches.size)) covered[at] = (covered[at] ?? 0) + weight;
      if (!this.weigh(clause, matches, gains)) continue;
      for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) + (gains[at] ?? 0);
      gains.fill(0);
    }
    return { scores, coverages: covered.map((weight) => weight / (asked || 1)) };
  }

  /** The places of the documents whose name has the term. */
  namedBy(term: string): number[] {
    const matches = this.currentMatches();
    matches.load(term);
    return [...matches.places.subarray(0, matches.size)].filter((_, match) =>
      isInName(matches.counts[match] ?? 0),
    );
  }

  private currentMatches(): Matches {
    if (this.matches?.changes !== this.index.changes) this.matches = new Matches(this.index, this.ids);
    return this.matches;
  }

  /** Sets each document's gain to that of its best form of the loaded word. False if none has any. */
  private weigh(clause: Clause, matches: Matches, gains: Float64Array): boolean {
    const typed = { size: matches.size, inSummaries: matches.inSummaries };

    const raise = (share: number) => {
      const { size, inSummaries, totalStrength, places, counts, strengths } = matches;
      // A word that documents dwell on says more than an equally rare one that they use in passing.
      const focus = Math.sqrt(totalStrength / size);
      // Another form of the word counts as no rarer than the one that was typed.
      const inWhole = focus * this.rarity(Math.max(size, typed.size));
      const inSummary = SUMMARY_WEIGHT * this.rarity(Math.max(inSummaries, typed.inSummaries));
      for (let match = 0; match < size; match++) {
        const at = places[match] ?? 0;
        const weight = share * (isInName(counts[match] ?? 0) ? clause.inName : clause.elsewhere);
        const gain =
          weight * (inWhole * (strengths[match] ?? 0) + inSummary * matches.summaryStrength(match));
        if (gain > (gains[at] ?? 0)) gains[at] = gain;
      }
    };

    raise(1);
    let relatives = 0;
    for (const relative of clause.withRelatives ? this.index.relativesOf(clause.term) : []) {
      matches.load(relative);
      raise(GUESS_WEIGHT);
      if (matches.size > 0 && ++relatives === MAX_RELATIVES) break;
    }
    return typed.size + relatives > 0;
  }

  private rarity(holders: number): number {
    return rarityOf(holders, this.ids.length);
  }
}
