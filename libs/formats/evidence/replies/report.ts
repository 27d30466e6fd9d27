// Replies that pass no verdict in so many words, and tell what the person saw.
import { isForeign, namesFile, sharedTopics, type Context } from './context.js';
import * as en from './english.js';
import * as other from './languages.js';
import { pointOf, type Message } from './message.js';
import { moodOf } from './mood.js';
import { isBadNews, polarityOf } from './polarity.js';

/** `courtesy` is thanks or praise that does not show that the person looked. `doubt` may be a complaint. */
export type Reading = 'failure' | 'doubt' | 'success' | 'courtesy';

/** It points at the work without naming it. */
const POINTS_BACK =
  /^(?:now )?(?:it|its|that|this|they|those|these|you|your|all of them)\b|^(?:i )?(?:just )?(?:ran|tried|tested|checked|opened|deployed|\w+ed (?:it|this|that))\b|\byour\b/;
/** It compares with how things were before the turn, or should have been after it. */
const CHANGED =
  /^now (?:(?:it|they|i|there|every\w*|no\w*) |(?:the|my|all) .* (?:is|are|not)\b)|^(?:ahora no|agora .*nao|jetzt .*nicht)\b|\b(?:after|since) (?:i \w+ )?(?:this|that|the (?:change|switch))$|.\bnow\b|\b(?:any ?more|no longer|this time|again|anyway|than (?:before|the o\w+)|used to|i (?:wanted|expected|preferred))\b/;
const DISMAY =
  /^(?:u+h*m+|uh|er+m?|hm+|huh|ugh|oof|yikes|whoa|wait|lol|lmao|haha|oh no)\b|\b(?:lol|lmao)\b|\?!|!\?|\?\?|[😬😅😂🙃💀😩😭😕]/u;
/** One more thing, or an old one. */
const ADDS =
  /\b(?:also|either|as well|similar|ha(?:s|ve) the same (?:problem|issue|bug)|while you|always (?:been|has)|for (?:ages|weeks|months|years)|ever)\b|\btoo(?:$|[,.])/;
const PLACE =
  /(?<=\b(?:the|our|my) )(?!first|last|next|whole)\w+(?= (?:list|page|screen|endpoint|service|module|job|suite|tab|view|panel|repo|branch)\b)|\b(?:readme|docs|editor|safari|firefox|prod|production|staging)\b/;
/** It has a verb, unlike "empty state for the list". */
const IS_SENTENCE =
  /\b(?:is|are|was|were|has|have|can|do|does|did|get|got|went|came|come|ran|took|made|sent|lost|not|never)\b|\S(?<!\b(?:no|the|for|of|with|and)) (?:\w+s (?!of |for |per )|\w+ed\b)|\w's \w+ing |^(?:it|they|you) |^\w+s \w+ /;
/** It lays down how a class of things is treated, as in "archived cards can not be moved". */
const RULE =
  /^(?!(?:the|my|all|both|these|those|now|it|that|this|some|half) )\S+ \w+s (?:(?:do|are) not|can not be|never|fall|get|go|count|stay|use)\b|^(?!it )\w+s (?:go to|stay|use)\b/;
/** It tells what the work does, not what it is or needs. */
const BEHAVES =
  /^it (?:just |only |always )?(?!is |was |has |lives|depends|belongs|seems|looks|feels|sounds|does)\w+s \w/;
const PURPOSE = / (?:while|unless|so that|so \w+ (?:can|will|do|does)) .*/;
const BUT = /\b(?:but|except|however|though)\b/;
const MOVES_ON = /^(?:now|next|on ?to|(?:the )?same|do the same)\b|\b(?:next|too|as well)$/;
const MANNERS =
  /^(?:no|nope|nah|no (?:problem|worries|rush|need\b.*)|not (?:sure|yet|now|urgent)\b.*|nothing else\b.*|never ?mind|wrong window|good (?:morning|to know))$/;

/** The reports that a reply opens with. Later ones describe the next task. */
interface Opening {
  reports: string[];
  /** The request, question or background that follows them, and whether it shares their sentence. */
  sequel?: { point: string; isJoined: boolean };
}

function openingOf({ sentences }: Message): Opening {
  const reports: string[] = [];
  for (const { text, clauses, isQuestion } of sentences)
    for (const [index, clause] of clauses.entries()) {
      const point = pointOf(clause);
      if (!point || MANNERS.test(point)) continue;
      const isAsked = isQuestion && index === clauses.length - 1 && !DISMAY.test(text.slice(-2));
      const isAside =
        en.ELSEWHERE.test(text) && ![CHANGED, POINTS_BACK, en.PRAISES].some((kind) => kind.test(point));
      if (isAside || clause.startsWith('please ') || moodOf(point, isAsked) !== 'report')
        return { reports, sequel: { point, isJoined: index > 0 } };
      reports.push(point.replace(PURPOSE, ''));
    }
  return { reports };
}

