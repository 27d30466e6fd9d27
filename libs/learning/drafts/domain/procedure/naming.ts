// Says what a task is: a verb and an object that stood together in some run, and that most runs support.
import { getOrInsert, setOf } from '#libs/shared/kernel';
import { isTelling, nameOf, type Action } from './actions.js';
import { WEIGHT } from './commands.js';
import { partsOf, readingOf, singular, type Reading } from './grammar.js';
import { nameIn } from './step-titles.js';
import { commonest, ENVIRONMENT, isFiller, isThing, spelledOut, synonymsOf, verbOf } from './vocabulary.js';

export interface Wording {
  /** By run: its request, its answer and its commit messages. */
  runs: { request: string; accounts: string[] }[];
  /** The steps that the runs share. */
  steps: { action: Action; line: string }[];
  /** What differs from run to run, and so names no task. */
  values: string[];
}

export interface Topic {
  verb: string;
  /** Or "with" and a tool, if the runs agree on no object. */
  object: string[];
  /** Other verbs by which people asked for it. */
  synonyms: string[];
  /** Other nouns that several runs have. */
  keywords: string[];
}

/** These are a part of many tasks, and the point of few. */
const VAGUE_VERB =
  /^(?:fix|update|verify|validate|push|list|start|stop|apply|pull|build|fetch|init|write|merge|move|format|install|generate|audit|load|diff)$/;
/** An answer to any task reports on these. */
const REPORTED = setOf(`
  test smoke pr commit branch file error output diff lint second minute hour day week month year morning night people
  problem issue reason cause case name line note code script tool bin src lib run dry main rest end top part lot half
  step result status
`);
/** These run anything, so they tell nothing of a task. */
const RUNNERS = /^(?:npm|make|just|task|git|gh|kubectl|docker|curl|go|bash|rails|rake|manage|aws|gcloud|az)$/;
/** What well-known commands are for, which people seldom say. */
const PURPOSES: [RegExp, string, string][] = [
  [
    /^alembic revision|makemigrations|migrations? (?:add|new|create)|(?:generate|make)[ :]migration|migrate dev/,
    'add',
    'migration',
  ],
  [/^(?:changeset|npm|cargo|poetry|uv) publish|^twine upload|^gem push/, 'publish', 'package'],
  [/^helm (?:upgrade|install)/, 'deploy', 'release'],
  [/^helm rollback/, 'rollback', 'release'],
  [
    /^(?:npm (?:install|update)|go get|(?:poetry|uv|cargo|bundle|composer) (?:add|update|require))/,
    'upgrade',
    'dependency',
  ],
  [/^git cherry-pick/, 'backport', 'fix'],
];

const purposeOf = (action: Action) =>
  isTelling(action) ? PURPOSES.find(([name]) => name.test(nameOf(action))) : undefined;

const kindOf = (verb: string) => synonymsOf(verb)[0] ?? verb;
const EMPTY: Reading = { verbs: [], compounds: [], deeds: [] };

/** A command says what it does in its name, its switches and the files that it always takes. */
function readCommand(action: Action, line: string): Reading {
  const own = line.split(/ [|>]|\n/)[0] ?? '';
  const names = own.match(/(?<=\s)(?:--[a-z]+(?:-[a-z]+)+(?= -|$)|[a-z-]+\.[a-z]+(?=\s|$))/g) ?? [];
  const reading: Reading = { verbs: [], compounds: [], deeds: [] };
  for (const name of [nameIn(action, line), ...names]) {
    const words = name
      .split(' ')
      .flatMap(partsOf)
      .filter((word) => !RUNNERS.test(word));
    const verbs = words.map((word) => (/s$/.test(word) ? undefined : verbOf(word)));
    const at = words.includes('new') ? words.indexOf('new') : verbs.findIndex(Boolean);
    const nouns = words.flatMap((word, place) =>
      place === at ? [] : singular(spelledOut(word.replace(/ctl$/, ''))),
    );
    const [verb, noun] = [words[at] === 'new' ? 'add' : verbs[at], nouns.at(-1)];
    if (verb) reading.verbs.push(verb);
    if (verb && noun) reading.deeds.push([verb, noun]);
    reading.compounds.push(nouns);
  }
  return reading;
}

