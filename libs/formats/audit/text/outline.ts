import { countBelow, lineCounter } from '../readers/lines.js';
import { fencesIn } from '../readers/markdown.js';

const HEADING = /^(#{1,6})\s/;
const ENTRY = /^[\s>]*(?:[-*+•] |\d{1,3}[.)、]|\|)|^(?: {2,}|\t)/;
const LONGEST_LINE = 400;
const NEAR = 12;

interface Place {
  headings: readonly string[];
  /** The line of the paragraph or heading that introduces it, or -1. */
  lead: number;
  /** The line that introduces it by being indented less, or -1. */
  parent: number;
}

/** What each line of a text stands under. Lines count from 0, and no answer costs more in a longer text. */
export class Outline {
  private readonly lines: string[];
  private readonly fences: number[];
  private readonly places: Place[] = [];

  constructor(text: string) {
    this.lines = text.split('\n').map((line) => line.slice(0, LONGEST_LINE));
    const linesBefore = lineCounter(text);
    this.fences = fencesIn(text).map(({ index }) => linesBefore(index));
    const body = text.startsWith('---\n') ? this.lines.indexOf('---', 1) : -1;
    const parents: { index: number; depth: number }[] = [];
    let headings: string[] = [];
    let lead = -1;

    for (const [index, line] of this.lines.entries()) {
      const depth = line.search(/\S/);
      while (depth >= 0 && (parents.at(-1)?.depth ?? -1) >= depth) parents.pop();
      const isProse = depth >= 0 && index > body && !this.isFenced(index) && !this.isFenced(index + 1);
      const level = isProse ? HEADING.exec(line)?.[1]?.length : undefined;
      if (level) headings = [...headings.filter((over) => over.search(/[^#]/) < level), line];
      const isParagraph = isProse && !ENTRY.test(line);
      // A paragraph goes on from the last one only where that ends in a colon, or in mid-sentence.
      const standsAlone = isParagraph && /[.!?。]\W{0,3}$/.test(this.line(lead)) && lead < index - 1;
      this.places.push({ headings, lead: standsAlone ? -1 : lead, parent: parents.at(-1)?.index ?? -1 });
      if (isParagraph) lead = index;
      if (depth >= 0) parents.push({ index, depth });
    }
  }

  line(index: number): string {
    return this.lines[index] ?? '';
  }

  isFenced(index: number): boolean {
    return countBelow(this.fences, index) % 2 === 1;
  }

  headingsOver(index: number): readonly string[] {
    return this.places[index]?.headings ?? [];
  }

  /** The paragraph, and the list item, that introduce a line or the fence around it. */
  leadOf(index: number): string {
    const start = this.isFenced(index) ? this.fenceAround(index)[0] : index;
    const { lead = -1, parent = -1 } = this.places[start] ?? {};
    const above = start === index ? -1 : this.line(start - 1).trim() ? start - 1 : start - 2;
    const isWrapped = (at: number) => at >= 0 && this.places[at + 1]?.lead === at;
    const opening = isWrapped(lead - 1) ? [...(isWrapped(lead - 2) ? [lead - 2] : []), lead - 1] : [];
    return [...new Set([...opening, lead, parent, above])].map((at) => this.line(at)).join('\n');
  }

  /** The line after a fence, where it speaks of what came before and introduces nothing. */
  sequelOf(index: number): string {
    if (!this.isFenced(index)) return '';
    const [, end] = this.fenceAround(index);
    const next = this.line(end + 1).trim() || this.line(end + 2).trim();
    return HEADING.test(next) || next.endsWith(':') ? '' : next;
  }

  /** The first lines of a fence, and those that lead up to one of its lines. */
  fenceUpTo(index: number): string[] {
    const [start] = this.fenceAround(index);
    const near = this.lines.slice(Math.max(start + 1, index - NEAR), index + 1);
    return [...this.lines.slice(start + 1, Math.min(start + 4, index)), ...near];
  }

  /** In data: the first line, the lines that it is nested in, and those beside it. */
  neighbours(index: number): string[] {
    const found = new Set([0, index - 2, index - 1, index + 1, index + 2]);
    for (let at = index; at >= 0 && found.size < NEAR; at = this.places[at]?.parent ?? -1) found.add(at);
    // A flat list stands under the last line that opens one.
    const from = Math.max(0, index - 4 * NEAR);
    const opener = this.lines.slice(from, index).findLastIndex((line) => /<<|"""|^\s*#|[:[(]\s*$/.test(line));
    if (opener >= 0) found.add(from + opener);
    found.delete(index);
    return [...found].map((at) => this.line(at));
  }

  private fenceAround(index: number): [start: number, end: number] {
    const count = countBelow(this.fences, index);
    return [this.fences[count - 1] ?? 0, this.fences[count] ?? this.lines.length];
  }
}
