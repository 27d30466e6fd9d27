// How well a holdout tells the runs that a skill applies to, in libraries of several sizes, and how often its verdict is right.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fitsOf, Ranker, SearchIndex } from '../../dist/libs/formats/search/index.js';
import { documentOf } from '../../dist/libs/library/skills/search/org-index.js';
import { resultOf } from '../../dist/libs/learning/holdouts/domain/result.js';
import { sha256 } from '../../dist/libs/shared/kernel/index.js';
import { printTable } from './measure.js';
import { readSkills } from './search.bench.js';

/** Precision depends on the traffic. Here the skill applies to a tenth, and the rest is split evenly. */
const PREVALENCE = 0.1;

const linesOf = (file) => readFileSync(file, 'utf8').trim().split('\n');
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (share) => (100 * share).toFixed(1);

/** The skill, and others drawn by a hash. */
function libraryOf(skill, ids, size) {
  const others = ids.filter((id) => id !== skill).map((id) => [sha256(`${skill} ${id}`), id]);
  return [skill, ...others.sort().map(([, id]) => id)].slice(0, size);
}

function measureFit(corpus) {
  const queriesFile = corpus && join(corpus, 'queries.jsonl');
  if (!queriesFile || !existsSync(queriesFile)) {
    console.log('\nFit: skipped. Pass --corpus <folder> with skills and a queries.jsonl.');
    return;
  }
  const skills = readSkills(corpus);
  const ids = skills.map(({ id }) => id);
  const index = new SearchIndex();
  for (const skill of skills) index.add(skill.id, documentOf(skill, skill.body));
  // The rule was tuned on the odd lines, and on other unrelated prompts than these.
  const queries = linesOf(queriesFile)
    .filter((_, at) => at % 2 === 1)
    .map((line) => JSON.parse(line));
  const unrelated = linesOf(join(import.meta.dirname, 'unrelated-prompts.txt'));

  const rows = [1, 5, 30, ids.length].map((size) => {
    const trials = queries.map(({ query, skill }) => {
      const ranker = new Ranker(index, libraryOf(skill, ids, size));
      const share = (prompts) => mean(prompts.map((prompt) => Number(fitsOf(ranker, prompt).includes(0))));
      const others = queries.filter((each) => each.skill !== skill).map((each) => each.query);
      return [share([query]), share(others), share(unrelated)];
    });
    const [recall, ofOthers, ofUnrelated] = [0, 1, 2].map((at) => mean(trials.map((trial) => trial[at])));
    const found = PREVALENCE * recall;
    return {
      skills: size,
      'recall %': percent(recall),
      "other skills' requests %": percent(ofOthers),
      'unrelated prompts %': percent(ofUnrelated),
      'precision %': percent(found / (found + (1 - PREVALENCE) * mean([ofOthers, ofUnrelated]))),
    };
  });
  printTable(`Fit (${queries.length} held-out requests, ${unrelated.length} unrelated prompts)`, rows);
}

const TRIAL = { people: 500, percent: 20, days: 14, recall: 0.85, falseFits: 0.04, rated: 0.6 };

/** Each effect is on the runs that the skill is really for. It is loaded for the easy ones among them alone. */
function simulate(seed, effect) {
  let state = Number.parseInt(sha256(`${seed}`).slice(0, 7), 16) + 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const people = Array.from({ length: TRIAL.people }, (_, at) => {
    const heldOut = random() < TRIAL.percent / 100;
    const total = (fit) => ({ subject: `${at}`, heldOut, fit, runs: 0, rated: 0, successes: 0, loaded: 0 });
    const [perDay, ability] = [Math.min(2 / random() ** 0.7, 100), 0.2 * (random() - 0.5)];
    return { heldOut, perDay, ability, yes: total('yes'), no: total('no') };
  });
  const verdicts = [];
  for (let day = 0; day < TRIAL.days; day++) {
    for (const { heldOut, perDay, ability, yes, no } of people) {
      for (let left = Math.floor(perDay + random()); left > 0; left--) {
        const [applies, isEasy] = [random() < PREVALENCE, random() < 0.5];
        const total = random() < (applies ? TRIAL.recall : TRIAL.falseFits) ? yes : no;
        const chance = (isEasy ? 0.7 : 0.5) + ability + (applies && !heldOut ? effect : 0);
        const isRated = random() < TRIAL.rated;
        total.runs++;
        total.loaded += Number(applies && isEasy && !heldOut);
        total.rated += Number(isRated);
        total.successes += Number(isRated && random() < chance);
      }
    }
    if (day % 2 === 0) continue;
    const totals = people.flatMap(({ yes, no }) => [yes, no]).filter(({ runs }) => runs > 0);
    verdicts.push(resultOf(totals, TRIAL.percent).verdict);
  }
  return verdicts;
}

function measureVerdicts(trials) {
  const rows = [0, 0.1, 0.2, -0.2].map((effect) => {
    const all = Array.from({ length: trials }, (_, seed) => simulate(seed, effect));
    const share = (test) => percent(mean(all.map((verdicts) => Number(test(verdicts)))));
    return {
      'effect, points': 100 * effect,
      'helps at the end %': share((verdicts) => verdicts.at(-1) === 'helps'),
      'hurts at the end %': share((verdicts) => verdicts.at(-1) === 'hurts'),
      'either at any of 7 looks %': share(
        (verdicts) => verdicts.includes('helps') || verdicts.includes('hurts'),
      ),
    };
  });
  printTable(`Verdicts (${trials} seeded holdouts of ${TRIAL.people} people)`, rows);
}

export function run({ corpus, small }) {
  measureFit(corpus);
  measureVerdicts(small ? 10 : 100);
}
