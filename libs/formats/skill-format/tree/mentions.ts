import { posix } from 'node:path';
import type { BundleFile } from '../bundle/bundle.js';
import { SKILL_FILE } from '../bundle/paths.js';
import { CodeFences } from '../markdown.js';
import { textOf } from '../text.js';

/** A file that a skill's Markdown names, and that is not among its files. */
export interface Mention {
  /** As written. */
  text: string;
  /** `plugin`: from the plugin's folder. Otherwise from the skill's, which an `outer` one leaves. */
  kind: 'plugin' | 'outer' | 'inner';
  path: string;
  /** It is surely meant as a file of the source, and not as an example or a file of the user's project. */
  isSure: boolean;
}

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_WORDS = 1_000_000;
const MAX_MENTIONS = 100;
const MAX_PATH_LENGTH = 300;
const WORD = /(\]\()?([\p{L}\p{N}_${}<>*~:@+%./-]+)/gu;
const PLUGIN_ROOT = /^\$\{?CLAUDE_PLUGIN_ROOT\}?\//;
const SKILL_ROOT =
  /^(?:\$?\{?(?:CLAUDE_SKILL_DIR|SKILL_(?:DIR|ROOT))\}?|\{baseDir\}|<skill[-_](?:dir|root|path)>)\//;
const OWN_FOLDER = /^(?:scripts|references?|assets|templates)\//;
const FILE = /^[^${}<>*~:/][^${}<>*~:]*[^${}<>*~:/.]\.[a-z][a-z0-9]{0,4}$/;
/** A folder or a program without an extension. Such a word counts only if the source has it. */
const PLACE = /^[^${}<>*~:/][^${}<>*~:]*[^${}<>*~:/.]\/?$/;
/** The words before a path that is only an example, or that the agent is to make. */
const INVENTS =
  /\b(?:e\.g\.|examples?\W*:|for (?:example|instance)|such as|like\W*$|(?:creat(?:e|ing)|generat(?:e|ing)|writ(?:e|ing|ten)|sav(?:e|ed|ing)|outputs?)\b[^.;]{0,30}$|-o ["']?$)|[^-=]> ["']?$|例如|比如|示例/i;
const PLACEHOLDER = /(?:^|[/_-])(?:foo|bar|my|your|some|example|sample|x+|file\d?)(?:[-_.]|$)/i;
const CONTEXT_LENGTH = 80;

interface Word {
  word: string;
  isLink: boolean;
  /** The end of what precedes it on its line. */
  before: string;
}

function mentionOf(text: string, from: string, { isLink, before }: Word): Mention | undefined {
  const rooted = text.replace(PLUGIN_ROOT, '').replace(SKILL_ROOT, '');
  if (!PLACE.test(rooted)) return undefined;
  const [isMain, isRooted] = [from === SKILL_FILE, rooted !== text];
  const isFile = FILE.test(rooted);
  const mention = (kind: Mention['kind'], path: string, looksOwn: boolean): Mention => ({
    text,
    kind,
    path: path.replace(/\/$/, ''),
    isSure: looksOwn && isFile && !PLACEHOLDER.test(rooted) && (isLink || !INVENTS.test(before)),
  });
  if (PLUGIN_ROOT.test(text)) return mention('plugin', posix.normalize(rooted), isMain);
  const path = posix.join(isRooted ? '' : posix.dirname(from), rooted);
  if (path.startsWith('../'))
    return mention('outer', path, isRooted || (isMain && (isLink || /\.(?:md|py|sh)$/.test(path))));
  const isOwn = isRooted || (isMain && (OWN_FOLDER.test(path) || (isLink && path.endsWith('.md'))));
  return isOwn && isFile ? mention('inner', path, true) : undefined;
}

function* wordsIn(page: BundleFile): Generator<Word> {
  const fences = new CodeFences();
  let isSample = false;
  for (const line of (textOf(page) ?? '').split('\n')) {
    const isCode = fences.holds(line);
    // A block of Markdown or JSON shows how to write another file.
    isSample = isCode && (isSample || /^\s*`{3,}(?:markdown|md|jsonc?)\b/.test(line));
    if (!line.includes('/') && !line.includes('](')) continue;
    for (const { 1: link, 2: word = '', index } of line.matchAll(WORD)) {
      const before = isSample ? 'Example:' : line.slice(Math.max(index - CONTEXT_LENGTH, 0), index);
      yield { word, isLink: !!link && !isCode, before };
    }
  }
}

/** Reads only so much of one source, since an upload is searched on the server's event loop. */
export class MentionFinder {
  private bytes = MAX_BYTES;
  private words = MAX_WORDS;

  mentionsIn(files: BundleFile[]): Mention[] {
    // A chapter's files are named from the chapter's folder.
    const paths = new Set(files.flatMap(({ path }) => [path, path.replace(/^[^/]+\//, '')]));
    const mentions = new Map<string, Mention>();
    const pages = files.filter(({ path }) => path.endsWith('.md'));
    for (const page of pages.sort((a, b) => Number(b.path === SKILL_FILE) - Number(a.path === SKILL_FILE))) {
      if (page.bytes.length > this.bytes || this.words < 0) continue;
      this.bytes -= page.bytes.length;
      for (const found of wordsIn(page)) {
        const { word, isLink } = found;
        if (--this.words < 0 || mentions.size === MAX_MENTIONS) break;
        if (word.length > MAX_PATH_LENGTH || !(isLink || word.includes('/'))) continue;
        const mention = mentionOf(
          word.replace(/^@|[.:]{1,3}$/g, '').replaceAll('%20', ' '),
          page.path,
          found,
        );
        if (!mention || (mention.kind === 'inner' && paths.has(mention.path))) continue;
        if (!mentions.has(mention.path)) mentions.set(mention.path, mention);
      }
    }
    return [...mentions.values()];
  }
}
