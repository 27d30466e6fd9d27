import { LONGEST, openingsOf, SYMBOL_OF, SYMBOLS } from './openings.js';

/** Where matches may start at more than one character in this many, the engine's own search is quicker. */
const DENSE = 16;
/** In characters: enough for the files of a usual bundle, which are searched for their words first and commands later. */
const REMEMBERED = 1 << 18;
/** Reading a copy is several times quicker than `charCodeAt`, which must allow for every kind of string. */
const CHUNK = 4096;
const UNITS = new Uint16Array(CHUNK + 1);
/** For each opening that ended in the copy: where it did, and in the lower half the state that it reached. */
const ENDS = new Int32Array(CHUNK + 1);
const BYTES = Buffer.from(UNITS.buffer);
const MAX_STATES = 2 ** 15;
const NONE: readonly number[] = [];

/** By member, where a match may start. */
type Starts = (number[] | undefined)[];

interface Member {
  sticky: RegExp;
  global: RegExp;
  /** Its place in the set. */
  index: number;
  /** A match may start anywhere. */
  isOpen: boolean;
}

interface Hit {
  member: Member;
  length: number;
  isAtBoundary: boolean;
}

/** An Aho-Corasick automaton. */
interface Automaton {
  /** Twice the next state, by state and symbol, and one more if an opening ends there. */
  moves: Uint16Array;
  hits: Hit[][];
}

/**
 * Patterns that search the same texts. One pass finds where each could start, and the engine tries it only there,
 * so the results are those of the patterns themselves. A pattern gains if its matches open with a few fixed letters.
 */
export class PatternSet {
  private readonly members: Member[] = [];
  private automaton: Automaton | undefined;
  /** By their lengths, which cost nothing to hash. */
  private readonly recent = new Map<number, { text: string; starts: Starts }>();
  private recentSize = 0;

  constructor(patterns: readonly RegExp[] = []) {
    for (const pattern of patterns) this.add(pattern);
  }

  /** Returns what stands in for `text.matchAll(pattern)`. */
  add({ source, flags }: RegExp): (text: string) => Iterable<RegExpExecArray> {
    const own = flags.replace(/[gy]/g, '');
    const member = {
      sticky: new RegExp(source, `${own}y`),
      global: new RegExp(source, `${own}g`),
      index: this.members.length,
      isOpen: false,
    };
    this.members.push(member);
    this.automaton = undefined;
    this.recent.clear();
    return (text) => this.matches(member, text);
  }

  /** Whether any of the patterns matches. */
  test(text: string): boolean {
    const starts = this.locate(text);
    for (const { sticky, global, index, isOpen } of this.members) {
      if (isOpen ? text.search(global) >= 0 : starts[index]?.some((at) => matchAt(sticky, text, at)))
        return true;
    }
    return false;
  }

  /** Every place at which one of the patterns matches, in no order. */
  placesIn(text: string): number[] {
    const starts = this.locate(text);
    const places: number[] = [];
    for (const { sticky, index, isOpen } of this.members) {
      for (const at of isOpen ? Array(text.length + 1).keys() : (starts[index] ?? NONE))
        if (matchAt(sticky, text, at)) places.push(at);
    }
    return places;
  }

  private matches(member: Member, text: string): Iterable<RegExpExecArray> {
    const starts = this.recall(text)[member.index];
    const { sticky, global, isOpen } = member;
    if (isOpen) return text.matchAll(global);
    if (!starts) return [];
    if (starts.length > DENSE + text.length / DENSE) return text.matchAll(global);
    const found: RegExpExecArray[] = [];
    let from = 0;
    for (const at of starts.sort((a, b) => a - b)) {
      if (at < from) continue;
      const match = matchAt(sticky, text, at);
      if (match) found.push(match);
      from = at + (match?.[0].length ?? 1);
    }
    return found;
  }

  private recall(text: string): Starts {
    const known = this.recent.get(text.length);
    if (known?.text === text) return known.starts;
    if (this.recentSize > REMEMBERED) {
      this.recent.clear();
      this.recentSize = 0;
    }
    const starts = this.locate(text);
    this.recent.set(text.length, { text, starts });
    this.recentSize += text.length;
    return starts;
  }

