// What a clause does: it asks for something, gives background, or reports. Told by its shape, in `plainText`.
import { setOf } from '#libs/shared/kernel';
import { anyOf, oneOf } from '../pattern.js';
import * as other from './languages.js';

const raw = String.raw;

export type Mood = 'request' | 'question' | 'background' | 'report';

/** Verbs that begin an order, also with no article after them. */
const ORDERS = setOf(`
  add alert allow apply ask assert avoid break bring build bump cache call cap carry center change check clean clear close commit compare
  configure confirm continue convert copy cover create debug define delete deploy describe disable display do document draft drop
  emit enable evict ensure explain export expose extend extract fail fall fetch figure find finish fix follow format generate get give go
  group handle have help hide hook ignore implement import include increase inline install investigate keep leave let limit list
  load lock log look lower make mark measure merge migrate mock move note open optimise optimize parse pick pin plot point port
  prepare prevent print proceed profile publish pull push put raise read rebase reduce refactor regenerate reject release remove
  rename replace rerun reset restore retry return revert review roll rewrite run save scan search send set show simplify skip sort split start
  stop store support swap switch tag take tell test throw tidy track translate trim try turn tweak update upgrade use validate
  verify wire wrap write accept adjust align animate append archive attach audit backfill batch benchmark block catch collect combine
  compress compute connect count decode dedupe detect download encode encrypt enforce escape filter flag flush guard insert link
  listen loop map notify order paginate persist poll prefer prompt prune queue record redact redirect register render report require
  resize respond restrict retain rehash reuse rotate scaffold schedule seed serve simulate stream strip stub sync throttle toggle treat
  trigger truncate upload wait warn watch
`);
const LEAD_IN = /^(?:(?:now|next(?: up)?|finally|first|lastly|maybe|quickly|\w+ally|temporarily) )+/;
const OBJECT = /^(?:the|an?|it|them|this|these|those|that|all|each|every|me|us|my|our|some|any)$/;
const NO_VERB = new RegExp(
  raw`^(?:\S+(?:[^s]s|ed|ing|ly)|${oneOf(`
    i, you, it, we, they, that, this, is, are, was, were, did, not, no, now, all, half, both, only, even, in, on, at, for, with, from, of, to, after
    before, since, got, ran, saw, made, took, broke, lost, found, went, gave, left, threw, built, love, like, hate, what, such, quite, still, can, appreciate
  `)})$`,
);
/** After one of these the first word was a noun, as in "build is red" and "search returns nothing". */
const VERB_FOLLOWS = new RegExp(
  raw`^\S+ (?:\S+ )??${oneOf(raw`
    is, are, was, were, has, does, did, will not, can not, never, still, now \w+s, just \w+s, only \w+s, stays, keeps, goes, went, comes, came, gets, got, looks, seems, feels
    \w+s out, flashes, renders, runs, jumps, resets, ends, appears, prints, lost, broke, takes, took, works, worked, fails, failed, crashes, hangs, shows, returns, says, gives, throws, passes, dies, opens, ran
  `)}\b`,
);
const REQUESTS = anyOf([
  /^(?:let'?s|(?:can|could|would|will) (?:you|we)|do not(?! (?:see|get|like|think))|never (?!\w+(?:s|ed)\b)|now (?:for|that|it is time|the \S+(?: \S+)?$)|on(?:wards| ?to)|moving on|time (?:to|for))\b/,
  /^(?:i|we) (?:\w+ )?(?:want|need|would (?:like|love|prefer|rather))\b|^(?:the )?same (?:\w+ )?(?:for|with|on|in|to)\b|\b(?:please|next)$|^next\b/,
  /\b(?:(?<!as it |what it |like it )should|must|shall|ought to|needs?|(?<!i )ha(?:s|ve) to|would (?:be|help)|not allowed|the next)\b/,
  /^(?:if|unless|once|in case|suppose|when(?:ever)?(?! i ))\b|\b(?:on purpose|deliberately|intentionally)\b/,
]);
const ASKS =
  /^(?:how(?! i )|what(?! an? | i | the )|where|which(?! i | is | was | means )|who|why|any (?:idea|other|chance)|(?:is|are|does|did|can|could|would|will|has|have|was) (?:it|that|this|there|they|i|we|you))\b/;
const BACKGROUND = anyOf([
  /\b(?:at (?:least|most) \d+|by default|means|(?:is|are) (?:always|optional|required|plenty)|rarely|usually|(?:told|tells) me|(?:legal|marketing|product|design|sales|client|boss|pm) (?:wants|asked|prefers))\b/,
  /^(?:i|we) (?:do not |have not |can not |\w+ly |just )?(?:will|am(?! \w+ed out| stuck| getting| seeing| not (?:getting|seeing)| (?:\w+ )?(?:happy|pleased|impressed))|are(?! getting| seeing| losing)|have(?! to)|use|know|understand|think|wonder|remember|deploy|try|test|tell|added|changed|pushed|installed|stopped|started|forgot|set|put)\b/,
  /^(?:our|context|background|note|heads up|(?:can not|will) (?:try|test|check))\b|\b(?:fyi|for us|for context|for now|tomorrow|tonight|later)\b|^(?:that|this|it) is (?:for|expected|normal|because|intended|ok|okay|fine|enough|all|time|\w+day)\b|^that (?:reminds|leaves)\b/,
]);

function isImperative(point: string): boolean {
  const text = point.replace(LEAD_IN, '');
  const [first = '', second = ''] = text.split(' ');
  if (OBJECT.test(second) && !NO_VERB.test(first) && !other.isUnread(text)) return true;
  return (ORDERS.has(first) || /\w{3}(?:i[sz]e|ify)$/.test(first)) && !VERB_FOLLOWS.test(text);
}

export function moodOf(point: string, isAsked = false): Mood {
  if (isAsked || ASKS.test(point)) return 'question';
  if (isImperative(point) || REQUESTS.test(point) || other.REQUESTS.test(point)) return 'request';
  return BACKGROUND.test(point) ? 'background' : 'report';
}
