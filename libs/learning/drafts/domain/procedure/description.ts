// Says when to use a draft, in the terms that its runs' people used.
import { clausesOf } from './requests.js';
import type { Topic } from './naming.js';
import { listOf } from './steps-text.js';
import { stemOf } from './vocabulary.js';

const MAX_EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 120;

const spoken = (verb: string) => verb.replace(/^(roll|set|clean|back)(back|up)$/, '$1 $2');
const plain = (text: string) => text.replaceAll('`', '').replaceAll('"', "'");

export function taskOf({ verb, object }: Topic, synonyms: string[] = []): string {
  const verbs = listOf([verb, ...synonyms].map(spoken), 'or');
  if (object[0] === 'with') return `${verbs} ${object.join(' ')}`;
  const article = /[^su]s$|^data$/.test(object.at(-1) ?? '')
    ? 'the'
    : /^[aeio]|^un(?!i)/.test(object[0] ?? '')
      ? 'an'
      : 'a';
  return `${verbs} ${article} ${object.join(' ')}`;
}

/** Whole sentences, one of a request at most, with the most of the task's own words. */
function examplesOf({ verb, synonyms, object, keywords }: Topic, requests: string[]): string[] {
  const weights = new Map([
    ...keywords.map((word) => [stemOf(word), 1] as const),
    ...[verb, ...synonyms, ...object.filter((word) => word !== 'with')].map(
      (word) => [stemOf(word), 2] as const,
    ),
  ]);
  const rated = (sentence: string, at: number) => {
    const words = clausesOf(sentence).flat();
    const score = [...new Set(words.map(stemOf))].reduce((sum, stem) => sum + (weights.get(stem) ?? 0), 0);
    const isClear =
      words.length > 3 &&
      sentence.length <= MAX_EXAMPLE_LENGTH &&
      !/teammate|\[REDACTED|[{}<>]/.test(sentence);
    return isClear ? { sentence, score: score + (at === 0 ? 0.5 : -1.5) } : [];
  };
  const byScore = (left: { score: number }, right: { score: number }) => right.score - left.score;
  return [...new Set(requests)]
    .flatMap(
      (request) =>
        plain(request)
          .split(/[.!?;]+(?:\s|$)/)
          .flatMap(rated)
          .sort(byScore)[0] ?? [],
    )
    .sort(byScore)
    .filter(({ score }, at) => score > (at < 2 ? 0 : 1))
    .slice(0, MAX_EXAMPLES)
    .map(({ sentence }) => `"${sentence.trim()}"`);
}

export function descriptionOf(topic: Topic, requests: string[], tools: string[]): string {
  const examples = requests.length > 1 ? examplesOf(topic, requests) : [];
  return [
    `Use when asked to ${taskOf(topic, topic.synonyms)}`,
    examples.length > 0 ? `, or for requests such as ${listOf(examples, 'or')}.` : '.',
    tools.length > 0
      ? ` Runs ${listOf(
          tools
            .filter((tool) => !/[<>]/.test(tool))
            .slice(0, 4)
            .map(plain),
          'and',
        )}.`
      : '',
  ]
    .join('')
    .slice(0, 1000);
}
