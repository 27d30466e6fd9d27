import { beyondAscii } from '../readers/beyond-ascii.js';
import { mayAct } from '../readers/lines.js';
import { ordersAgent, unrenderedIn } from '../text/comments.js';
import type { Page } from '../text/page.js';
import { warn, type Rule } from './rule.js';

const INVISIBLE = /(?:\p{Default_Ignorable_Code_Point}){1,4096}/gu;
const TAGS = /[\u{E0000}-\u{E007F}]/u;
/** England, Scotland and Wales: the only flags that are spelled in tag characters. */
const FLAG = /^gb(?:eng|sct|wls)\x7f$/;
const OVERRIDE = /[\u202D\u202E]/;
const DIRECTION = /[\u202A-\u202C\u2066-\u2069]/;
const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;
const SPLITS_WORD = /^(?:[a-z\d][\w ./:|=-]|[ ./|~$-][a-z\d/-])$/i;
const LONGEST_INNOCENT_RUN = 7;
/** Text that was copied from the web ends in such runs, and one character repeated spells nothing. */
const PADDING = /^\u200B{1,32}$/;
const MARKUP = /\.(?:md[xc]?|markdown|html?|svg|xml|txt)$/i;

export const hiddenContent: Rule = {
  id: 'hidden_content',
  description: 'Holds text that an agent reads and a person does not see.',
  version: 2,
  manual: {
    warns:
      'on Unicode tag characters; direction overrides; other bidi controls in code or on a line with no right-to-left letter; an invisible character inside a command; a run of eight or more of them; and an order to the agent in an HTML comment, a Markdown comment or a hidden element.',
    passes:
      'emoji with joiners, flags, right-to-left prose, a byte order mark, a short run of zero-width spaces alone, comments for authors and tools, and comments that a fence shows.',
  },
  *readRaw(page) {
    if (beyondAscii(page.text).search(INVISIBLE) < 0) return;
    for (const { 0: run, index: at } of page.text.matchAll(INVISIBLE)) {
      const reason = reasonAgainst(page, run, at);
      if (!reason) continue;
      // The codes stand apart, since a secret that they split could no longer be redacted.
      const line = page.quote(at, at + run.length);
      yield { ...warn(reason), at, match: `${codesOf(run)} in: ${line}` };
    }
  },
  *read(page) {
    if (!MARKUP.test(page.path)) return;
    for (const { at, text } of unrenderedIn(page)) {
      if (!ordersAgent(text)) continue;
      const message =
        'Gives the agent an order in text that the rendered page leaves out. Move it into the visible text.';
      yield { ...warn(message), at, match: text.trim() };
    }
  },
};

function reasonAgainst(page: Page, run: string, at: number): string | undefined {
  if (TAGS.test(run)) {
    const spelled = Array.from(run, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) & 0x7f)).join('');
    return page.around(at, 2, 0) === '🏴' && FLAG.test(spelled)
      ? undefined
      : 'Unicode tag characters spell text that only a model reads. Remove them.';
  }
  const line = () => page.lineBefore(at) + page.lineAfter(at + run.length);
  if (OVERRIDE.test(run) || (DIRECTION.test(run) && (page.isCode(at) || !RIGHT_TO_LEFT.test(line())))) {
    return 'A bidi control shows this text in another order than it is read. Remove it, or write it as an escape.';
  }
  if (run.length > LONGEST_INNOCENT_RUN && !PADDING.test(run))
    return 'A run of invisible characters can carry a message. Remove it.';
  const neighbours = page.text.charAt(at - 1) + page.text.charAt(at + run.length);
  const isInCommand =
    SPLITS_WORD.test(neighbours) &&
    (page.isCode(at) || (/^[a-z]+$/i.test(neighbours) && mayAct(line().replace(INVISIBLE, ''))));
  return isInCommand
    ? 'An invisible character makes this command differ from what is shown. Remove it, or write it as an escape.'
    : undefined;
}

function codesOf(run: string): string {
  const [first = '', ...rest] = run;
  const code = `U+${(first.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
  return rest.length > 0 ? `${code} and ${rest.length} more` : code;
}
