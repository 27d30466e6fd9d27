// How often search finds the labelled skill, beside a plain BM25 on the same skills and queries.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stem } from 'porter2';
import { eng } from 'stopword';
import { Ranker, SearchIndex } from '../../dist/libs/formats/search/index.js';
import { parseSkillDocument, readManifest } from '../../dist/libs/formats/skill-format/index.js';
import { documentOf } from '../../dist/libs/library/skills/search/org-index.js';
import { median, printTable } from './measure.js';

const TARGET = { top1: 60, top5: 82 };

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

function accuracy(places) {
  const within = (count) =>
    (100 * places.filter((place) => place >= 0 && place < count).length) / places.length;
  return { top1: within(1), top5: within(5) };
}

export function run({ corpus }) {
  const queriesFile = corpus && join(corpus, 'queries.jsonl');
  if (!queriesFile || !existsSync(queriesFile)) {
    console.log('\nSearch quality: skipped. Pass --corpus <folder> with skills and a queries.jsonl.');
    return;
  }
  const skills = readSkills(corpus);
  const queries = readFileSync(queriesFile, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  const index = new SearchIndex();
  const start = performance.now();
  for (const skill of skills) index.add(skill.id, documentOf(skill, skill.body));
  const buildMs = performance.now() - start;
  const ranker = new Ranker(
    index,
    skills.map(({ id }) => id),
  );
  const times = [];
  const search = (query) => {
    const before = performance.now();
    const hits = ranker.rank(query, { limit: 5 });
    times.push(performance.now() - before);
    return hits;
  };

  const placesBy = (rank) =>
    queries.map(({ query, skill }) => rank(query).findIndex(({ at }) => skills[at].id === skill));
  const [ours, plain] = [placesBy(search), placesBy(plainBm25(skills))];
  const parts = {
    all: () => true,
    'odd lines (tuned on)': (_, at) => at % 2 === 0,
    'even lines (held out)': (_, at) => at % 2 === 1,
  };
  const rows = Object.entries(parts).map(([name, isIn]) => {
    const [found, baseline] = [ours, plain].map((places) => accuracy(places.filter(isIn)));
    return {
      queries: name,
      'top-1 %': found.top1.toFixed(1),
      'top-5 %': found.top5.toFixed(1),
      'BM25 top-1 %': baseline.top1.toFixed(1),
      'BM25 top-5 %': baseline.top5.toFixed(1),
      [`${TARGET.top1} and ${TARGET.top5} met`]:
        found.top1 >= TARGET.top1 && found.top5 >= TARGET.top5 ? 'yes' : 'NO',
    };
  });
  printTable(`Search quality (${queries.length} queries, ${skills.length} skills)`, rows);
  console.log(
    `Index: about ${(index.bytes / 2 ** 20).toFixed(1)} MiB, built in ${Math.round(buildMs)} ms. ` +
      `Median query: ${median(times).toFixed(2)} ms.`,
  );
}
