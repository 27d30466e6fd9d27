import { eng } from 'stopword';
import { TRIGGER_LIMITS, type NearCopy } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import { Neighbours } from './neighbours.js';
import { NO_VECTORS, similarityByMeaning, similarityOf, type Compared, type VectorOf } from './similarity.js';
import { isUnspaced, lower, pairsOf, termOf, wordsOf } from './words.js';

/** Descriptions open with these, whatever they are about. */
const STOCK_WORDS =
  'use used using user skill when whenever ask want need mention say request trigger help task not any its also';
export const IGNORED = new Set([...eng, ...STOCK_WORDS.split(' ')].map(termOf));

/** A text is looked up by its heaviest terms, and compared with the few texts that share most of those. */
const TELLING_TERMS = 10;
const LATEST_PER_TERM = 30;
const COMPARISONS = 8;
const PAIRS_PER_TEXT = 3;
const TEXTS_PER_STEP = 25;
const WORDS_SHOWN = 5;
const MAX_NEAR_COPIES = 10;

/** Among real skills, most pairs below this share a product or a phrase, and no purpose. */
export const MIN_SIMILARITY = 0.33;
/** From here on, one text reads as the other with a few words changed. */
const NEAR_COPY = 0.6;

export interface SimilarPair<Item> {
  items: [Item, Item];
  similarity: number;
  words: string[];
}

interface Weighed<Item> extends Compared {
  item: Item;
  /** By term, heaviest first. */
  weights: Map<string, number>;
  words: Map<string, string>;
}

/** Each term of a text, with a word that it stands for. `terms` remembers the words met so far. */
function wordsByTerm(text: string, terms: Map<string, string>): Map<string, string> {
  const words = wordsOf(text, TRIGGER_LIMITS.comparedChars).flatMap((word) =>
    isUnspaced(word) ? pairsOf(word) : word.split('-'),
  );
  const found = new Map<string, string>();
  for (const word of words) {
    const term = terms.get(word) ?? termOf(word);
    terms.set(word, term);
    if (word.length > 1 && !IGNORED.has(term)) found.set(term, word);
  }
  return found;
}

const heaviestFirst = <Key>(weights: Iterable<readonly [Key, number]>) =>
  [...weights].sort((left, right) => right[1] - left[1]);

function weigh<Item>(
  text: Omit<Weighed<Item>, 'weights'>,
  rarityOf: (term: string) => number,
): Weighed<Item> {
  const rarities = heaviestFirst([...text.words.keys()].map((term) => [term, rarityOf(term)] as const));
  const length = Math.hypot(...rarities.map(([, rarity]) => rarity));
  return { weights: new Map(rarities.map(([term, rarity]) => [term, rarity / length])), ...text };
}

/** Among a few texts every word is common, so they are weighed as if among more. */
const rarityAmong = (texts: number, holders: number) => Math.log(1 + Math.max(texts, 100) / holders);

function compare<Item>(earlier: Weighed<Item>, later: Weighed<Item>): SimilarPair<Item> {
  const shared = [...later.weights.keys()].filter((term) => earlier.weights.has(term)).slice(0, WORDS_SHOWN);
  const words = shared.map((term) => lower(later.words.get(term) ?? term));
  return { items: [earlier.item, later.item], similarity: similarityOf(later, earlier), words };
}

/**
 * Finds the items whose texts say much the same. Each is compared in full with only a few, so a pair that
 * shares only common words can be missed. It yields in small steps, between which a server can do other work.
 */
