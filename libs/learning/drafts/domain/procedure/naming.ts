// Says what a task is, in the words that its runs agree on.
import { getOrInsert } from '#libs/shared/kernel';
import { clausesOf, phrasesOf, type Phrase } from './requests.js';
import { commonest, isFiller, stemOf, verbOf } from './vocabulary.js';

export interface Wording {
  requests: string[];
  summaries: string[];
  /** The text of the steps that the runs share. */
  done: string;
  /** The telling commands among them. */
  heads: string[][];
  /** What differs from run to run, and so names no task. */
  values: string[];
}

export interface Topic extends Phrase {
  /** Other verbs by which people asked for it. */
  synonyms: string[];
  /** Other words that several requests have. */
  keywords: string[];
}

class Votes {
  private readonly byStem = new Map<string, { forms: string[]; scores: Map<string, number> }>();

  /** Each voter counts once for a word, with its highest score. */
  add(word: string, voter: string, score: number): void {
    const { forms, scores } = getOrInsert(this.byStem, stemOf(word), () => ({
      forms: [],
      scores: new Map(),
    }));
    forms.push(word);
    scores.set(voter, Math.max(score, scores.get(voter) ?? 0));
  }

  ranked(): { word: string; score: number }[] {
    return [...this.byStem.values()]
      .map(({ forms, scores }) => ({
        word: commonest(forms)?.[0] ?? '',
        score: [...scores.values()].reduce((sum, score) => sum + score, 0),
      }))
      .sort((left, right) => right.score - left.score);
  }
}

const VAGUE_VERB = /^(?:fix|update|verify|validate|push|list|start|apply|pull|build)$/;

function verbsOf({ requests, summaries, heads }: Wording): Votes {
  const votes = new Votes();
  for (const [texts, weight] of [
    [requests, 1],
    [summaries, 0.7],
  ] as const)
    for (const [run, text] of texts.entries())
      for (const [at, { verb }] of phrasesOf(text).entries())
        votes.add(
          verb,
          `${weight} ${run}`,
          weight * (at === 0 ? 1 : 0.3) * (VAGUE_VERB.test(verb) ? 0.6 : 1),
        );
  for (const verb of heads
    .flat()
    .flatMap((word) => word.split(/[-_:.]/).flatMap((part) => verbOf(part) ?? [])))
    votes.add(verb, 'steps', 0.25);
  return votes;
}

/** The word that is acted on, with those that usually stand next to it. */
function objectOf(wording: Wording, verb: string, fits: (word: string) => boolean): string[] {
  const { requests, summaries, done } = wording;
  const texts = [...requests, ...summaries];
  const inSteps = new Set(done.match(/\p{L}+/gu)?.map(stemOf));
  const votes = new Votes();
  const neighbours: [string, string][] = [];
  for (const [at, text] of texts.entries()) {
    const vote = (word: string, score: number) => {
      votes.add(
        word,
        String(at),
        score * (at < requests.length ? 1 : 0.6) * (inSteps.has(stemOf(word)) ? 1.3 : 1),
      );
    };
    const pairs = new Map<string, [string, string]>();
    for (const words of clausesOf(text))
      for (const [place, word] of words.entries()) {
        const next = words[place + 1] ?? '';
        if (fits(word) && !(verbOf(word) && /(?:ed|ing)$/.test(word))) vote(word, verbOf(word) ? 0.5 : 1);
        if (fits(word) && fits(next) && (place > 0 || !verbOf(word)))
          pairs.set(`${word} ${next}`, [word, next]);
      }
    neighbours.push(...pairs.values());
    for (const [place, phrase] of phrasesOf(text).entries())
      if (place === 0 || phrase.verb === verb) for (const word of phrase.object.filter(fits)) vote(word, 2);
  }
  const [first, second] = votes.ranked();
  if (!first) return [];
  const object = [first.word];
  const beside = (side: 0 | 1) => {
    const edge = stemOf(object.at(side - 1) ?? '');
    const words = neighbours
      .filter((pair) => stemOf(pair[side]) === edge)
      .map((pair) => pair[1 - side] ?? '');
    const [word = '', count = 0] =
      commonest(words.filter((each) => !object.includes(each) && !/ed$/.test(each))) ?? [];
    return { word, count, side };
  };
  while (object.length < 3) {
    const [best] = [beside(0), beside(1)].sort((left, right) => right.count - left.count);
    if (!best || best.count < Math.min(requests.length, Math.max(2, (requests.length * object.length) / 3)))
      break;
    object.splice(best.side === 0 ? object.length : 0, 0, best.word);
  }
  const isClose = second && requests.length > 1 && second.score * 2 >= first.score && !verbOf(second.word);
  return object.length === 1 && isClose ? [second.word, first.word] : object;
}

export function topicOf(wording: Wording): Topic {
  const { requests, heads, values } = wording;
  const [{ word: verb } = { word: 'run' }] = verbsOf(wording).ranked();
  const varying = new Set(values.map(stemOf));
  const fits = (word: string) =>
    !isFiller(word) && !varying.has(stemOf(word)) && stemOf(word) !== stemOf(verb);
  const said = objectOf(wording, verb, (word) => fits(word) && /^[a-z][a-z\d-]*$/.test(word));
  const object =
    said.length > 0 ? said : ((heads[0] ?? ['task']).join(' ').match(/[A-Za-z]\w+/g) ?? []).filter(fits);

  const mentions = new Votes();
  for (const [run, request] of requests.entries())
    for (const word of clausesOf(request).flat().filter(fits)) mentions.add(word, String(run), 1);
  const synonyms = new Set(requests.flatMap((request) => phrasesOf(request)[0]?.verb ?? []).filter(fits));
  const used = new Set([...object, ...synonyms].map(stemOf));
  return {
    verb,
    object,
    synonyms: [...synonyms].slice(0, 3),
    keywords: mentions
      .ranked()
      .flatMap(({ word, score }) => (score > 1 && !used.has(stemOf(word)) ? word : []))
      .slice(0, 6),
  };
}
