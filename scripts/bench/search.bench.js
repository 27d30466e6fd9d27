// How often search finds the labelled skill or says that nothing fits, beside words alone and a plain BM25.
// --requests takes `tune` (the default), `held-out`, or a file of {query, skill, kind}.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stem } from 'porter2';
import { eng } from 'stopword';
import { findSkills, passagesOfQuery, Ranker, SearchIndex } from '../../dist/libs/formats/search/index.js';
import { parseSkillDocument, readManifest } from '../../dist/libs/formats/skill-format/index.js';
import { documentOf, passagesOfSkill } from '../../dist/libs/library/skills/search/org-index.js';
import { groupBy, sha256 } from '../../dist/libs/shared/kernel/index.js';
import { median, printTable } from './measure.js';
import { vectorsOf } from './vectors.js';

const FIXTURES = join(import.meta.dirname, '../../test/fixtures/requests');
const SMALL_LIBRARIES = [5, 20, 100];

export function readSkills(corpus) {
  return readdirSync(corpus, { recursive: true })
    .filter((path) => basename(path) === 'SKILL.md')
    .sort()
    .map((path) => {
      const document = parseSkillDocument(readFileSync(join(corpus, path)));
      const id = dirname(path).replaceAll('\\', '/');
      return {
        id,
        key: basename(id),
        revision: { manifest: readManifest(document), ownNames: [] },
        body: document.body,
      };
    });
}

/** The textbook formula (k1 1.2, b 0.75) over one field, stemmed and without stop words. */
function bm25(texts) {
  const stopWords = new Set(eng);
  const termsOf = (text) =>
    (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).filter((word) => !stopWords.has(word)).map(stem);
  const documents = texts.map((text) => {
    const terms = termsOf(text);
    const counts = new Map();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    return { counts, length: terms.length };
  });
  const usual = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  return (query) => {
    const scores = documents.map(() => 0);
    for (const term of new Set(termsOf(query))) {
      const holders = documents.filter(({ counts }) => counts.has(term)).length;
      const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
      documents.forEach(({ counts, length }, at) => {
        const count = counts.get(term) ?? 0;
        scores[at] += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / usual));
      });
    }
    return scores;
  };
}

/** Description and body are scored apart and added, which ranks better than joining their text. */
function plainBm25(skills) {
  const byDescription = bm25(skills.map(({ revision }) => revision.manifest.description));
  const byBody = bm25(skills.map(({ body }) => body));
  return (query) => {
    const inBody = byBody(query);
    return byDescription(query)
      .map((score, at) => ({ at, score: score + inBody[at] }))
      .sort((left, right) => right.score - left.score)
      .slice(0, 5);
  };
}

function readRequests(name) {
  const fixture = join(FIXTURES, `${name}.jsonl`);
  return readFileSync(existsSync(fixture) ? fixture : name, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const percentOf = (items, holds) => ((100 * items.filter(holds).length) / items.length).toFixed(1);

/** Each request is asked of its own skill and others that a hash draws. */
function nothingFitsAmong(size, { skills, index, requests, meaningOf }) {
  const answers = requests.map(({ query, skill }) => {
    const start = parseInt(sha256(query).slice(-6), 16) % skills.length;
    const drawn = [...skills.slice(start), ...skills.slice(0, start)];
    const ids = [...new Set([skill ?? drawn[0], ...drawn])].slice(0, size);
    const meaning = meaningOf(query, ids);
    const { hits, nothingFits } = findSkills(new Ranker(index, ids), query, { limit: 5, meaning });
    return { skill, nothingFits, isFound: hits.some(({ at }) => ids[at] === skill) };
  });
  const [uncovered, covered] = [answers.filter(({ skill }) => !skill), answers.filter(({ skill }) => skill)];
  return {
    skills: size,
    'uncovered, told so %': percentOf(uncovered, ({ nothingFits }) => nothingFits),
    'top-5 points lost': percentOf(covered, ({ nothingFits, isFound }) => nothingFits && isFound),
  };
}

export async function run({ corpus, requests: name = 'tune' }) {
  if (!corpus) return console.log('\nSearch quality: skipped. Pass --corpus <folder> with skills.');
  const skills = readSkills(corpus);
  const requests = readRequests(name);
  const index = new SearchIndex();
  for (const skill of skills) index.add(skill.id, documentOf(skill, skill.body));
  const ids = skills.map(({ id }) => id);
  const ranker = new Ranker(index, ids);

  const passages = skills.map((skill) => passagesOfSkill(skill, skill.body));
  const vectorOf = await vectorsOf([
    ...passages.flat(),
    ...requests.flatMap(({ query }) => passagesOfQuery(query)),
  ]);
  const vectors = vectorOf && new Map(passages.map((texts, at) => [ids[at], texts.map(vectorOf)]));
  const meaningOf = (query, library) => ({
    query: passagesOfQuery(query).map(vectorOf),
    vectors: library.map((id) => vectors.get(id)),
    isLocal: true,
  });
  const times = [];
  const byMeaning = (query) => {
    const meaning = meaningOf(query, ids);
    const before = performance.now();
    const finding = findSkills(ranker, query, { limit: 5, meaning });
    times.push(performance.now() - before);
    return finding;
  };
  const methods = {
    'plain BM25': plainBm25(skills),
    'words alone': (query) => findSkills(ranker, query, { limit: 5 }).hits,
    ...(vectorOf && {
      'words and meaning, nearest': (query) => byMeaning(query).hits,
      'words and meaning, as answered': (query) => {
        const { hits, nothingFits } = byMeaning(query);
        return nothingFits ? [] : hits;
      },
    }),
  };

  const rows = [...groupBy(requests, ({ kind = 'all' }) => kind)].flatMap(([kind, some]) =>
    Object.entries(methods).map(([method, search]) => {
      const answers = some.map(({ query, skill }) => ({
        skill,
        ids: search(query).map(({ at }) => skills[at].id),
      }));
      const share = (holds) => percentOf(answers, holds);
      return {
        requests: `${kind} (${some.length})`,
        method,
        'top-1 %': share(({ skill, ids }) => ids[0] === skill),
        'top-5 %': share(({ skill, ids }) => ids.includes(skill)),
        'empty %': share(({ ids }) => ids.length === 0),
      };
    }),
  );
  printTable(`Search quality (${name}, ${skills.length} skills)`, rows);
  if (!vectorOf) return;
  const shuffled = ids.toSorted((left, right) => sha256(left).localeCompare(sha256(right)));
  const sizes = [...SMALL_LIBRARIES.filter((size) => size < ids.length), ids.length];
  printTable(
    'Saying that nothing fits',
    sizes.map((size) => nothingFitsAmong(size, { skills: shuffled, index, requests, meaningOf })),
  );
  console.log(`Median ranking, without the query's embedding: ${median(times).toFixed(2)} ms.`);
}
