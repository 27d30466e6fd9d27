// Says what a task is, in the words that its runs agree on.
import { getOrInsert } from '#libs/shared/kernel';
import { clausesOf, phrasesOf, type Phrase } from './requests.js';
import {
  commonest,
  ENVIRONMENT,
  isFiller,
  isThing,
  setOf,
  spelledOut,
  stemOf,
  synonymsOf,
  verbOf,
} from './vocabulary.js';

export interface Wording {
  requests: string[];
  summaries: string[];
  /** The text of the steps that the runs share, apart from routine ones. */
  done: string;
  /** The telling commands among them. */
  heads: string[][];
  /** What differs from run to run, and so names no task. */
  values: string[];
  argumentNames: string[];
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

const VAGUE_VERB =
  /^(?:fix|update|verify|validate|push|list|start|apply|pull|build|fetch|init|write|merge|move|format)$/;
/** An answer to any task reports on these. */
const REPORTED = setOf(
  'test tests smoke pr prs commit commits branch file files green clean healthy live day days error errors output diff lint',
);
const GENERAL_NAME = /^(?:name|path|file|number|environment|version|query|namespace|commit|date)(?:-\d+)?$/;
/** These run anything, so they tell nothing of a task. */
const RUNNERS = /^(?:npm|make|just|task|git|gh|kubectl|docker|curl|go|cargo|bash)$|[.]/;

/** A command with one of these verbs is what its task was for. */
const GOAL =
  /^(?:publish|deploy|rollback|restore|backfill|rotate|renew|reindex|redrive|revoke|onboard|offboard)$/;
/** A task that starts so adds something, whatever its prompts call that. */
const MAKES =
  /[ :-](?:new|revision|makemigrations|scaffold|g)(?: |$)|(?:generate|make|migrations)[ :](?:migration|add)/;
/** What these commands act on, which people seldom say. */
const SUBJECTS: [RegExp, string][] = [
  [/^(?:alembic|flyway|liquibase|goose|sqlx|diesel)|migrat/, 'migration'],
  [/^(?:changeset|npm|cargo|poetry|uv) publish|^twine upload|^gem push/, 'package'],
  [/^helm (?:upgrade|rollback|install)/, 'release'],
  [/^(?:npm install|go get|(?:poetry|uv|cargo|bundle|composer) (?:add|update|require))/, 'dependency'],
  [/backfill/, 'data'],
  [/^git cherry-pick/, 'fix'],
];

const wordsOfSteps = (done: string) =>
  done
    .replace(/<[\w-]+>|(?<!\S)-[\w-]+/g, ' ')
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

/** The verb of the kind that most runs and their steps use, then its synonyms that people used. */
function verbsOf({ requests, summaries, done, heads }: Wording): string[] {
  const [kinds, verbs] = [new Votes(), new Votes()];
  const vote = (verb: string, voter: string, score: number) => {
    kinds.add(synonymsOf(verb)[0] ?? verb, voter, score * (VAGUE_VERB.test(verb) ? 0.4 : 1));
    verbs.add(verb, voter, score);
  };
  for (const [texts, weight] of [
    [requests, 1],
    [summaries, 0.5],
  ] as const)
    for (const [run, text] of texts.entries())
      for (const [at, { verb }] of phrasesOf(text).entries())
        vote(verb, `${weight} ${run}`, weight * (at === 0 ? 1 : 0.3));
  const said = new Set(requests.flatMap(phrasesOf).map(({ verb }) => synonymsOf(verb)[0]));
  for (const verb of wordsOfSteps(done).flatMap((word) => verbOf(word) ?? []))
    vote(verb, 'steps', requests.length * (said.has(synonymsOf(verb)[0] ?? '') ? 0.25 : 0.1));
  if (heads.slice(0, 2).some((head) => MAKES.test(head.join(' '))))
    vote('add', 'first steps', requests.length * 0.4);
  for (const verb of wordsOfSteps(heads.flat().join(' ')).flatMap((word) => verbOf(word) ?? []))
    if (GOAL.test(verb)) vote(verb, 'steps', 0.6 + requests.length * 0.35);

  const kind = synonymsOf(kinds.ranked()[0]?.word ?? 'run');
  const used = verbs.ranked().filter(({ word }) => kind.includes(word));
  // The usual verb, if anyone used it.
  return [
    ...new Set([
      ...kind.slice(0, 1).filter((verb) => used.length !== 1 || used[0]?.word === verb),
      ...used.map(({ word }) => word),
    ]),
  ];
}

const worthOf = (word: string) => (isThing(word) ? 1.5 : verbOf(word) || ENVIRONMENT.test(word) ? 0.4 : 1);

/** The word that most runs act on, with those that usually stand next to it. */
function objectOf(wording: Wording, verbs: string[], fits: (word: string) => boolean): string[] {
  const { requests, summaries, done, heads } = wording;
  const inSteps = wordsOfSteps(done).map(stemOf);
  const [votes, mentions] = [new Votes(), new Votes()];
  const neighbours = new Map<string, [string, string]>();
  for (const [at, text] of [...requests, ...summaries].entries()) {
    const [run, weight] = [String(at % requests.length), at < requests.length ? 1 : 0.6];
    for (const words of clausesOf(text))
      for (const [place, word] of words.entries()) {
        const next = words[place + 1] ?? '';
        if (!fits(word) || (verbOf(word) && place === 0)) continue;
        votes.add(word, run, weight * worthOf(word));
        mentions.add(word, run, 1);
        if (fits(next)) neighbours.set(`${run} ${stemOf(word)} ${stemOf(next)}`, [word, next]);
      }
    for (const phrase of phrasesOf(text).filter(({ verb }) => verbs.includes(verb)))
      for (const word of phrase.object.filter(fits)) votes.add(word, run, weight * 1.5 * worthOf(word));
  }
  for (const { word } of votes.ranked())
    if (inSteps.some((stem) => stem.startsWith(stemOf(word))))
      votes.add(word, 'steps', (requests.length * worthOf(word)) / 4);
  const subject = SUBJECTS.find(
    ([pattern, noun]) => fits(noun) && heads.some((head) => pattern.test(head.join(' '))),
  )?.[1];
  if (subject) {
    votes.add(subject, 'subject', requests.length * 1.1);
    mentions.add(subject, 'subject', 2);
  }
  const enough = Math.min(requests.length, 2);
  const common = new Set(
    mentions.ranked().flatMap(({ word, score }) => (score >= enough ? stemOf(word) : [])),
  );
  const ranked = votes.ranked().map(({ word }) => word);
  const object = [...ranked.filter((word) => common.has(stemOf(word))), ...ranked.filter(isThing)].slice(
    0,
    1,
  );

  const beside = (side: 0 | 1) => {
    const edge = stemOf(object.at(side - 1) ?? '');
    const words = [...neighbours.values()]
      .filter((pair) => stemOf(pair[side]) === edge)
      .map((pair) => pair[1 - side] ?? '');
    const [word = '', count = 0] =
      commonest(words.filter((each) => !object.includes(each) && !(side === 0 && ENVIRONMENT.test(each)))) ??
      [];
    return { word, count, side };
  };
  while (object.length > 0 && object.length < 3) {
    const [best] = [beside(0), beside(1)].sort((left, right) => right.count - left.count);
    if (!best || best.count < Math.max(enough, (requests.length * object.length) / 3)) break;
    object.splice(best.side === 0 ? object.length : 0, 0, best.word);
  }
  return object;
}

/** The program that does the work: one with the verb as its subcommand, or that several steps run. */
function toolOf({ heads }: Wording, verbs: string[]): string | undefined {
  const tools = heads.filter((head) => head.length > 1 && !RUNNERS.test(head[0] ?? ''));
  const [tool, steps = 0] = commonest(tools.map(([program]) => program)) ?? [];
  return (
    tools.find((head) => head.some((word) => verbs.includes(word)))?.[0] ?? (steps > 1 ? tool : undefined)
  );
}

export function topicOf(wording: Wording): Topic {
  const { requests, heads, values, argumentNames } = wording;
  const verbs = verbsOf(wording);
  const [verb = 'run', ...synonyms] = verbs;
  const tool = toolOf(wording, verbs);
  const others = new Set([...values, verb, tool ?? ''].map(stemOf));
  const asked = requests.map((request) => new Set(clausesOf(request).flat().map(stemOf)));
  const isAskedAbout = (word: string) =>
    asked.filter((stems) => stems.has(stemOf(word))).length >= Math.max(2, requests.length / 2);
  const isNoun = (word: string) =>
    /^[a-z][a-z\d-]+$/.test(word) &&
    !/[^e]ed$|[^s]ly$|able$/.test(word.replace(/^table$/, '')) &&
    (!REPORTED.has(word) || isAskedAbout(word));
  const fits = (word: string) => isNoun(word) && !isFiller(word) && !others.has(stemOf(word));

  const said = objectOf(wording, verbs, fits);
  const fallbacks = [
    ...argumentNames.filter((name) => !GENERAL_NAME.test(name)),
    ...wordsOfSteps(heads[0]?.join(' ') ?? ''),
  ];
  const nouns =
    said.length > 0 ? said : fallbacks.filter((word) => fits(word) && !RUNNERS.test(word)).slice(0, 1);
  const namesTool = tool && nouns.length < 2 && !nouns.some((noun) => tool.startsWith(noun.slice(0, 4)));
  const object = namesTool ? [tool, ...nouns.map(spelledOut)] : nouns.map(spelledOut);

  const mentions = new Votes();
  for (const [run, request] of requests.entries())
    for (const word of clausesOf(request).flat().filter(fits)) mentions.add(word, String(run), 1);
  const used = new Set([...object, ...verbs].map(stemOf));
  const keywords = mentions
    .ranked()
    .flatMap(({ word, score }) => (score > 1 && !used.has(stemOf(word)) ? word : []));
  return object.length > 0
    ? { verb, object, synonyms: synonyms.slice(0, 2), keywords: keywords.slice(0, 5) }
    : { verb: 'run', object: [verb === 'run' ? 'task' : verb], synonyms: [], keywords: keywords.slice(0, 5) };
}
