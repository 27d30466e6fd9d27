// How often the trigger estimate agrees with labelled queries, and what it makes of copies and of unrelated skills.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nearCopiesOf, triggerScorerOf } from '../../dist/libs/formats/search/index.js';
import { listedOf } from '../../dist/libs/library/skills/search/listed.js';
import { estimateTriggers } from '../../dist/libs/formats/search/trigger-estimate.js';
import { finish } from '../../dist/libs/shared/kernel/index.js';
import { printTable } from './measure.js';
import { readSkills } from './search.bench.js';
import { vectorsOf } from './vectors.js';

const linesOf = (path) => readFileSync(path, 'utf8').trim().split('\n');
function shareOf(items, holds) {
  const count = items.filter(holds).length;
  return `${count} of ${items.length} (${((100 * count) / items.length).toFixed(1)}%)`;
}

/** Drops every tenth word, and adds a sentence. */
const reworded = (description) =>
  `${description
    .split(' ')
    .filter((_, at) => at % 10 !== 9)
    .join(' ')} Follows our team's conventions.`;

function measure(library, labelled, vectorOf) {
  const others = library.map((skill) => ({
    ...skill,
    queries: labelled.filter(({ skill: id }) => id === skill.id).map(({ query }) => query),
  }));
  const estimate = (candidate, queries, rest, served) =>
    finish(estimateTriggers({ candidate, isOffered: true, queries, served, others: rest }, vectorOf));
  const without = (skill) => others.filter(({ id }) => id !== skill.id);
  const ownerOf = ({ skill }) => others.find(({ id }) => id === skill);
  const triggers = (each, rest) =>
    estimate(ownerOf(each), [{ query: each.query, shouldTrigger: true }], rest).triggers.passed === 1;
  const won = labelled.filter((each) => triggers(each, without(ownerOf(each))));
  const isCaught = (change) => (each) => {
    const owner = ownerOf(each);
    const { displaces } = estimate({ key: 'helper', description: change(owner.description) }, [], others);
    return displaces.some(({ queries }) => queries.includes(each.query));
  };
  const score = finish(triggerScorerOf(library, library.length, vectorOf));
  const pairs = labelled.flatMap(({ query, skill }) => {
    const fits = score(query);
    return library.flatMap(({ id }, at) => (id === skill ? [] : fits.of(at).loads));
  });
  return {
    'loads its skill, when that is the only one': shareOf(labelled, (each) => triggers(each, [])),
    'loads its skill, among all': shareOf(labelled, (each) => won.includes(each)),
    'loads another skill, when that is the only one': shareOf(pairs, Boolean),
    'a won query is displaced by a copy': shareOf(
      won,
      isCaught((text) => text),
    ),
    'a won query is displaced by a reworded copy': shareOf(won, isCaught(reworded)),
    'a real skill, added last, displaces one': shareOf(
      others,
      (skill) => estimate(skill, [], without(skill)).displaces.length,
    ),
  };
}

export async function run({ corpus, misses }) {
  if (!corpus || !existsSync(join(corpus, 'queries.jsonl'))) {
    console.log('\nTrigger accuracy: skipped. Pass --corpus <folder> with skills and a queries.jsonl.');
    return;
  }
  const library = readSkills(corpus).flatMap(({ id, key, revision }) => {
    const listed = listedOf(key, revision.manifest);
    return listed ? { ...listed, id } : [];
  });
  const labelled = linesOf(join(corpus, 'queries.jsonl')).map((line) => JSON.parse(line));
  const descriptions = library.flatMap(({ description }) => [description, reworded(description)]);
  const vectorOf = await vectorsOf([...descriptions, ...labelled.map(({ query }) => query)]);
  const [odd, even] = [0, 1].map((rest) =>
    measure(
      library,
      labelled.filter(({ skill }, at) => at % 2 === rest && library.some(({ id }) => id === skill)),
      vectorOf,
    ),
  );
  printTable(
    `Trigger estimates (${library.length} skills that an agent may choose)`,
    Object.keys(odd).map((name) => ({
      measure: name,
      'odd lines (tuned on)': odd[name],
      'even lines (held out)': even[name],
    })),
  );

  const copies = finish(nearCopiesOf(library, library, vectorOf));
  console.log(`Real skills with a near copy among the others: ${shareOf(copies, ({ length }) => length)}.`);
  if (!misses) return;
  for (const [at, found] of copies.entries())
    for (const { key, similarity } of found) console.log(library[at].key, key, similarity);
}
