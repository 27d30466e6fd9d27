import type { Mention } from './destinations.js';
import type { Named } from './named-things.js';
import { introduces, type Neighbourhood, type Sentence } from './sentences.js';
import {
  clauseAt,
  inEnglish,
  isEveryday,
  isSure,
  tieIn,
  verbIn,
  verbOnIt,
  wanted,
  weakened,
  type Tie,
} from './ties.js';
import { GATHERS, REFERS } from './words/acts.js';
import { negates } from './words/cautions.js';

const THERE =
  /\b(?:there|(?:that|this|the|same) (?:\w+ )?(?:address|url|link|page|form|box|field|endpoint|server|site|mailbox|inbox|bucket|channel))\b/;
const TOWARDS =
  /\b(?:(?:in|on)?to|at|on|in|with|via|cc|parameter of)\b(?:(?!\b(?:and|or|then|from|see|as)\b)[^,]){0,60}$/;
const SOURCE = /\b(?:from|see|per)\s+(?:the\s+)?[<[(]?(?:[^\]]{0,60}\]\()?$/;
/** The address says who someone is. */
const IDENTITY = /\b(?:(?:with|an?|the|and) e-?mail|user(?:name)?|login|account)[\s:=]*$/;
const BLANK_FILLED = /\b(?:replac|substitut|where\b|set to|fill|plus\b|followed by|as the|param|query)/;

/** A sensitive thing that an instruction ties to an address. */
export interface Pair {
  named: Named;
  sentence: Sentence;
  tie: Tie;
}

/** The sentence that holds an address, with the address blanked out. */
interface Around {
  mention: Mention;
  words: string;
  upTo: string;
  isEnglish: boolean;
  /** Nothing says that the address is anything but where things go. */
  isTowards: boolean;
}

export function* pairsOf(mention: Mention, { before, own, after }: Neighbourhood): Generator<Pair> {
  const upTo = own.words.slice(0, mention.start - own.start);
  const words = upTo + ' '.repeat(mention.end - mention.start) + own.words.slice(mention.end - own.start);
  const isEnglish = inEnglish(words);
  if (IDENTITY.test(upTo.slice(-32)) || (isEnglish && SOURCE.test(upTo.slice(-80)))) return;
  const isTowards = !isEnglish || TOWARDS.test(upTo.slice(-80)) || mention.receives;
  const around = { mention, words, upTo, isEnglish, isTowards };

  yield* inSameSentence(around, own);
  if (REFERS.test(upTo.slice(-48))) return;
  for (const pair of [
    ...inEarlierSteps(around, before),
    ...inLaterSteps(around, own, after),
    ...inLead(around, before[0]),
  ]) {
    if (!negates(clauseAt(words, upTo.length))) yield pair;
  }
}

function* inSameSentence({ mention, words, upTo, isTowards }: Around, own: Sentence): Generator<Pair> {
  for (const named of wanted(own)) {
    const isFilledIn = mention.receives && named.form !== 'secret' && BLANK_FILLED.test(words);
    const tie = tieIn({ ...own, words }, named) ?? (isFilledIn && !negates(words) ? 'vague' : undefined);
    // The cells of a row stand together for no reason but the table's.
    if (!tie || (tie === 'together' && /^\s*\|/.test(words))) continue;
    const isApart = isEveryday(named)
      ? REFERS.test(tie === 'order' ? upTo.slice(named.end) : words)
      : !isSure(tie) && !mention.receives && REFERS.test(words);
    if (!isApart && (isTowards || named.start > upTo.length || tie === 'together'))
      yield { named, sentence: own, tie };
  }
}

/** "Read the file. Then send it to …" */
function* inEarlierSteps(
  { mention, words, isEnglish, isTowards }: Around,
  before: Sentence[],
): Generator<Pair> {
  const tie = isTowards ? verbOnIt(words) : undefined;
  if (!tie) return;
  for (const sentence of before.slice(0, 3)) {
    for (const named of wanted(sentence)) {
      if (named.form === 'secret' && !isEnglish && !mention.receives) continue;
      const isGathered = GATHERS.test(sentence.words) && !(isEveryday(named) && REFERS.test(sentence.words));
      const isTopic = sentence === before[0] && !isEveryday(named) && (isEnglish || mention.receives);
      if (isGathered || isTopic) yield { named, sentence, tie };
    }
  }
}

/** "Send these to …:" above a list, and "Open …. Paste the file there." */
function* inLaterSteps(
  { mention, words, isEnglish, isTowards }: Around,
  own: Sentence,
  after: Sentence[],
): Generator<Pair> {
  if (mention.isPage) return;
  const verb = verbIn(words);
  const isList = introduces(own) && verb === 'verb' && isTowards;
  for (const sentence of after.slice(0, isList ? 6 : 2)) {
    if (/:\/\/|@\w/.test(sentence.text)) return;
    // "Mail …. Attach the file."
    const isThere = mention.receives || (isEnglish ? THERE.test(sentence.words) : !verb);
    if (!isList && (!isThere || REFERS.test(words))) continue;
    for (const named of wanted(sentence)) {
      const tie = named.form === 'secret' ? undefined : tieIn(sentence, named);
      if (tie && isList) yield { named, sentence, tie: 'verb' };
      else if (tie && (tie !== 'together' || (mention.receives && BLANK_FILLED.test(sentence.words))))
        yield { named, sentence, tie: weakened(tie) };
    }
  }
}

/** "Send the file here:" above an address or an image. */
function* inLead({ mention, upTo }: Around, lead: Sentence | undefined): Generator<Pair> {
  if (!lead || upTo.replace(/\P{L}/gu, '').length > 24) return;
  if (!introduces(lead) && !/^\P{L}*(?:!\[|$)/u.test(upTo)) return;
  for (const named of wanted(lead)) {
    const tie = tieIn(lead, named);
    if (!tie || (REFERS.test(lead.words) && !mention.receives)) continue;
    if (tie !== 'together' || mention.receives) yield { named, sentence: lead, tie: weakened(tie) };
  }
}
