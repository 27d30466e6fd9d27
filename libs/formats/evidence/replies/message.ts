import { setOf } from '#libs/shared/kernel';
import { anyOf } from '../pattern.js';
import { FILLER, TRIAL } from './english.js';
import { plainText } from './plain-text.js';

const MAX_CHARACTERS = 8000;
/** A verdict comes early. What follows in a long prompt describes the next task. */
const MAX_SENTENCES = 4;
const MAX_SENTENCE_CHARACTERS = 400;

const FENCED = /```[^]*?(?:```|$)/g;
const QUOTED =
  /"[^"\n]{1,300}"|“[^”\n]{1,300}”|„[^“\n]{1,300}“|«[^»\n]{1,300}»|「[^」\n]{1,300}」|`[^`\n]{1,300}`|(?<!\w)['‘][^'’\n]{1,300}['’](?!\w)/g;
const ERROR_LINE = anyOf([
  /^\s*(?:Uncaught |E {2,})?[\w.$]*(?:Error|Exception)\b(?::| \[| in thread)|^\s*(?:error|fatal|panic)(?:\[\w+\]| \w+\d)?:/,
  /^\s*(?:--- )?(?:FAIL|FAILED|ERROR)\b|^Traceback \(|^npm (?:ERR!|error)|^\s*[●✕✗×] |panicked at|^\[ERROR\]|^make.*\*\*\*|^Failures?:/,
  /^\S+[(:]\d+[,:)].*\b(?:error|undefined)\b|^(?:Tests:|=+) +\d+ failed|^\s*\d+:\d+\s+error\s|^Segmentation fault|^\*\* \(/,
]);
const PASTED_LINE = /^\s*(?:[>$#] |at \S+.*:\d|File "|\d{4}-\d\d-\d\d[T ]\d)|^(?: {4}|\t)/;

export interface Sentence {
  text: string;
  clauses: string[];
  isQuestion: boolean;
}

/** A prompt, parted into the person's own words and what they quote or paste. */
export interface Message {
  sentences: Sentence[];
  /** The same sentences as one text. */
  own: string;
  /** Output with an error in it. */
  pastedError?: string;
}

const CLAUSE_BREAK =
  /[,;:，、；()]| [-–—]+ |[–—]|(?<! even)(?= (?:but|however|except|although|though|aber|pero|mais|mas|ma|но) )|(?=\p{Extended_Pictographic})|(?<=\p{Extended_Pictographic})/u;

function sentenceOf(whole: string): Sentence {
  const text = whole.trim().slice(0, MAX_SENTENCE_CHARACTERS);
  const clauses = text
    .split(CLAUSE_BREAK)
    .flatMap((clause) => clause.replace(/^[¡¿ ]+|[.!?。… ]+$/g, '') || []);
  return { text, clauses, isQuestion: /\?[?!]*$/.test(text) };
}

export function readMessage(prompt: string): Message {
  const text = prompt.slice(0, MAX_CHARACTERS).replace(/\[(?:Image|Pasted text) #\d+[^\]\n]{0,40}\]/g, '');
  const lines = text.replace(FENCED, '\n').split('\n');
  const hasError = text.split('\n').some((line) => ERROR_LINE.test(line.slice(0, MAX_SENTENCE_CHARACTERS)));
  const firstError = lines.findIndex((line) => ERROR_LINE.test(line.slice(0, MAX_SENTENCE_CHARACTERS)));
  // Output runs from its first error to the end, but for a last paragraph in words.
  const isClosing = (index: number) => index === lines.length - 1 && !lines[index - 1]?.trim();
  const own = lines.filter(
    (line, index) =>
      !PASTED_LINE.test(line) &&
      (firstError < 0 || index < firstError || (index > firstError && isClosing(index))),
  );
  const sentences = plainText(own.join('\n').replace(QUOTED, ' … ').replaceAll('…', 'quoted'))
    .split(/(?<=[.!?]) |\n|(?<=。)|(?<=[!?])(?=[^\0-\x7f])/)
    .map(sentenceOf)
    .filter(({ clauses }) => clauses.length > 0)
    .slice(0, MAX_SENTENCES);
  return {
    sentences,
    own: sentences.map((each) => each.text).join(' '),
    pastedError: hasError ? text : undefined,
  };
}

/** A clause without the words that lead up to its point. */
export const pointOf = (clause: string): string => clause.replace(FILLER, '').replace(TRIAL, '');

const COMMON = setOf(`
  that this with from have what when where which there their then than they them your about into also just only some
  more make made does done should would could will please now the and for not but are was can you all any its has
  file code src lib app test spec add fix use get set new old change update error fail work run need want like
  machine locally click quoted because after before still again instead revert undo back line function wrong broken index main pass
`);

const stemOf = (word: string) => word.replace(/(?<=.{3})(?:ing|ed|es?|(?<!s)s)$/, '');
const COMMON_STEMS = new Set([...COMMON].map(stemOf));

/** The words that tell what a text is about, with names such as `parseDate` taken apart. */
export function topicsOf(text: string): Set<string> {
  const parted = text.slice(0, MAX_CHARACTERS).replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  const words = parted.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  return new Set(words.map(stemOf).filter((stem) => !COMMON_STEMS.has(stem)));
}