export function* similarPairs<Item>(
  items: readonly Item[],
  textOf: (item: Item) => string,
  mayPair: (left: Item, right: Item) => boolean,
  vectorOf: VectorOf = NO_VECTORS,
): Generator<SimilarPair<Item>[]> {
  const texts: Omit<Weighed<Item>, 'weights'>[] = [];
  const terms = new Map<string, string>();
  const spread = new Map<string, number>();
  for (const item of items) {
    const words = wordsByTerm(textOf(item), terms);
    for (const term of words.keys()) spread.set(term, (spread.get(term) ?? 0) + 1);
    if (texts.push({ item, words, vector: vectorOf(textOf(item)) }) % TEXTS_PER_STEP === 0) yield [];
  }

  const rarityOf = (term: string) => rarityAmong(items.length, spread.get(term) ?? 1);
  const holders = new Map<string, Weighed<Item>[]>();
  let found: SimilarPair<Item>[] = [];
  const neighbours = new Neighbours<Weighed<Item>>();
  for (const [index, read] of texts.entries()) {
    const text = weigh(read, rarityOf);

    const shared = new Map<Weighed<Item>, number>();
    const telling = [...text.weights.keys()].filter((term) => spread.get(term) !== 1).slice(0, TELLING_TERMS);
    for (const term of telling) {
      const rarity = rarityOf(term);
      const others = holders.get(term) ?? [];
      for (const other of others) shared.set(other, (shared.get(other) ?? 0) + rarity);
      if (others.push(text) > LATEST_PER_TERM) others.shift();
      holders.set(term, others);
    }
    const byWords = heaviestFirst(shared).map(([other]) => other);
    const byMeaning = text.vector ? neighbours.add(text, text.vector, LATEST_PER_TERM) : [];
    const others = [byWords, byMeaning].flatMap((some) =>
      some.filter((other) => mayPair(other.item, text.item)).slice(0, COMPARISONS),
    );
    const pairs = [...new Set(others)]
      .map((other) => compare(other, text))
      .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
      .sort((left, right) => right.similarity - left.similarity);
    found.push(...pairs.slice(0, PAIRS_PER_TEXT));
    if ((index + 1) % TEXTS_PER_STEP > 0) continue;
    yield found;
    found = [];
  }
  yield found;
}

export interface Summary {
  key: string;
  description: string;
}

const wordsOfSummaries = new WeakMap<Summary, Map<string, string>>();

/** For each candidate, the skills under other keys whose descriptions it nearly copies, closest first. It misses none. */
export function* nearCopiesOf(
  candidates: readonly Summary[],
  skills: readonly Summary[],
  vectorOf: VectorOf = NO_VECTORS,
  least = NEAR_COPY,
): Generator<void, NearCopy[][]> {
  type Text = Omit<Weighed<string>, 'weights'>;
  const terms = new Map<string, string>();
  const texts = new Map<Summary, Text>();
  // A candidate is often among the skills too.
  const read = (skill: Summary): Text =>
    getOrInsert(texts, skill, () => ({
      item: skill.key,
      words: getOrInsert(wordsOfSummaries, skill, () => wordsByTerm(skill.description, terms)),
      vector: vectorOf(skill.description),
    }));
  const holders = new Map<string, Text[]>();
  const embedded: Text[] = [];
  for (const skill of skills) {
    const text = read(skill);
    if (text.vector) embedded.push(text);
    for (const term of text.words.keys()) getOrInsert(holders, term, () => []).push(text);
    yield;
  }

  const rarityOf = (term: string) => rarityAmong(skills.length, holders.get(term)?.length ?? 1);
  const weighed = new Map<Text, Weighed<string>>();
  const found: NearCopy[][] = [];
  for (const candidate of candidates) {
    const text = weigh(read(candidate), rarityOf);
    const shared = new Map<Text, number>();
    let unseen = 1;
    for (const [term, weight] of text.weights) {
      // The commonest terms cost the most to look up, and make no copy by themselves.
      if (unseen < least ** 2 / 2) break;
      unseen -= weight ** 2;
      for (const other of holders.get(term) ?? []) shared.set(other, (shared.get(other) ?? 0) + weight ** 2);
      yield;
    }
    for (const other of text.vector ? embedded : []) {
      if (similarityByMeaning(text.vector, other.vector) >= least) shared.set(other, 1);
      yield;
    }
    const copies: NearCopy[] = [];
    for (const [other, share] of shared) {
      // A cosine is at most the root of the share that both have.
      if (share + unseen < least ** 2 || other.item === candidate.key) continue;
      const { similarity, words } = compare(
        getOrInsert(weighed, other, () => weigh(other, rarityOf)),
        text,
      );
      if (similarity >= least)
        copies.push({ key: other.item, similarity: Math.round(similarity * 100) / 100, words });
      yield;
    }
    found.push(copies.sort((left, right) => right.similarity - left.similarity).slice(0, MAX_NEAR_COPIES));
  }
  return found;
}
