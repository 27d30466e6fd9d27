import { finish } from '#libs/shared/kernel';
import { unitVector } from './similarity.js';
import { estimateTriggers, type Contest } from './trigger-estimate.js';

const pdf = {
  key: 'pdf-forms',
  description:
    'Fill in PDF forms, extract their fields and flatten them. Use when a PDF has fillable fields.',
  queries: ['fill in this PDF form for me', 'extract the fields from tax.pdf', 'flatten the pdf'],
};
const postgres = {
  key: 'slow-queries',
  description: 'Diagnose slow Postgres queries with EXPLAIN and suggest indexes.',
  queries: ['why is this postgres query slow', 'suggest indexes for the orders table in postgres'],
};
const kafka = { key: 'kafka-lag', description: 'Investigate Kafka consumer lag and rebalance partitions.' };
const fillers = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    key: `filler-${at}`,
    description: `Extract the fields of ledger${at} and suggest a layout for region${at % 50}.`,
    queries: [`a layout for ledger${at}`],
  }));

const estimate = (contest: Partial<Contest>) =>
  finish(
    estimateTriggers({
      candidate: kafka,
      isOffered: true,
      queries: [],
      served: undefined,
      others: [pdf, postgres],
      ...contest,
    }),
  );
const wanted = (...queries: string[]) => queries.map((query) => ({ query, shouldTrigger: true }));

describe.each([0, 2, 5000])('among %i other skills', (size) => {
  const others = [pdf, postgres, ...fillers(Math.max(size - 2, 0))].slice(0, size);

  it('loads for its own subject, and for nothing else', () => {
    const queries = wanted(
      'our kafka consumers are lagging',
      'what is the weather in Lisbon',
      'write a haiku about autumn and investigate its metre, rhythm and imagery',
      'can you help me with this',
      '???',
    );
    const { triggers, displaces } = estimate({ others, queries });
    expect(triggers.items.map((item) => item.trigger_rate)).toEqual([1, 0, 0, 0, 0]);
    expect(triggers).toMatchObject({ method: 'estimate', passed: 1, total: 5 });
    expect(displaces).toEqual([]);
  });

  it.each([
    ['the same words', pdf.description],
    ['a word changed', pdf.description.replace('Fill in', 'Complete').replace('Use when', 'For when')],
    ['a sentence added', `${pdf.description} It follows the house style of the legal team.`],
  ])('catches a copy with %s, whatever its name', (_, description) => {
    const { displaces, nearCopies } = estimate({ others, candidate: { key: 'helper', description } });
    expect(displaces.map(({ key }) => key)).toEqual(size > 0 ? ['pdf-forms'] : []);
    expect(nearCopies.map(({ key }) => key)).toEqual(size > 0 ? ['pdf-forms'] : []);
  });
});

it('names the skill that takes a query, and offers it to an agent', () => {
  const { triggers, rivals } = estimate({ queries: wanted('why is this postgres query slow') });
  expect(triggers.items).toMatchObject([{ passed: false, takenBy: ['slow-queries'] }]);
  expect(rivals).toEqual([{ key: 'slow-queries', description: postgres.description, queries: [] }]);
});

it('blames a version only for what the served one does not take already', () => {
  const served = { key: 'helper', description: pdf.description };
  expect(estimate({ candidate: served, served }).displaces).toEqual([]);
  const greedy = { key: 'helper', description: `${pdf.description} ${postgres.description}` };
  const { displaces, rivals } = estimate({ candidate: greedy, served });
  expect(displaces).toEqual([{ key: 'slow-queries', queries: postgres.queries }]);
  expect(rivals[0]).toMatchObject({ key: 'slow-queries', queries: expect.arrayContaining(postgres.queries) });
});

it('leaves out a query that its owner does not win today', () => {
  const loser = {
    key: 'office',
    description: 'Office chores with PDF forms.',
    queries: pdf.queries.slice(0, 1),
  };
  const { displaces } = estimate({ others: [pdf, loser], candidate: { ...pdf, key: 'pdf-forms-2' } });
  expect(displaces).toEqual([{ key: 'pdf-forms', queries: pdf.queries }]);
});

it('takes from the original even a query that barely fits either', () => {
  const owner = { ...pdf, queries: ['my accountant emailed a fillable thingy yesterday evening'] };
  const { displaces } = estimate({ others: [owner], candidate: { ...pdf, key: 'helper' } });
  expect(displaces).toEqual([{ key: 'pdf-forms', queries: owner.queries }]);
});

it('lets siblings keep the queries that name them', () => {
  const sibling = (cloud: string) => ({
    key: `deploy-${cloud}`,
    description: `Deploy a container service to ${cloud}, with health checks, autoscaling and rollback.`,
    queries: [`deploy my container to ${cloud}`],
  });
  const { displaces, nearCopies } = estimate({ candidate: sibling('azure'), others: [sibling('aws')] });
  expect([displaces, nearCopies.length]).toEqual([[], 1]);
});

it.each([
  ['an unrelated skill is just ahead', [0.55, 0, 0.84], 0],
  ['an unrelated skill is far ahead', [0.8, 0, 0.6], 1],
  ['a skill of the same purpose ties', [0.5, 0.6, 0.62], 1],
])('counts a win by meaning alone as it should, where %s', (_, direction, displaced) => {
  const owner = { ...pdf, queries: ['do my paperwork'] };
  const directions = new Map([
    ['do my paperwork', [1, 0, 0]],
    [owner.description, [0.5, 0.87, 0]],
    [kafka.description, direction],
  ]);
  const contest = { candidate: kafka, isOffered: true, queries: [], served: undefined, others: [owner] };
  const { displaces, rivals } = finish(
    estimateTriggers(contest, (text) => unitVector(directions.get(text) ?? [])),
  );
  expect(displaces).toHaveLength(displaced);
  expect(rivals).toMatchObject([{ queries: owner.queries }]);
});

it('takes nothing if only a person can invoke it', () => {
  const candidate = { ...pdf, key: 'helper' };
  const { triggers, displaces } = estimate({ candidate, isOffered: false, queries: wanted(...pdf.queries) });
  expect([triggers.passed, displaces]).toEqual([0, []]);
});
