import { bestOf, type Hit, type RankOptions } from './best.js';
import { FIELDS, isInName } from './fields.js';
import { GUESS_WEIGHT, parseQuery, type Clause } from './query.js';
import { countsOf, slotOf, type SearchIndex } from './search-index.js';

/** BM25's k1: the weighted count at which a term has half of its greatest effect. */
const SATURATION = 3;
const MAX_RELATIVES = 8;
/** Sums of multiples of this are exact, so they do not depend on the order of the postings. */
const GRAIN = 2 ** -24;

interface Layout {
  changes: number;
  /** By slot: the document's place among the ids, plus one; 0 if it is not among them. */
  places: Uint32Array;
  /** By place and field: what one occurrence counts for, given the field's length. */
  worth: Float32Array;
}

function layOut(index: SearchIndex, ids: readonly string[]): Layout {
  const documents = ids.map((id) => index.get(id));
  const places = new Uint32Array(index.slots);
  const worth = new Float32Array(ids.length * FIELDS.length);
  documents.forEach((document, at) => {
    if (document) places[document.slot] = at + 1;
  });
  FIELDS.forEach(({ weight, lengthPenalty }, field) => {
    const lengths = documents.map((document) => document?.lengths[field] ?? 0);
    const usual = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
    lengths.forEach((length, at) => {
      worth[at * FIELDS.length + field] = weight / (1 - lengthPenalty + (lengthPenalty * length) / usual);
    });
  });
  return { changes: index.changes, places, worth };
}

/** How strongly a document is about a term, from 0 to 1. */
function strengthOf(counts: number, worth: Float32Array, at: number): number {
  let offset = at * FIELDS.length;
  let count = 0;
  for (const { shift, maxCount } of FIELDS) count += ((counts >> shift) & maxCount) * (worth[offset++] ?? 0);
  return Math.ceil(count / (count + SATURATION) / GRAIN) * GRAIN;
}

/** The documents that hold one term. One of these serves all terms of a query in turn. */
class Matches {
  size = 0;
  totalStrength = 0;
  readonly places: Uint32Array;
  readonly strengths: Float64Array;
  readonly inName: Uint8Array;

  constructor(
    private readonly layout: Layout,
    documents: number,
  ) {
    this.places = new Uint32Array(documents);
    this.strengths = new Float64Array(documents);
    this.inName = new Uint8Array(documents);
  }

  load(postings: readonly number[]): void {
    const { places, worth } = this.layout;
    let size = 0;
    let totalStrength = 0;
    for (const posting of postings) {
      const at = (places[slotOf(posting)] ?? 0) - 1;
      if (at < 0) continue;
      const counts = countsOf(posting);
      const strength = strengthOf(counts, worth, at);
      this.places[size] = at;
      this.strengths[size] = strength;
      this.inName[size++] = Number(isInName(counts));
      totalStrength += strength;
    }
    this.size = size;
    this.totalStrength = totalStrength;
  }
}

/**
 * Ranks some of an index's documents with BM25F, as if there were no others: a score follows from the query
 * and these documents alone, never from the rest of the index or from its past.
 */
export class Ranker {
  private layout: Layout | undefined;

  constructor(
    private readonly index: SearchIndex,
    private readonly ids: readonly string[],
  ) {}

  /** Best first. */
  rank(query: string, options: RankOptions): Hit[] {
    if (this.layout?.changes !== this.index.changes) this.layout = layOut(this.index, this.ids);
    const matches = new Matches(this.layout, this.ids.length);
    const scores = new Float64Array(this.ids.length);
    const gains = new Float64Array(this.ids.length);
    for (const clause of parseQuery(query)) {
      if (!this.weigh(clause, matches, gains)) continue;
      for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) + (gains[at] ?? 0);
      gains.fill(0);
    }
    return bestOf(scores, options);
  }

  /** Sets each document's gain to that of its best form of the word. False if none has any. */
  private weigh(clause: Clause, matches: Matches, gains: Float64Array): boolean {
    const raise = (share: number) => {
      const { size, places, strengths, inName, totalStrength } = matches;
      // A word that documents dwell on says more than an equally rare one that they use in passing.
      const value = share * Math.sqrt(totalStrength / size);
      for (let match = 0; match < size; match++) {
        const at = places[match] ?? 0;
        const gain = value * (inName[match] ? clause.inName : clause.elsewhere) * (strengths[match] ?? 0);
        if (gain > (gains[at] ?? 0)) gains[at] = gain;
      }
    };

    matches.load(this.index.postingsOf(clause.term));
    const holders = matches.size;
    raise(this.rarity(holders));

    let relatives = 0;
    for (const relative of clause.withRelatives ? this.index.relativesOf(clause.term) : []) {
      matches.load(this.index.postingsOf(relative));
      // A rare form must not outweigh the word that was typed.
      raise(GUESS_WEIGHT * this.rarity(Math.max(holders, matches.size)));
      if (matches.size > 0 && ++relatives === MAX_RELATIVES) break;
    }
    return holders + relatives > 0;
  }

  private rarity(holders: number): number {
    return Math.log(1 + (this.ids.length - holders + 0.5) / (holders + 0.5));
  }
}