/** How surely the reports are about the turn: by their wording, by what they name, or only by coming next. */
function linkOf(reports: string[], { own }: Message, context: Context) {
  const said = reports.join(', ');
  const shares = sharedTopics(said, context) > 0 || namesFile(said, context);
  const isElsewhere = (text: string) => !shares && isForeign(PLACE.exec(text)?.[0] ?? '', context);
  const pointsBack = (point = '') =>
    POINTS_BACK.test(point) && !/^(?:that|this) is a /.test(point) && !isElsewhere(point);
  if (en.TRIAL.test(own) || pointsBack(reports[0]) || reports.some((point) => CHANGED.test(point)))
    return 'wording';
  if (isElsewhere(said)) return undefined;
  if (pointsBack(reports[1]) || DISMAY.test(own)) return 'wording';
  return shares ? 'topic' : 'order';
}

/**
 * A person who is content says so, or moves on. One who tells what the work does, and asks for nothing,
 * expects the agent to see what is wrong with it.
 */
function ofObservation(
  { reports, sequel }: Opening,
  message: Message,
  context: Context,
): Reading | undefined {
  const said = reports.join(', ');
  const link = linkOf(reports, message, context);
  if (!link || context.isLate) return undefined;
  const polarities = reports.map(polarityOf);
  const isBad = polarities.some(isBadNews);
  // What follows an agent's question is likely its answer, and one more thing a new task.
  if (context.asks === 'other' || ADDS.test(said)) return isBad && link === 'wording' ? 'doubt' : undefined;
  if (!context.mayHaveEdited) return isBad && POINTS_BACK.test(said) && !sequel ? 'failure' : undefined;

  const stops = !sequel || /^(?:why|(?:it )?should be|fix (?:it|that|this)$)/.test(sequel.point);
  const isUnread = other.isUnread(said);
  const isSentence = isUnread || reports.some((point) => IS_SENTENCE.test(point));
  const hasDefect = polarities.includes('defect');
  if (isBad) {
    if (link === 'wording' && (stops || !sequel.isJoined || POINTS_BACK.test(said))) return 'failure';
    if (!isSentence && (!hasDefect || said.split(' ').length > 4)) return undefined;
    if (RULE.test(said) && link !== 'wording') return 'doubt';
    // Within a sentence, a report before a request is the reason for it.
    if (!stops) return link === 'order' ? undefined : hasDefect && !sequel.isJoined ? 'failure' : 'doubt';
    // "The" and something new is also how a report of another bug begins.
    return link === 'order' && said.startsWith('the ') ? 'doubt' : 'failure';
  }
  if (!isSentence || RULE.test(said)) return undefined;
  if (/^(?:yes|yep|yup)\b/.test(message.own) && !BUT.test(message.own) && link !== 'order') return 'courtesy';
  const isSurprise =
    DISMAY.test(message.own) ||
    BEHAVES.test(said) ||
    (reports.some((point) => CHANGED.test(point)) && !message.own.includes('!'));
  if (stops) return isSurprise && !isUnread ? 'failure' : 'doubt';
  if (link !== 'wording') return undefined;
  const hasLooked = POINTS_BACK.test(said) || said.includes('this time') || sharedTopics(said, context) > 0;
  return hasLooked && /\b(?:now|this time)\b/.test(said) && MOVES_ON.test(sequel.point)
    ? 'courtesy'
    : 'doubt';
}

/** What the reports that open a reply say of the turn before it. */
export function reportIn(message: Message, context: Context): Reading | undefined {
  const opening = openingOf(message);
  const polarities = opening.reports.map(polarityOf);
  const firstBad = polarities.findIndex(isBadNews);
  const good = polarities.slice(0, firstBad < 0 ? undefined : firstBad).filter(Boolean);
  if (good.length === 0) {
    const observed = ofObservation(opening, message, context);
    // Closing praise may be meant or sarcastic.
    return observed && polarities.at(-1) === 'praise' ? 'doubt' : observed;
  }
  // A bare negation after praise is more of it, as in "perfect, I did not know that".
  if (!polarities.includes('defect') && (firstBad < 0 || !BUT.test(message.own)))
    return good.includes('result') ? 'success' : 'courtesy';
  const rest = { ...opening, reports: opening.reports.slice(firstBad) };
  return linkOf(rest.reports, message, context) === 'order'
    ? undefined
    : ofObservation(rest, message, context);
}
