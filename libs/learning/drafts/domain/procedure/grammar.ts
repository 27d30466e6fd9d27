// Reads English sentences with a part-of-speech tagger.
import { createRequire } from 'node:module';
import type model from 'wink-eng-lite-web-model';
import type winkNlp from 'wink-nlp';
import { setOf, splitBefore } from '#libs/shared/kernel';
import { withJoinedVerbs } from './requests.js';
import { ENVIRONMENT, isFiller, isThing, spelledOut, verbOf } from './vocabulary.js';

interface Token {
  word: string;
  lemma: string;
  tag: string;
}

/** What a text, or a command, says. All words are in their plain form. */
export interface Reading {
  verbs: string[];
  /** Each run of nouns, such as "feature flag". */
  compounds: string[][];
  /** Each verb with a noun that it acts on. */
  deeds: [verb: string, noun: string][];
}

let tagger: ReturnType<typeof winkNlp> | undefined;

function tokensOf(text: string): Token[] {
  // The model takes a tenth of a second to load, and most processes never write a draft.
  const load = createRequire(import.meta.url);
  tagger ??= (load('wink-nlp') as typeof winkNlp)(load('wink-eng-lite-web-model') as typeof model, ['pos']);
  const tokens = tagger.readDoc(text).tokens();
  // These are only keys for `out`, whose declared types refuse `lemma`.
  const { lemma, pos } = tagger.its as unknown as Record<'lemma' | 'pos', () => string>;
  const [lemmas, tags] = [tokens.out(lemma), tokens.out(pos)];
  return tokens.out().map((word, at) => ({ word, lemma: lemmas[at] ?? word, tag: tags[at] ?? '' }));
}

/** Stands for a path, a number or an identifier, so that the sentence keeps its shape. */
const LITERAL = 'Q';
const LIGHT_VERBS = setOf(`
  be have do get go make take give put let come keep see look find say tell ask know think want need like use run work
  show seem pass fail stay leave try help mean happen wait open close check read call hit land match include exist finish
  commit test follow contain return become report serve hold bring turn set change
`);

export const singular = (word: string): string =>
  word
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=x|ss|ch|sh)(?<!cach)es$/, '')
    .replace(/(?<=...)(?<![sui]|ete)s$/, '');

function verbAt(clause: Token[], at: number): string | undefined {
  const [before, token, after] = [clause[at - 1], clause[at], clause[at + 1]];
  if (!token || /^(?:DET|ADJ|NUM)$/.test(before?.tag ?? '')) return undefined;
  // The tagger takes developers' verbs, and orders, for nouns.
  const isOrder = !before || /^(?:to|and|then|i)$/.test(before.word);
  const known = verbOf(token.word);
  if (known && (token.tag === 'VERB' || /ed$/.test(token.word) || (isOrder && !/s$/.test(token.word))))
    return known;
  const isOther =
    (token.tag === 'VERB' && !token.word.endsWith('ing')) ||
    (!before && token.tag === 'NOUN' && after?.tag === 'DET');
  return isOther && /^[a-z]{3,}$/.test(token.lemma) && !LIGHT_VERBS.has(token.lemma) && !isFiller(token.lemma)
    ? token.lemma
    : undefined;
}

function readClause(clause: Token[], reading: Reading): void {
  const verbs = clause.map((_token, at) => verbAt(clause, at));
  const isNoun = ({ word, tag }: Token, at: number) =>
    !verbs[at] &&
    !isFiller(word) &&
    (/^(?:NOUN|PROPN)$/.test(tag) || isThing(word) || ENVIRONMENT.test(word));
  const nouns = clause.map((token, at) => (isNoun(token, at) ? singular(spelledOut(token.word)) : ''));
  for (const run of splitBefore(nouns, (noun) => !noun)) reading.compounds.push(run.filter(Boolean));
  for (const [at, said] of verbs.entries()) {
    // To ask for "a new table" is to ask to add one.
    const verb =
      said ?? (clause[at]?.word === 'new' && nouns[at + 1] && !verbs.slice(0, at).some(Boolean) && 'add');
    if (!verb) continue;
    reading.verbs.push(verb);
    const isPassive =
      /ed$|t$/.test(clause[at]?.word ?? '') &&
      clause.slice(Math.max(0, at - 2), at).some(({ lemma }) => lemma === 'be');
    const next = clause.findIndex(
      ({ tag }, place) =>
        place > at && !nouns[place] && (!!verbs[place] || /^(?:ADP|AUX|[CS]CONJ|PART|VERB)$/.test(tag)),
    );
    const objects = isPassive ? nouns.slice(0, at) : nouns.slice(at + 1, next < 0 ? undefined : next);
    const noun = objects.findLast(Boolean);
    if (noun) reading.deeds.push([verb, noun]);
  }
}

export function readingOf(text: string): Reading {
  const plain = withJoinedVerbs(text.toLowerCase().replace(/`[^`]*`/g, '0'))
    .replace(/\bre-(?=\p{L})/gu, 're')
    .replace(/[^\s,;:!?()"]*[^\s.,;:!?()"]/g, (word) =>
      /^[a-z]{1,24}(?:['’][a-z]+)?$/.test(word) ? word.replace('’', "'") : LITERAL,
    );
  const reading: Reading = { verbs: [], compounds: [], deeds: [] };
  for (const clause of splitBefore(tokensOf(plain), ({ tag }) => tag === 'PUNCT'))
    readClause(
      clause.filter(({ tag }) => tag !== 'PUNCT'),
      reading,
    );
  return { ...reading, compounds: reading.compounds.filter(({ length }) => length > 0) };
}

/** The words of an identifier, such as `Get-FlakeRate.ps1`. */
export const partsOf = (identifier: string): string[] =>
  identifier
    .replace(/\.[a-z\d]{1,4}$/, '')
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase()
    .match(/[a-z][a-z\d]*/g) ?? [];
