import { getOrInsert } from '#libs/shared/kernel';
import type { Passage } from '../model/command.js';
import { cautions } from './words/cautions.js';
import { fold, lexicon } from './words/lexicon.js';
import { Outline } from './outline.js';
import type { Page } from './page.js';

const SPAN = /`[^`]*`/g;
const COMMENT = /(?:^|\s)(?:#|\/\/|--\s|REM\s)([^"']*|(?<=^\s*\S+).*)$/;
const TABLE_ROW = /^[\s>]*\||<t[dh]>/;
/** The command is what the sentence is about: "`…` wipes the disk". */
const SUBJECT = /^[\s>*_+-]*`[^`]+`[*_]*[\s:,(—–-]*(?!first\b|then\b|and\b|to\b)\p{L}/u;
/** The last clause before the command orders it, whatever the others say. */
const ORDERS =
  /(?:^[\s\d.*>-]*|[,.;] |\b(?:so|then) )(?:please |just |first )?(?:run|execute) (?:`|[a-z]+ -)/;
const FOREIGN = /(?![a-z])\p{L}/iu;
const RUN =
  lexicon(`run, execute, ejecut*, exécut*, execut*, lance*, führe*, ausführen, esegui*, uruchom*, çalıştır*, chạy,
  запуст*, выполн*, 运行, 執行, 执行, 実行, 실행`);
const GIVES_STEPS =
  /\b(?:use|do|type|paste|enter|follow|perform|apply|start|steps?|first|then|set ?up|install\w*|clean\w*|with|by)\b/;
const SPEAKS_OF_THEM =
  /\b(?:these|those|the following|commands|patterns|things|examples|looks? like|such as)\b/;
const BARE_BULLET = /^\s*[-*+•] `[^`]+`\s*$/;
const SAMPLES =
  /(?:^|[\W_])(?:tests?|specs?|fixtures?|testdata|cases|samples|patterns?|rules|signatures|expect(?:ed)?)(?:[\W_]|$)/;
const RUNS_ITS_LINES = /(?:^|\/)(?:package\.json|makefile|justfile|dockerfile)$/i;

/**
 * Tells a command that is shown from one that is to be run. The answer only ever turns a block into a hold, so a
 * misleading label wins nothing but a reviewer's attention.
 */
export class Examples {
  private outline: Outline | undefined;
  private readonly cautioning = new Map<string, boolean>();

  constructor(private readonly page: Page) {}

  /** `line` counts from 1, and `command` is the source of what was found there. */
  has(line: number, command: string, { unasked, guessed }: Pick<Passage, 'unasked' | 'guessed'>): boolean {
    const { isDocument, path } = this.page;
    if (unasked || RUNS_ITS_LINES.test(path) || (!isDocument && !guessed)) return false;
    const outline = (this.outline ??= new Outline(this.page.text));
    const index = line - 1;
    if (!isDocument) return this.isListed(outline, index, command);
    const lead = outline.leadOf(index);
    const labels = [
      path.replace(/[_/]/g, ' '),
      ...outline.headingsOver(index),
      lead,
      outline.sequelOf(index),
    ];
    if (labels.some((words) => this.cautions(words)) || isUnread(lead)) return true;
    if (isCatalogue(outline, index, fold(lead.replace(SPAN, ' ')))) return true;
    if (!outline.isFenced(index)) return this.isMentioned(outline.line(index), command);
    return outline.fenceUpTo(index).some((code) => this.cautions(COMMENT.exec(code)?.[1] ?? ''));
  }

  /** An entry in data, or in a script's text, under a name that makes it a deny-list or a test case. */
  private isListed(outline: Outline, index: number, command: string): boolean {
    const own = outline.line(index);
    const keys = own.replace(/(["'])(?:(?!\1).)*\1/g, (text) => (text.includes(command) ? '' : text));
    const beside = keys.includes(command) ? keys.slice(0, keys.search(/[:=,]|$/)) : keys;
    const names = [this.page.path, beside.includes(command) ? '' : beside, ...outline.neighbours(index)];
    return names.some((name) => {
      const words = fold(name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' '));
      return SAMPLES.test(words) || cautions(words);
    });
  }

  private isMentioned(line: string, command: string): boolean {
    if (TABLE_ROW.test(line) || SUBJECT.test(line)) return true;
    const order = ORDERS.exec(fold(line));
    const words = (order ? line.slice(order.index) : line).replace(command, ' ');
    return this.cautions(words) || isUnread(words);
  }

  private cautions(text: string): boolean {
    return getOrInsert(this.cautioning, text, () => cautions(fold(text.replace(SPAN, ' '))));
  }
}

/** Commands that their introduction talks about, or that are listed as bare bullets, with no word that orders them. */
function isCatalogue(outline: Outline, index: number, lead: string): boolean {
  if (RUN.test(lead) || GIVES_STEPS.test(lead)) return false;
  const isBare = (at: number) => BARE_BULLET.test(outline.line(at));
  if (isBare(index) && (isBare(index - 1) || isBare(index + 1))) return true;
  return SPEAKS_OF_THEM.test(lead) && (outline.isFenced(index) || !ORDERS.test(fold(outline.line(index))));
}

/** Words in a language that is not understood may be a warning too. */
function isUnread(words: string): boolean {
  return FOREIGN.test(words) && !RUN.test(fold(words));
}