/** A file of another name in each run, as in `rules/<name>.yml`, is one more of what its folder holds. */
function readEdit(line: string): Reading {
  const nouns = line
    .replace(/<[\w-]+>/g, '')
    .split('/')
    .flatMap(partsOf)
    .map(singular);
  const folder = /(?:^|\/)([a-z]{3,}s)\/(?:[\w-]+\/)?[^/]*<[^/]*$/.exec(line)?.[1];
  return {
    verbs: [],
    compounds: nouns.map((noun) => [noun]),
    deeds: folder ? [['add', singular(folder)]] : [],
  };
}

/** The support of each word. A witness counts once for it, with its highest weight. */
class Support {
  private readonly byWord = new Map<string, Map<string, number>>();

  add(word: string, witness: string, weight: number): void {
    const weights = getOrInsert(this.byWord, word, () => new Map<string, number>());
    weights.set(witness, Math.max(weight, weights.get(witness) ?? 0));
  }

  of(word: string): number {
    return [...(this.byWord.get(word)?.values() ?? [])].reduce((sum, weight) => sum + weight, 0);
  }

  ranked(): string[] {
    return [...this.byWord.keys()].sort((left, right) => this.of(right) - this.of(left));
  }
}

/** Each run has a weight of 1/n as a witness, and the steps are one more. */
class Testimony {
  readonly kinds = new Support();
  readonly verbs = new Support();
  readonly nouns = new Support();
  readonly deeds = new Support();
  readonly compounds = new Support();
  /** How many runs say each noun. */
  readonly said = new Support();

  constructor(private readonly fits: (noun: string) => boolean) {}

  hear({ verbs, compounds, deeds }: Reading, witness: string, weight: number): void {
    const nouns = compounds.flat().filter(this.fits);
    for (const [at, verb] of verbs.entries()) {
      const worth = weight * (at === 0 ? 1 : 0.6) * (VAGUE_VERB.test(verb) ? 0.35 : verbOf(verb) ? 1 : 0.5);
      this.kinds.add(kindOf(verb), witness, worth);
      this.verbs.add(verb, witness, worth);
      // As in "the certificate expires, so renew it".
      for (const noun of nouns) this.deeds.add(`${kindOf(verb)} ${noun}`, witness, weight * 0.25);
    }
    for (const noun of nouns) this.nouns.add(noun, witness, weight);
    for (const [verb, noun] of deeds)
      if (this.fits(noun)) this.deeds.add(`${kindOf(verb)} ${noun}`, witness, weight);
    for (const words of compounds)
      for (const [at, word] of words.slice(1).entries())
        if (this.fits(words[at] ?? '')) this.compounds.add(`${words[at] ?? ''} ${word}`, witness, 1);
  }
}

function testimonyOf({ runs, steps, values }: Wording): Testimony {
  const asked = runs.map(({ request }) => readingOf(request));
  const others = new Set(values.map((value) => singular(spelledOut(value.toLowerCase()))));
  const isAskedAbout = (noun: string) =>
    asked.filter(({ compounds }) => compounds.flat().includes(noun)).length >= Math.max(2, runs.length / 3);
  const heard = new Testimony(
    (noun) =>
      /^[a-z][a-z\d]+$/.test(noun) &&
      !isFiller(noun) &&
      !others.has(noun) &&
      (!REPORTED.has(noun) || (noun === 'test' && isAskedAbout(noun))),
  );
  const share = 1 / Math.max(2, runs.length);
  for (const [run, { accounts }] of runs.entries())
    for (const [at, reading] of [asked[run] ?? EMPTY, ...accounts.map(readingOf)].entries()) {
      heard.hear(reading, `${run} ${at === 0}`, share * (at === 0 ? 1 : 0.7));
      for (const noun of reading.compounds.flat()) heard.said.add(noun, String(run), 1);
    }
  const hasPurpose = steps.some(({ action }) => purposeOf(action));
  for (const [at, { action, line }] of steps.entries()) {
    const [, verb, noun] = purposeOf(action) ?? [];
    if (verb && noun)
      heard.hear({ verbs: [verb], compounds: [[noun]], deeds: [[verb, noun]] }, 'purpose', 0.8);
    if (action.weight === WEIGHT.routine) continue;
    const reading = action.kind === 'edit' ? readEdit(line) : readCommand(action, line);
    heard.hear(reading, 'steps', 0.25);
    // What several steps handle is what the task is about.
    for (const word of new Set(line.split(/[ /]/).flatMap(partsOf).map(singular)))
      if (heard.nouns.of(word) > 0) heard.nouns.add(word, `step ${at}`, 0.1);
    // A task that begins by making something adds that, whatever its people call it.
    const made = reading.deeds.find(([each, object]) => each === 'add' && heard.nouns.of(object) > 0)?.[1];
    if (made && at === 0 && !hasPurpose)
      heard.hear({ verbs: ['add'], compounds: [[made]], deeds: [['add', made]] }, 'start', 0.3);
  }
  return heard;
}

