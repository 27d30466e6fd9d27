import { isUnspaced, parseQuery, wordsOf } from '#libs/formats/search';
import { compareText, getOrInsert } from '#libs/shared/kernel';
import { peopleIn, quorumIn, type Asker } from './people.js';
import { likenessOf, REQUEST_CHARACTERS, type Request } from './request.js';

const SAME_NEED = 0.12;
/** A request is compared with so many of a group's first, which keeps a group from drifting. */
const FOUNDERS = 4;
const MAX_PHRASE_WORDS = 12;
const MAX_PHRASES = 6;

export interface Ask extends Asker {
  query: string;
  request: Request;
}

export interface Group<Some> {
  asks: readonly Some[];
  phrases: string[];
}

function* cluster<Some extends Ask>(asks: readonly Some[]): Generator<void, Some[][]> {
  const groups: { founders: Request[]; members: Some[] }[] = [];
  const byText = new Map<string, Some[]>();
  for (const ask of asks) {
    const { query, request } = ask;
    getOrInsert(byText, query, () => {
      let [nearest, best]: [(typeof groups)[number] | undefined, number] = [undefined, SAME_NEED];
      for (const group of groups) {
        const sum = group.founders.reduce((total, founder) => total + likenessOf(request, founder), 0);
        const mean = sum / group.founders.length;
        if (mean > best) [nearest, best] = [group, mean];
      }
      if (!nearest) groups.push((nearest = { founders: [], members: [] }));
      if (nearest.founders.length < FOUNDERS) nearest.founders.push(request);
      return nearest.members;
    }).push(ask);
    yield;
  }
  return groups.map(({ members }) => members);
}

/** The terms of a word that says something. A query of function words alone keeps them, so one is set beside it. */
const termsIn = (word: string) =>
  parseQuery(`${word} 0`).filter(({ isTyped, term }) => isTyped && term !== '0');

/** Its words, and the characters of a script that has no spaces. */
const piecesOf = (query: string) =>
  wordsOf(query, REQUEST_CHARACTERS).flatMap((word) =>
    isUnspaced(word) ? Array.from(word) : word.toLowerCase(),
  );

const joined = (words: string[]) =>
  words.reduce(
    (text, word, at) => text + (isUnspaced(word) && isUnspaced(words[at - 1] ?? '') ? '' : ' ') + word,
  );

interface Use<Some> {
  words: string[];
  asks: Some[];
}

/** Every run of words that begins and ends with one that says something. Lone words of one stem count together. */
function* usesOfPhrases<Some extends Ask>(asks: readonly Some[]): Generator<void, Use<Some>[]> {
  const uses = new Map<string, Use<Some>>();
  const stems = new Map<string, string>();
  const stemOf = (word = '') =>
    getOrInsert(stems, word, () =>
      termsIn(word)
        .map(({ term }) => term)
        .join('-'),
    );
  for (const ask of asks) {
    const all = piecesOf(ask.query);
    for (let start = 0; start < all.length; start++) {
      if (!stemOf(all[start])) continue;
      for (let end = start + 1; end <= Math.min(all.length, start + MAX_PHRASE_WORDS); end++) {
        if (!stemOf(all[end - 1])) continue;
        const words = all.slice(start, end);
        const id = words.length === 1 ? stemOf(words[0]) : words.join(' ');
        const use = getOrInsert(uses, id, () => ({ words, asks: [] }));
        if (words.join(' ').length < use.words.join(' ').length) use.words = words;
        use.asks.push(ask);
      }
    }
    yield;
  }
  return [...uses.values()];
}

/** The longest phrases that a quorum wrote. One that adds no word to those before it is left out. */
function* commonPhrases(asks: readonly Ask[], minPeople: number): Generator<void, string[]> {
  const common = (yield* usesOfPhrases(asks))
    .filter((use) => use.asks.length >= minPeople)
    .map((use) => ({ ...use, people: peopleIn(quorumIn(use.asks, minPeople)) }))
    .filter(({ people }) => people > 0)
    .sort(
      (left, right) =>
        right.words.length - left.words.length ||
        right.people - left.people ||
        compareText(left.words.join(' '), right.words.join(' ')),
    );
  const told = new Set<string>();
  const phrases: string[] = [];
  for (const { words } of common) {
    const terms = words.flatMap(termsIn).map(({ term }) => term);
    if (terms.every((term) => told.has(term))) continue;
    for (const term of terms) told.add(term);
    if (phrases.push(joined(words)) === MAX_PHRASES) break;
    yield;
  }
  return phrases;
}

/** The needs that enough people have, each in words that as many wrote. The most widely felt comes first. */
export function* groupsOf<Some extends Ask>(
  asks: readonly Some[],
  minPeople: number,
): Generator<void, Group<Some>[]> {
  const groups: Group<Some>[] = [];
  for (const members of yield* cluster(asks)) {
    const counted = quorumIn(members, minPeople);
    const phrases = yield* commonPhrases(counted, minPeople);
    if (phrases.length > 0) groups.push({ asks: counted, phrases });
  }
  return groups.sort(
    (left, right) => peopleIn(right.asks) - peopleIn(left.asks) || right.asks.length - left.asks.length,
  );
}
