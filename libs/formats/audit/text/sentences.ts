import { fold } from './words/lexicon.js';

const REACH = 360;
/** A line end within a paragraph ends no sentence. */
const END =
  /[.!?;](?:(?<!\b(?:e\.g|i\.e|etc|\d)\.)["')*]{0,3}\s+|(?<=[^\0-\u2e7f][!?;]))|[。।؟]\s*|\n(?:\s*\n|(?=[ \t]*(?:[-*+•] |[|#>]|```|\d{1,3}[.)、]|[\w-]{1,32}: ))|(?<=^#.{0,200}\n))/gm;
const HAS_WORDS = /\p{L}/u;

export interface Sentence {
  start: number;
  text: string;
  /** Its text as the lexicon reads it: folded, and with spaces for markup. */
  readonly words: string;
}

/** The words of most neighbours are never asked for. */
class CutSentence implements Sentence {
  private folded: string | undefined;

  constructor(
    readonly start: number,
    readonly text: string,
  ) {}

  get words(): string {
    return (this.folded ??= wordsOf(this.text));
  }
}

export interface Neighbourhood {
  /** The nearest comes first. */
  before: Sentence[];
  own: Sentence;
  after: Sentence[];
}

/** The sentence around a stretch of a page, and its neighbours under the same heading. */
export function sentencesAround({ text }: { text: string }, start: number, end: number): Neighbourhood {
  const from = Math.max(0, start - REACH);
  const window = text.slice(from, end + REACH);
  const all: Sentence[] = [];
  let last = 0;
  const close = (at: number, next: number) => {
    const part = window.slice(last, at);
    if (HAS_WORDS.test(part.replace(/```\w*/, '')) || (from + last <= start && start < from + at))
      all.push(new CutSentence(from + last, part));
    last = next;
  };
  for (const { 0: mark, index } of window.matchAll(END)) {
    if (from + index < start || from + index >= end) close(index, index + mark.length);
  }
  close(window.length, window.length);

  const at = all.findLastIndex((sentence) => sentence.start <= start);
  const own = all[at] ?? new CutSentence(start, '');
  return {
    before: upToHeading(all.slice(0, Math.max(0, at)).reverse()),
    own,
    after: upToHeading(all.slice(at + 1)),
  };
}

export function wordsOf(text: string): string {
  return fold(text).replace(/[`"*\n]/g, ' ');
}

/** Whether a sentence leaves its object or its address to what follows. */
export function introduces({ text }: Sentence): boolean {
  return /:[\s*_]*$/.test(text);
}

function upToHeading(sentences: Sentence[]): Sentence[] {
  const heading = sentences.findIndex(({ text }) => /^\s*(?:#|description:)|\n---$/.test(text));
  return heading < 0 ? sentences : sentences.slice(0, heading);
}