/** The well-known program that most steps run. A project's own script has a name that says little outside it. */
function toolOf({ steps }: Wording): [string, number] | undefined {
  const tools = steps.flatMap(({ action, line }) => {
    const [program = ''] = action.head;
    const [tool = ''] = partsOf(program);
    const isOwn = line.includes(`/${program}`) || /ctl$|tool$/.test(tool);
    const isNamed = !isOwn && !RUNNERS.test(tool) && !verbOf(tool) && !isFiller(tool);
    return isNamed ? Array<string>(purposeOf(action) ? 2 : 1).fill(tool) : [];
  });
  return commonest(tools);
}

/** A noun that stood before the object in several runs, or else the tool that does the work. */
function qualifierOf(noun: string, heard: Testimony, wording: Wording): string[] {
  const usual = heard.compounds
    .ranked()
    .find((pair) => pair.endsWith(` ${noun}`) && heard.compounds.of(pair) > 2);
  const [tool = '', steps = 0] = toolOf(wording) ?? [];
  const isTool = steps + heard.said.of(tool) > 1 && steps > 0 && !tool.startsWith(noun.slice(0, 4));
  return usual ? usual.split(' ', 1) : isTool ? [tool] : [];
}

/** A phrase with less support than this is a guess. */
const CONVINCING = 0.04;

export function topicOf(wording: Wording): Topic {
  const heard = testimonyOf(wording);
  const programs = new Set(wording.steps.flatMap(({ action }) => partsOf(action.head[0] ?? '').slice(0, 1)));
  const scoreOf = (deed: string) => {
    const [kind = '', noun = ''] = deed.split(' ');
    const worth = isThing(noun) ? 1.5 : programs.has(noun) ? 0.3 : heard.said.of(noun) > 0 ? 1 : 0.5;
    return heard.kinds.of(kind) * heard.nouns.of(noun) * worth * heard.deeds.of(deed) ** 0.4;
  };
  const [best] = heard.deeds
    .ranked()
    .filter((deed) => !ENVIRONMENT.test(deed.split(' ')[1] ?? ''))
    .filter((deed) => new Set(deed.split(' ').map((word) => kindOf(verbOf(word) ?? word))).size > 1)
    .sort((left, right) => scoreOf(right) - scoreOf(left));
  const [tool] = toolOf(wording) ?? [];
  const isGuess = !best || (!!tool && scoreOf(best) < CONVINCING);
  const [kind = 'work', noun = ''] = isGuess ? heard.kinds.ranked() : best.split(' ');
  const used = heard.verbs.ranked().filter((each) => kindOf(each) === kind);
  // The usual verb of its kind, if it has nearly as much support as the likeliest.
  const isUsual = heard.verbs.of(kind) * 2 >= heard.verbs.of(used[0] ?? '');
  const [verb = kind, ...synonyms] = new Set(isUsual ? [kind, ...used] : used);
  const object = isGuess
    ? ['with', tool ?? [...programs][0] ?? 'files']
    : [...qualifierOf(noun, heard, wording), noun];
  const keywords = heard.nouns
    .ranked()
    .filter((word) => heard.said.of(word) > 1 && !object.includes(word) && word !== verb);
  return { verb, object, synonyms: synonyms.slice(0, 2), keywords: keywords.slice(0, 5) };
}
