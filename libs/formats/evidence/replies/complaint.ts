import { isForeign, isOnTopic, namesFile, sharedTopics, type Context } from './context.js';
import * as en from './english.js';
import * as other from './languages.js';
import { pointOf, type Message, type Sentence } from './message.js';
import { moodOf } from './mood.js';
import { polarityOf } from './polarity.js';

/** `doubt`: it may be about the turn's work, or about something else. */
export type Complaint = 'failure' | 'partial' | 'doubt';

const PLACE = /\b(?:wrong|incorrect|broken|false) (?:in|on|inside) (?:the |our |my )?(\S+)/;

const OLDER_WORK = /\b(?:commit|migration|deploy\w*|release|my|(?:i|we) \w+)\b/;

const firstPointOf = ({ sentences }: Message) =>
  sentences.flatMap(({ clauses }) => clauses.map(pointOf)).find(Boolean) ?? '';

function ofUndo(object: string, context: Context): Complaint | undefined {
  if (en.UNDOES_IT.test(object)) return 'failure';
  if (!context.mayHaveEdited || context.isLate || OLDER_WORK.test(object)) return undefined;
  if (namesFile(object, context) || isOnTopic(object.replace(/ (?:and|to|because) .*/, ''), context))
    return 'failure';
  return sharedTopics(object, context) > 0 ? 'doubt' : undefined;
}

function ofCorrection(
  point: string,
  { text }: Sentence,
  isFirst: boolean,
  context: Context,
): Complaint | undefined {
  const place = PLACE.exec(point)?.[1];
  if (place && isForeign(place, context)) return undefined;
  // After a fault of the machine or of their own, a person asks for another try and blames nobody.
  const isRetry = /^(?:try again|i meant|start over)/.test(point) && (!isFirst || text.includes(', i '));
  return isRetry || /^if |\bsorry\b/.test(text) ? 'doubt' : 'failure';
}

function ofPersistence(point: string, { isQuestion }: Sentence, context: Context): Complaint | undefined {
  if (point.startsWith('why ')) return 'failure';
  if (en.SUPPOSES.test(point.replace(/\bstill\b.*/, 'still'))) return isQuestion ? 'doubt' : undefined;
  const elsewhere = /^same\b.* (?:in|on|for) (.*)/.exec(point)?.[1];
  const subject = /^(.*)\bstill\b/.exec(point)?.[1] ?? '';
  return isForeign(elsewhere ?? (context.isLate ? subject : ''), context) ? 'doubt' : 'failure';
}

/** A report that something misbehaves, which is a complaint only if that is the turn's work. */
function ofFault(clause: string, message: Message, context: Context): Complaint | undefined {
  const point = pointOf(clause);
  const subject =
    en.FAULT.exec(point)?.[1] ??
    en.MISSES.exec(point)?.[1]
      ?.replace(/ anywhere/, '')
      .trim();
  if (subject === undefined && !en.GETS_ERROR.test(point)) return undefined;
  if (polarityOf(point) === 'result' || (subject === '' && moodOf(point) === 'request')) return undefined;
  if (subject !== undefined && en.IS_IT.test(subject)) return 'failure';
  if (!context.mayHaveEdited) return undefined;
  const qualifiesPraise =
    en.CONTRAST.test(clause) && [en.PRAISES, en.ACCEPTS].some((kind) => kind.test(firstPointOf(message)));
  const hasTriedIt = /^(?:when i|i)(?: just)? (?:run|ran|try|tried) (?:it|that|this)\b/.test(clause);
  if (en.SINCE.test(point) || qualifiesPraise || hasTriedIt) return 'failure';
  const shares = sharedTopics(point, context) > 0 || namesFile(point + (message.pastedError ?? ''), context);
  if (context.isLate || en.ASKS_FOR_MORE.test(clause)) return undefined;
  if (subject === undefined || en.IS_CHECK.test(subject))
    return shares || !isForeign(point.replace(subject === undefined ? en.GETS_ERROR : en.FAULT, ''), context)
      ? 'failure'
      : 'doubt';
  if (isOnTopic(subject, context)) return 'failure';
  return shares ? 'doubt' : undefined;
}

function ofClause(
  clause: string,
  sentence: Sentence,
  message: Message,
  context: Context,
): Complaint | undefined {
  const point = pointOf(clause);
  const isFirst = firstPointOf(message) === point;
  if (!point || en.ACCEPTS.test(point) || en.PRAISES.test(point)) return undefined;
  if (other.CORRECTS.test(point.replace(/^(?:aber|pero|mais|mas|ma|но) /, '')))
    return other.SUPPOSES.test(sentence.text) || sentence.isQuestion ? undefined : 'failure';
  const isSupposed = /^(?:if|when(?! i )|unless) /.test(sentence.text);
  const undone = en.UNDO.exec(point);
  if (undone) return isSupposed ? undefined : ofUndo(undone[1] ?? '', context);
  if (en.CORRECTS.test(point) || (isFirst && en.EXCESS.test(point)))
    return ofCorrection(point, sentence, isFirst, context);
  if (en.NEARLY.test(point)) return isFirst ? 'partial' : undefined;
  if (en.INCOMPLETE.test(point)) return sentence.isQuestion ? 'doubt' : isFirst ? 'failure' : 'partial';
  const saysStill =
    /\bstill\b/.test(point) && !en.STILL_WELL.test(point) && (isFirst || en.CONTRAST.test(clause));
  if ((saysStill || en.PERSISTS.test(point)) && !en.NOT_PERSISTING.test(clause))
    return isSupposed ? undefined : ofPersistence(point, sentence, context);
  if (sentence.isQuestion) return /^are you sure/.test(point) ? 'doubt' : undefined;
  if (isSupposed || en.SUPPOSES.test(point.replace(/ (?:if|when) .*/, ''))) return undefined;
  return ofFault(clause, message, context);
}

/** A reply that begins with "no". */
function ofRefusal(message: Message, context: Context): Complaint | undefined {
  const first = firstPointOf(message);
  if (!en.REFUSES.test(first) && !other.REFUSES.test(first)) return undefined;
  if (context.asks === 'works') return 'failure';
  if (context.asks || context.isLate || en.CONTENT.test(message.own)) return undefined;
  // Stopping an agent is not yet blaming it.
  return first === 'stop' || message.sentences[0]?.isQuestion ? 'doubt' : 'failure';
}

function ofPaste({ pastedError, sentences }: Message, context: Context): Complaint | undefined {
  if (!pastedError || !context.mayHaveEdited) return undefined;
  const isOurs = namesFile(pastedError, context) || sharedTopics(pastedError, context) > 1;
  if (isOurs) return context.isLate ? 'doubt' : 'failure';
  return sentences.length === 0 && !context.isLate ? 'doubt' : undefined;
}

/** The gravest thing that a reply holds against the turn before it. */
export function complaintIn(message: Message, context: Context): Complaint | undefined {
  const found = [ofRefusal(message, context)];
  let isNewTask = false;
  for (const sentence of message.sentences) {
    isNewTask ||= en.ELSEWHERE.test(sentence.text);
    for (const clause of sentence.clauses) {
      const blames = /\byour?\b/.test(clause) && !/\b(?:can|could|would) you\b/.test(clause);
      if (!isNewTask || blames) found.push(ofClause(clause, sentence, message, context));
    }
  }
  if (!isNewTask) found.push(ofPaste(message, context));
  if (!isNewTask && !context.asks && en.INSTEAD.test(message.own) && sharedTopics(message.own, context) > 0)
    found.push('doubt');
  return (['failure', 'partial', 'doubt'] as const).find((complaint) => found.includes(complaint));
}
