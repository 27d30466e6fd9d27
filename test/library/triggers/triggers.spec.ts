import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { Cli } from '../../cli/cli.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

const DESCRIPTION = 'Fill in PDF forms, extract their fields and flatten them.';
const QUERY = 'fill in this PDF form';
const QUERIES = JSON.stringify([
  { query: QUERY, should_trigger: true },
  { query: 'flatten this PDF form into a poster', should_trigger: false },
]);
const forms = (content = QUERIES, path = 'eval_queries.json') =>
  skill('Kafka consumer lag.', `description: ${DESCRIPTION}`, { path, content });
const copy = { key: 'helper', description: DESCRIPTION, queries: [{ query: QUERY, shouldTrigger: true }] };
const estimate = async (body: object = copy, http: Pick<TestOrg, 'post'> = org, query = '') =>
  (await http.post(`/trigger-estimates${query}`, body)).body;

it.each(['eval_queries.json', 'evals/eval_queries.json'])('runs the queries in a served %s', async (path) => {
  await org.put('/skills/pdf-forms', forms(`\uFEFF${QUERIES}`, path));
  await org.put('/skills/broken', skill('x', undefined, { path, content: '[{' }));
  expect(await estimate()).toMatchObject({
    displaces: [{ key: 'pdf-forms', queries: [QUERY] }],
    nearCopies: [{ key: 'pdf-forms', similarity: 1 }],
    compared: { queries: 1 },
  });
  expect(await estimate({ ...copy, key: 'pdf-forms' })).toMatchObject({
    displaces: [],
    triggers: { passed: 1 },
  });
  expect((await org.items('/search?q=flatten')).map(({ key }) => key)).toEqual(['pdf-forms']);
});

it('follows the served version, and goes by no body', async () => {
  await org.put('/skills/pdf-forms', forms());
  const queries = [{ query: 'kafka consumer lag', shouldTrigger: true }];
  expect((await estimate({ ...copy, queries })).triggers.items).toMatchObject([
    { passed: false, takenBy: [] },
  ]);
  await org.put('/skills/pdf-forms', forms('[]'));
  expect((await estimate()).displaces).toEqual([]);
});

it('answers as if skills that the caller cannot reach were not there', async () => {
  const outsider = await org.as('author');
  const before = await estimate(copy, outsider);
  const insider = await org.inTeam('legal', 'owner');
  await org.put('/skills/in-project?project=web', forms());
  await org.put('/skills/secret', forms());
  expect((await org.put('/skills/secret/owner', { team: 'legal', restricted: true })).status).toBe(200);
  expect(await estimate(copy, outsider)).toEqual(before);
  expect(
    (await outsider.post('/near-copies', { skills: [{ key: 'a', description: DESCRIPTION }] })).body,
  ).toEqual({
    items: [{ key: 'a', nearCopies: [] }],
  });
  expect((await estimate(copy, insider)).displaces).toMatchObject([{ key: 'secret' }]);
  expect((await estimate(copy, outsider, '?project=web')).displaces).toMatchObject([{ key: 'in-project' }]);

  await org.put('/skills/helper', forms());
  expect((await outsider.get('/skills/helper/review')).body.nearCopies).toEqual([]);
  expect((await org.get('/skills/helper/review')).body.nearCopies).toMatchObject([{ key: 'secret' }]);
});

it('refuses more queries than a suite may have', async () => {
  const { status, body } = await org.post('/trigger-estimates', {
    ...copy,
    queries: Array(1001).fill(copy.queries[0]),
  });
  expect([status, body.detail]).toEqual([400, expect.stringContaining('at most 1000')]);
});

describe('the audit', () => {
  const cli = new Cli();
  const file = (description: string) => `---\ndescription: ${description}\n---\nDo it.\n`;
  beforeAll(() =>
    cli.write({
      'skills/helper/SKILL.md': file(DESCRIPTION.replace('Fill in', 'Complete')),
      'skills/lag/SKILL.md': file('Investigate Kafka consumer lag.'),
      'more/twin/SKILL.md': file('Investigate the lag of a Kafka consumer.'),
    }),
  );
  afterAll(() => cli.remove());
  const copiesOf = async (line: string, env = {}) =>
    (await cli.json(line, { env })).items.map(({ nearCopies = [] }) => nearCopies.map(({ key }) => key));

  it('names near copies among its folders, and in the library if it has a server', async () => {
    await org.put('/skills/pdf-forms', forms());
    const env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.token };
    expect(await copiesOf('audit skills more')).toEqual([[], ['twin'], ['lag']]);
    expect(await copiesOf('audit skills --fail-on warn', env)).toEqual([['pdf-forms'], []]);
    expect(await copiesOf('audit skills --offline', env)).toEqual([[], []]);
    expect(await cli.ok('audit skills', env)).toContain("nearly copies that of the library's pdf-forms");
  });

  it('goes on if the server refuses it', async () => {
    const env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: 'expired' };
    expect(await cli.run('audit skills', { env })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('not compared'),
    });
  });
});
