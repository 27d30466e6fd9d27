import { compareText, getOrInsert } from '#libs/shared/kernel';
import { analyse, COUNTS_RANGE, type KnownWords, type SearchDocument } from './fields.js';

export interface Indexed {
  /** The number by which postings name the document. */
  slot: number;
  lengths: readonly number[];
  postings: number;
}

/** A posting is one number: the document's slot, above the term's counts in it. */
export const slotOf = (posting: number): number => Math.floor(posting / COUNTS_RANGE);
export const countsOf = (posting: number): number => posting - slotOf(posting) * COUNTS_RANGE;

/** Terms that share this many first letters may be forms of one word. */
const ROOT_LETTERS = 4;
const LONGEST_DROPPED_ENDING = 4;
const HAS_ROOT = new RegExp(String.raw`^\p{L}{${ROOT_LETTERS},}$`, 'u');
const rootOf = (term: string) => (HAS_ROOT.test(term) ? term.slice(0, ROOT_LETTERS) : undefined);

const BYTES = { empty: 1000, document: 400, term: 200, posting: 11 };

/** An inverted index. It holds no statistics: a `Ranker` takes those from the documents that it is given. */
export class SearchIndex {
  private readonly documents = new Map<string, Indexed>();
  private readonly postings = new Map<string, number[]>();
  private readonly families = new Map<string, string[]>();
  private readonly freeSlots: number[] = [];
  /** Their postings stay until a sweep, which spares every document a list of its terms. */
  private readonly removedSlots = new Set<number>();
  private postingCount = 0;
  private removedPostings = 0;
  private changeCount = 0;

  /** Grows with every change. */
  get changes(): number {
    return this.changeCount;
  }

  /** All slots lie below this. */
  get slots(): number {
    return this.documents.size + this.removedSlots.size + this.freeSlots.length;
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    const { empty, document, term, posting } = BYTES;
    return empty + this.slots * document + this.postings.size * term + this.postingCount * posting;
  }

  ids(): Iterable<string> {
    return this.documents.keys();
  }

  get(id: string): Indexed | undefined {
    return this.documents.get(id);
  }

  /** Replaces any document of this id. */
  add(id: string, document: SearchDocument, known?: KnownWords): void {
    const { counts, lengths } = analyse(document, known);
    this.remove(id);
    const slot = this.freeSlots.pop() ?? this.slots;
    for (const [term, packed] of counts) this.post(term, slot * COUNTS_RANGE + packed);
    this.documents.set(id, { slot, lengths, postings: counts.size });
    this.postingCount += counts.size;
    this.changeCount++;
  }

  remove(id: string): void {
    const document = this.documents.get(id);
    if (!document) return;
    this.documents.delete(id);
    this.removedSlots.add(document.slot);
    this.removedPostings += document.postings;
    this.changeCount++;
    if (this.removedPostings * 4 >= this.postingCount) this.sweep();
  }

  /** In no order, and possibly of removed documents. */
  postingsOf(term: string): readonly number[] {
    return this.postings.get(term) ?? [];
  }

  /** Terms that continue this one or stop a little short of it, such as "config" and "configur". Nearest first. */
  relativesOf(term: string): string[] {
    const root = rootOf(term);
    const gap = (other: string) => Math.abs(other.length - term.length);
    const isRelative = (other: string) =>
      other.length > term.length
        ? other.startsWith(term)
        : other !== term && gap(other) <= LONGEST_DROPPED_ENDING && term.startsWith(other);
    return ((root && this.families.get(root)) || [])
      .filter(isRelative)
      .sort((left, right) => gap(left) - gap(right) || compareText(left, right));
  }

  private post(term: string, posting: number): void {
    const postings = this.postings.get(term);
    if (postings) {
      postings.push(posting);
      return;
    }
    // A substring would keep the whole text that it was cut from in memory.
    const copy = Buffer.from(term).toString();
    this.postings.set(copy, [posting]);
    this.joinFamily(copy);
  }

  private joinFamily(term: string): void {
    const root = rootOf(term);
    if (!root) return;
    getOrInsert(this.families, root, () => []).push(term);
  }

  private sweep(): void {
    const isRemoved = new Uint8Array(this.slots);
    for (const slot of this.removedSlots) {
      isRemoved[slot] = 1;
      this.freeSlots.push(slot);
    }
    this.families.clear();
    for (const [term, postings] of this.postings) {
      let kept = 0;
      for (const posting of postings) if (!isRemoved[slotOf(posting)]) postings[kept++] = posting;
      postings.length = kept;
      if (kept > 0) this.joinFamily(term);
      else this.postings.delete(term);
    }
    this.removedSlots.clear();
    this.postingCount -= this.removedPostings;
    this.removedPostings = 0;
  }
}