  private locate(text: string): Starts {
    const { moves, hits } = (this.automaton ??= automatonOf(this.members));
    const starts: Starts = [];
    // No opening is longer than the overlap, so each copy can be read from the first state.
    for (let from = 0; from < text.length; from += CHUNK - LONGEST) {
      const offset = Math.max(0, from - LONGEST);
      const size = BYTES.write(text.slice(offset, from + CHUNK - LONGEST), 'utf16le') / 2;
      for (let count = run(moves, size); count > 0;) {
        const found = ENDS[--count] ?? 0;
        const end = offset + (found >> 16) + 1;
        if (end > from && end <= offset + size) note(hits[(found & 0xffff) >> 1] ?? [], text, end, starts);
      }
    }
    return starts;
  }
}

/** Fills `ENDS`, and returns how far. Each step waits for the last one's state, so two halves are read abreast. */
function run(moves: Uint16Array, size: number): number {
  const units = UNITS;
  const symbols = SYMBOL_OF;
  const ends = ENDS;
  const half = (size + 1) >> 1;
  let first = 0;
  let second = 0;
  let count = 0;
  for (let at = Math.max(0, half - LONGEST); at < half; at++)
    second = moves[((second >> 1) << 7) | (symbols[units[at] ?? 0] ?? 0)] ?? 0;
  for (let at = 0; at < half; at++) {
    first = moves[((first >> 1) << 7) | (symbols[units[at] ?? 0] ?? 0)] ?? 0;
    second = moves[((second >> 1) << 7) | (symbols[units[half + at] ?? 0] ?? 0)] ?? 0;
    if (first & 1) ends[count++] = (at << 16) | first;
    if (second & 1) ends[count++] = ((half + at) << 16) | second;
  }
  return count;
}

function note(hits: readonly Hit[], text: string, end: number, starts: Starts): void {
  for (const { member, length, isAtBoundary } of hits) {
    const start = end - length;
    if (isAtBoundary && start > 0 && isLetter(text.charCodeAt(start - 1)) && isLetter(text.charCodeAt(start)))
      continue;
    (starts[member.index] ??= []).push(start);
  }
}

const isLetter = (code: number) => (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a);

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** Level by level, so that a state starts as a copy of the longest end of its text that is a state too. */
function automatonOf(members: readonly Member[]): Automaton {
  let paths = members.flatMap((member) => {
    const openings = openingsOf(member.sticky);
    member.isOpen = openings.some(({ text }) => text === '');
    return member.isOpen
      ? []
      : openings.map(({ text, isAtBoundary }) => ({ member, text, isAtBoundary, state: 0 }));
  });
  const moves = new Uint16Array(Math.min(MAX_STATES, 1 + paths.length * LONGEST) * SYMBOLS);
  const hits: Hit[][] = [[]];
  for (let length = 1; paths.length > 0; length++) {
    const level = hits.length;
    const fallbacks: number[] = [];
    for (const path of paths) {
      const { member, text, isAtBoundary } = path;
      const move = path.state * SYMBOLS + text.charCodeAt(length - 1);
      let state = (moves[move] ?? 0) >> 1;
      if (state < level) {
        fallbacks.push(state);
        state = hits.push(hits[state] ?? []) - 1;
      }
      const own = hits[state] ?? [];
      const isNew =
        text.length === length &&
        !own.some(
          (hit) => hit.member === member && hit.length === length && hit.isAtBoundary === isAtBoundary,
        );
      if (isNew) hits[state] = [...own, { member, length, isAtBoundary }];
      moves[move] = 2 * state + (isNew || own.length > 0 ? 1 : 0);
      path.state = state;
    }
    if (hits.length > MAX_STATES) throw new Error('Too many patterns for one set.');
    fallbacks.forEach((from, at) =>
      moves.copyWithin((level + at) * SYMBOLS, from * SYMBOLS, (from + 1) * SYMBOLS),
    );
    paths = paths.filter(({ text }) => text.length > length);
  }
  return { moves: moves.slice(0, hits.length * SYMBOLS), hits };
}

/** The patterns that search a file's whole text. */
const WHOLE_TEXT = new PatternSet();

export const searchFor = (pattern: RegExp): ((text: string) => Iterable<RegExpExecArray>) =>
  WHOLE_TEXT.add(pattern);
