// What a prompt asks for, apart from how its author said it.
import { mayHoldSecret } from '#libs/formats/audit';
import { oneLine } from '#libs/shared/kernel';
import type { Worked } from './actions.js';
import { isFiller, verbOf } from './vocabulary.js';

const MAX_REQUEST_LENGTH = 300;

const NAME = String.raw`(?!(?:CI|I|It|The|This|That|We|They|He|She|Everyone|Someone|Security|Support|Product)\b)\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?`;
const REPORTING =
  '(?:said|says|asked|asks|wants|needs|mentioned|reported|noticed|thinks|told|pinged|flagged|is asking)';
const GREETING =
  /^(?:(?:hey|hi|hello|hiya|yo|(?:good )?(?:morning|afternoon|evening))\b(?: (?:there|all|team|folks|claude|codex)\b| [\p{L}]+(?=[,!]))?|ok(?:ay)?\b|so\b|um+\b|ugh\b|sorry\b|quick (?:one|question|favou?r)\b|when you get a (?:sec|chance|minute)\b)[\s,!.:—–-]*/iu;
const ASKING =
  /\b(?:(?:can|could|would|will) (?:you|u|we)(?: please| just| mind)?|(?:i|we) (?:need|want|would like) you to|please|pls|plz|kindly|for me|real quick|asap|lol|btw)\b,?/gi;
const CLOSING =
  /[\s,—–-]*\b(?:thanks|thank you|thx|ty|tia|cheers|cc|let me know|lmk|much appreciated)\b[^.!?]*[.!?]*/gi;
const PEOPLE = [
  /(?<![\w/])@[\w.-]+(?![\w/.-])|\b[\w.+-]{1,64}@[a-z][\w-]*\.[a-z.]{2,}\b/gi,
  new RegExp(String.raw`\b${NAME}(?= ${REPORTING}\b| from (?:the )?\w+ (?:team|${REPORTING})|['’]s\b)`, 'gu'),
  new RegExp(
    String.raw`(?<=\b(?:[Aa]sk|[Tt]ell|[Pp]ing|[Pp]er|[Oo]nboard|[Oo]ffboard|[Gg]ive|by|for) )${NAME}\b`,
    'gu',
  ),
  new RegExp(String.raw`(?<=\b(?:[Tt]his is|[Ii]t['’]s|I['’]m) )${NAME}\b|\b${NAME}(?= here\b)`, 'gu'),
];
/** Redaction misses some passwords that are given in passing, and a published draft goes to every laptop. */
const CREDENTIAL =
  /\[REDACTED\]|\b(?:pw|pwd|pass(?:word|phrase|wd)?|token|creds)\b.{0,40}(?: is|[:=]) ?(?=\S*\d)\S{6}/i;
const PHRASAL: [RegExp, string][] = [
  [/\broll(?:ed|ing)?((?: \S+){0,3}?) back\b/gi, 'rollback$1'],
  [/\b(set|clean|back)(?:ed|ting|ing)? up\b/gi, '$1up'],
  [/\bcherry[ -]pick(?:ed)?\b/gi, 'backport'],
  [/\broll(?:ed|ing)? out\b/gi, 'deploy'],
  [/\bback(?:ed)? (?:it|this|that) out\b/gi, 'rollback'],
  [/\b(?:get rid of|rip(?:ped)? out)\b/gi, 'remove'],
  [/\b(?:spin|spun|stand|stood) up\b/gi, 'create'],
];

/** A name that the steps have too is a service's or a tool's, unless it is the run's own person. */
function withoutPeople(text: string, { steps, person }: Worked): string {
  const done = JSON.stringify(steps).toLowerCase();
  const own = new Set(
    person
      ?.toLowerCase()
      .replace(/@.*/, '')
      .match(/\p{L}{3,}/gu),
  );
  return PEOPLE.reduce(
    (rest, pattern) =>
      rest.replace(pattern, (name) => (done.includes(name.toLowerCase()) ? name : 'a teammate')),
    text.replace(/\b\p{Lu}\p{Ll}+\b/gu, (word) => (own.has(word.toLowerCase()) ? 'a teammate' : word)),
  );
}

const proseOf = (text: string) =>
  oneLine(text.replace(/```[^]*?(?:```|$)/g, ' ').replace(/(?<![.!?:,\s])[ \t]*\n/g, '. '));

/** The prompt on one line, without greetings, courtesies, pasted code and people's names. */
export function requestOf(run: Worked): string {
  let text = proseOf(run.prompt)
    .split(/(?<=[.!?]) /)
    .filter((sentence) => !CREDENTIAL.test(sentence) && !mayHoldSecret(sentence))
    .join(' ');
  while (GREETING.test(text)) text = text.replace(GREETING, '');
  text = withoutPeople(text.replace(CLOSING, '').replace(ASKING, ''), run)
    .replace(/\p{Extended_Pictographic}\ufe0f?|[:;]-?[)D](?!\S)|\ba teammate here\b[,.]?/gu, '')
    .replace(/\s+(?=[,.!?](?:\s|$))/g, '');
  const request = oneLine(text).replace(/^[\s,.!:—–-]+|[\s,.!?]+$/g, '');
  if (request.length <= MAX_REQUEST_LENGTH) return request;
  const start = request.slice(0, MAX_REQUEST_LENGTH);
  return (/^.{40,}(?=[.!?] )/.exec(start)?.[0] ?? start.replace(/\s\S*$/, '')).toWellFormed();
}

/** The start of the answer, where an agent says in plain words what it did. */
export const summaryOf = (run: Worked): string =>
  withoutPeople(proseOf(run.answer.slice(0, 300)).replace(CLOSING, ''), run);

/** With one word for each verb such as "roll back". */
export const withJoinedVerbs = (text: string): string =>
  PHRASAL.reduce((rest, [pattern, verb]) => rest.replace(pattern, verb), text);

/** The words of each clause, in lower case. Paths, versions and other literals are left out. */
export function clausesOf(text: string): string[][] {
  return withJoinedVerbs(text)
    .toLowerCase()
    .replace(/\bre-(?=\p{L})|['’](?:s|t|d|m|re|ll|ve)\b/gu, (part) => (part === 're-' ? 're' : ''))
    .split(/[.,;:!?](?:\s|$)|\s[—–-]\s|[()]/)
    .map((clause) =>
      clause
        .split(/\s+/)
        .map((word) => word.replace(/^["'*“]+|["'*”]+$/g, ''))
        .filter((word) => /^\p{L}[\p{L}\p{N}-]*$/u.test(word)),
    );
}

export interface Phrase {
  verb: string;
  /** The words that say what it acts on. */
  object: string[];
}

const DETERMINER = /^(?:the|an?|this|that|our|my|last|latest|new|bad|failed|every|each|of)$/;
const BOUNDARY =
  /^(?:for|to|in|on|from|with|and|so|because|since|before|after|that|which|is|are|at|into|as|then|it)$/;

/** Each verb that names work, with its object. After "the", such a word is a noun. */
export function phrasesOf(text: string): Phrase[] {
  return clausesOf(text).flatMap((words) => {
    const phrases: Phrase[] = [];
    let open: Phrase | undefined;
    for (const [at, word] of words.entries()) {
      const verb = verbOf(word);
      const isNoun = DETERMINER.test(words[at - 1] ?? '') || /[^s]s$/.test(word);
      if (BOUNDARY.test(word)) open = undefined;
      else if (verb && !open && !isNoun) phrases.push((open = { verb, object: [] }));
      else if (!isFiller(word)) open?.object.push(word);
    }
    return phrases;
  });
}
