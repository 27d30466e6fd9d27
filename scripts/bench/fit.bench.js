// How well a holdout tells the runs that a skill applies to, in libraries of several sizes.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fitsOf, Ranker, SearchIndex } from '../../dist/libs/formats/search/index.js';
import { documentOf } from '../../dist/libs/library/skills/search/org-index.js';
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

export function run({ corpus }) {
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
