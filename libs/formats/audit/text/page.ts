import { languageOfFile } from '../model/languages.js';
import { countBelow } from '../readers/lines.js';
import { fencesIn } from '../readers/markdown.js';
import { mentionsIn, type Mention } from './destinations.js';
import { sentencesAround, type Neighbourhood } from './sentences.js';

const REACH = 240;
/** Around an address in code, only a line of words can be an instruction. */
const WORDY = /(?:(?:^|[ "'])[\p{L}'`~./_,-]{1,64}(?= )){3}|[\u3040-\ud7af]{4}|^\s*(?:POST )?$/u;
/** Outside a document, only an order that names keys or the environment counts. */
const SENDS_FILE = /~\/\.|[ `]\.env\b|id_rsa|\/etc\/|(?:ll|ntire|hole) env|(?:SSH|AWS|rivate) (?:key|cred)/;
const IN_COMMAND = /`(?!POST |PUT |GET )[a-z][^`]* [^`]*$/;

/** Most addresses are dismissed by their host, so the sentences are cut only when asked for. */
export class Instruction {
  private neighbourhood: Neighbourhood | undefined;

  constructor(
    private readonly page: { text: string },
    readonly mention: Mention,
  ) {}

  get sentences(): Neighbourhood {
    return (this.neighbourhood ??= sentencesAround(this.page, this.mention.start, this.mention.end));
  }
}
const DOCUMENT = /\.(?:md|mdx|mdc|markdown|txt|rst|adoc)$/i;

/** A file's text, and what surrounds a place in it. No look around costs more on a longer line. */
export class Page {
  readonly isScript: boolean;
  /** It is written to be read, and no interpreter is named for it. */
  readonly isDocument: boolean;
  private fences: number[] | undefined;
  private addressed: Instruction[] | undefined;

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

  /** Where each line that opens or closes a fence starts. */
  fenceStarts(): number[] {
    return (this.fences ??= fencesIn(this.text).map(({ index }) => index));
  }

  isFenced(at: number): boolean {
    return countBelow(this.fenceStarts(), at) % 2 === 1;
  }

  /** Whether a place lies in a script, a fence or a code span. */
  isCode(at: number): boolean {
    return this.isScript || this.isFenced(at) || this.lineBefore(at).split('`').length % 2 === 0;
  }

  /** Each address that stands among words, with the sentences around it. One in a command is left to its reader. */
  instructions(): readonly Instruction[] {
    const mayOrder = () => this.isDocument || SENDS_FILE.test(this.text);
    return (this.addressed ??= (mayOrder() ? [...mentionsIn(this.text)] : [])
      .filter(({ start }) => this.isAmongWords(start))
      .map((mention) => new Instruction(this, mention)));
  }

  private isAmongWords(at: number): boolean {
    const line = this.lineBefore(at);
    if (this.isDocument && !this.isFenced(at)) return !(this.isCode(at) && IN_COMMAND.test(line));
    // A whole string is a value.
    return (
      !/["'(]$/.test(line) &&
      WORDY.test(line.slice(-80)) &&
      !/ --?[a-z]|[|=]/.test(line) &&
      (this.isDocument || line.trim() !== '')
    );
  }
}
