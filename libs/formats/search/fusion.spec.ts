import fc from 'fast-check';
import { findSkills, type FindOptions } from './fusion.js';
import { isEnglish } from './language.js';
import { passagesOf, passagesOfQuery } from './passages.js';
import { Ranker } from './ranker.js';
import { SearchIndex } from './search-index.js';
import { unitVector } from './similarity.js';

function rankerOf(descriptions: string[]): Ranker {
  const index = new SearchIndex();
  descriptions.forEach((description, at) => index.add(`${at}`, { name: '', description, body: '' }));
  return new Ranker(index, [...index.ids()]);
}

const vector = (...numbers: number[]) => unitVector(numbers) as Float32Array;
const [pets, taxes, logs, other] = [0, 1, 2, 3].map((axis) =>
  vector(...[0, 1, 2, 3].map((at) => +(at === axis))),
);
const ranker = rankerOf(['Feeds a dog.', 'Files the tax return.', 'Rotates 日志 files.']);
const vectors = [[pets], [taxes], [logs]];

function find(query: string, meant: Float32Array, options: Partial<FindOptions> = {}, meaning = {}) {
  const { hits, nothingFits } = findSkills(ranker, query, {
    limit: 9,
    meaning: { query: [meant], vectors, isLocal: true, ...meaning },
    ...options,
  });
  return { places: hits.map(({ at }) => at), nothingFits };
}

const UNCOVERED = 'a return flight from Lisbon to Oslo via Paris';

it('finds by meaning what shares no word, and leaves out what is far', () => {
  expect(find('hungry puppy', pets)).toEqual({ places: [0], nothingFits: false });
});

it('finds a skill by any of its passages', () => {
  expect(find('hungry puppy', other, {}, { vectors: [[pets], [taxes, other], [logs]] }).places).toEqual([1]);
});

it('finds a passage by one sentence of a long request', () => {
  const meaning = { query: [pets, other], vectors: [[logs], [taxes, other], [logs]] };
  expect(find('hungry puppy', pets, {}, meaning).places).toEqual([1]);
});

it.each([
  [5, false],
  [400, true],
])('asks more of a fit in a larger library, but always finds a keyword: %i skills', (size, nothingFits) => {
  const library = rankerOf(Array.from({ length: size }, () => 'Feeds a dog.'));
  const ask = (query: string, meant: Float32Array) => {
    const meaning = { query: [meant], vectors: Array.from({ length: size }, () => [pets]), isLocal: true };
    return findSkills(library, query, { limit: 1, meaning }).nothingFits;
  };
  expect([ask('hungry puppy', vector(0.4, 0, 0, 0.9)), ask('dog', other)]).toEqual([nothingFits, false]);
});

it('says that nothing fits a request that shares a word by chance, but not a keyword', () => {
  expect(find(UNCOVERED, other)).toEqual({ places: [1], nothingFits: true });
  expect(find('return', other)).toEqual({ places: [1], nothingFits: false });
});

it.each([
  ['a skill has no vectors', { vectors: [undefined, [taxes], [logs]] }],
  ["the model is the org's own", { isLocal: false }],
  ['the query has no vector', { query: [] }],
])('withholds nothing if %s', (_, meaning) => {
  expect(find(UNCOVERED, other, {}, meaning)).toEqual({ places: [1], nothingFits: false });
});

it('does not count a skill that the caller cannot have as a fit', () => {
  expect(find(UNCOVERED, pets, { accept: (at) => at !== 0 })).toEqual({ places: [1], nothingFits: true });
});

it("ranks by another model's cosines, however close together they lie", () => {
  const near = [0.4, 0.5, 0.45].map((lean) => [vector(1, lean, 0, 0)]);
  expect(find('hungry puppy', pets, {}, { vectors: near, isLocal: false }).places).toEqual([0, 2]);
});

it.each(['轮换日志', 'quiero rotar los files de una vez para que no crezcan'])(
  'goes by words for %s',
  (query) => {
    expect(find(query, pets)).toEqual(find(query, pets, { meaning: undefined }));
  },
);

it('takes keywords and terse requests for English', () => {
  const texts = [
    'kafka',
    'de-dupe LA rows',
    'translate 你好 for the landing page',
    'k8s pod dies on start',
    '',
  ];
  expect(texts.filter((text) => !isEnglish(text))).toEqual([]);
});

it('lets a weak boost lift a skill, and only a decisive one put it first or make it fit', () => {
  const boosted = (strength: number) => find(UNCOVERED, other, { boosts: new Map([[0, strength]]) });
  expect(boosted(0.3)).toEqual({ places: [1, 0], nothingFits: true });
  expect(boosted(0.6)).toEqual({ places: [0, 1], nothingFits: false });
});

it('gives only accepted skills, in an order that the limit does not change', () => {
  const many = rankerOf(Array.from({ length: 300 }, (_, at) => `tool${at % 7} of team${at % 3}`));
  const direction = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 4, maxLength: 4 });
  const passages = fc.array(
    direction.map((numbers) => vector(...numbers)),
    { minLength: 1, maxLength: 3 },
  );
  const accept = (at: number) => at % 2 === 0;
  const all = fc.array(passages, { minLength: 300, maxLength: 300 });
  const property = fc.property(all, fc.integer({ min: 1, max: 140 }), (vectors, limit) => {
    const meaning = { query: [pets], vectors, isLocal: true };
    const { hits } = findSkills(many, 'tool3', { limit: 999, accept, meaning });
    expect(hits.filter(({ at }) => !accept(at))).toEqual([]);
    expect(findSkills(many, 'tool3', { limit, accept, meaning }).hits).toEqual(hits.slice(0, limit));
  });
  fc.assert(property, { seed: 4, numRuns: 15 });
});

it('cuts a skill into its summary and a bounded number of sentences, without code or headings', () => {
  const lines = Array.from({ length: 99 }, (_, at) => `Check the **bowl** number ${at} for water.`);
  const body = ['# A heading that is long enough', '```sh', 'echo "a command that is long"', '```', ...lines];
  const passages = passagesOf({ name: 'dog-care', description: 'Feeds a dog.', body: body.join('\n') });
  expect(passages.slice(0, 2)).toEqual(['Feeds a dog.', 'dog care: Check the bowl number 0 for water.']);
  expect(passages).toHaveLength(12);
  expect(passagesOfQuery(lines.join(' '))).toHaveLength(5);
});

it('makes no unit vector of numbers without a direction, or of too many', () => {
  const bad = [[], [0, 0], [NaN, 1], [1e200, 1], Array(8193).fill(1)];
  expect(bad.filter((numbers) => unitVector(numbers))).toEqual([]);
});
