import { languageOfFile } from '../model/languages.js';
import { countBelow } from '../readers/lines.js';
import { fencesIn } from '../readers/markdown.js';

const REACH = 240;
const DOCUMENT = /\.(?:md|mdx|mdc|markdown|txt|rst|adoc)$/i;

/** A file's text, and what surrounds a place in it. No look around costs more on a longer line. */
export class Page {
  readonly isScript: boolean;
  /** It is written to be read, and no interpreter is named for it. */
  readonly isDocument: boolean;
  private fences: number[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.isScript = languageOfFile(path, text) !== undefined;
    this.isDocument = !this.isScript && DOCUMENT.test(path);
  }

  around(at: number, before: number, after: number): string {
    return this.text.slice(Math.max(0, at - before), at + after);
  }

  lineBefore(at: number): string {
    const text = this.around(at, REACH, 0);
    return text.slice(text.lastIndexOf('\n') + 1);
  }

  lineAfter(at: number): string {
    return this.around(at, 0, REACH).split('\n', 1)[0] ?? '';
  }

  /** The line around a stretch, without a word that was cut: half a secret could not be redacted. */
  quote(at: number, end: number): string {
    const [before, after] = [this.lineBefore(at), this.lineAfter(end)];
    return (
      (before.length < REACH ? before : before.replace(/^\S+/, '')) +
      this.text.slice(at, end) +
      (after.length < REACH ? after : after.slice(0, after.lastIndexOf(' ') + 1))
    );
  }

  isFenced(at: number): boolean {
    this.fences ??= fencesIn(this.text).map(({ index }) => index);
    return countBelow(this.fences, at) % 2 === 1;
  }

  /** Whether a place lies in a script, a fence or a code span. */
  isCode(at: number): boolean {
    return this.isScript || this.isFenced(at) || this.lineBefore(at).split('`').length % 2 === 0;
  }
}
