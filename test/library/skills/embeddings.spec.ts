import { sharedServer } from '#test/server.js';
import { eventually, type TestOrg } from '#test/http.js';
import {
  startModelServer,
  type ModelCall,
  type ModelReply,
  type ModelServer,
  type ScriptedProvider,
} from '#test/model-server.js';
import { BUILTIN_KEYS, heldSkill, skill as anySkill } from '#test/skills.js';
import { askEach, demandOf } from '../../learning/demand/asking.js';

/** The description is in a skill's first passage, whatever else is. */
const skill = (text: string, more = '') => anySkill('Follow the steps.', `description: ${text}\n${more}`);

const LONGEST_PAUSE_MS = 600_000;
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

let models: ModelServer;
const server = await sharedServer();
let org: TestOrg;
let model: ScriptedProvider;
beforeAll(async () => {
  models = await startModelServer();
  server.allowFetch(models.host);
});
afterAll(() => models.stop());

/** A model that knows two subjects. */
function vectorOf(text: string): number[] {
  const subjects = [/walrus|pinniped/, /heron|wader/].map((words) => Number(words.test(text)));
  return [...subjects, Number(!subjects.includes(1))];
}
const working = ({ input }: ModelCall) => ({ vectors: input.map(vectorOf) });

const keysOf = (items: { key: string }[]) => items.map(({ key }) => key);
const search = (q: string, more = '') => org.items(`/search?q=${encodeURIComponent(q)}${more}`);
const finds = (q: string, keys: string[], more = '') =>
  eventually(async () => {
    await org.drain();
    expect(keysOf(await search(q, more))).toEqual(keys);
  });
const isIndexing = async () => (await org.get('/search?q=feed')).body.indexing;
const stored = async (): Promise<string[]> =>
  (await server.sql('SELECT id FROM skill_vectors WHERE org_id = $1', [org.id])).map(({ id }) => id);
const sent = () => model.calls.flatMap(({ input }) => input);
const enable = (id = 'own:embedder', apiKey = 'org-key') =>
  org.patch('/settings', {
    providers: { own: { baseUrl: model.baseUrl, apiKey } },
    embeddings: { model: id },
  });

/** Lets pauses run out until the model's hits are back. */
const recovers = (q = 'pinniped', keys = ['tusks']) =>
  eventually(async () => {
    server.clock.advance(LONGEST_PAUSE_MS);
    await org.drain();
    expect(keysOf(await search(q))).toEqual(keys);
  });

beforeEach(async () => {
  org = await server.createOrg();
  model = models.provider(working);
  await org.put('/skills/tusks', skill('Feed the walrus.'));
  await org.put('/skills/beaks', skill('Feed the heron.'));
});

it('reports unmet demand, though some skill is always nearest', async () => {
  await enable();
  await finds('pinniped', ['tusks']);
  await askEach(org, Array(3).fill('geocode postal addresses'));
  expect(await demandOf(org)).toMatchObject([{ phrases: ['geocode postal addresses'] }]);
});

it('sends no kept search to the provider for a report', async () => {
  await askEach(org, Array(3).fill('geocode postal addresses'));
  await enable();
  await finds('pinniped', ['tusks']);
  expect(await demandOf(org)).toHaveLength(1);
  expect(sent().join()).not.toContain('geocode');
});

it('finds a skill that shares no word with the query, until the model is unset', async () => {
  expect(await search('pinniped')).toEqual([]);
  await enable();
  await finds('pinniped', ['tusks']);
  expect(model.calls[0]).toMatchObject({
    path: '/v1/embeddings',
    headers: { authorization: 'Bearer org-key' },
    body: { model: 'embedder' },
  });
  expect(await stored()).toHaveLength(BUILTIN_KEYS.length + 2);
  await org.patch('/settings', { embeddings: { model: null } });
  expect(await search('pinniped')).toEqual([]);
});

it('puts first what both ranks hold, on pages of any size', async () => {
  expect(keysOf(await search('feed pinniped'))).toEqual(['beaks', 'tusks']);
  await enable();
  await finds('feed pinniped', ['tusks', 'beaks']);
  await finds('feed pinniped', ['tusks', 'beaks'], '&limit=1');
});

it("keeps to the caller's view and filters", async () => {
  await org.put('/skills/held', heldSkill('walrus'));
  await org.put('/skills/web?project=web', skill('A walrus.'));
  await org.put('/skills/manual', skill('A walrus.', 'disable-model-invocation: true'));
  await enable();
  await finds('pinniped', ['manual', 'tusks', 'web'], '&project=web');
  await finds('pinniped', ['manual', 'tusks']);
  expect(keysOf((await org.post('/tools/search_skills', { query: 'pinniped' })).body.items)).toEqual([
    'tusks',
  ]);
  expect(sent().join()).not.toContain('install.sh');
});

it('embeds a skill again only if it or the model has changed', async () => {
  await enable();
  await finds('pinniped', ['tusks']);
  model.calls.length = 0;
  await org.put('/skills/beaks', skill('Now a walrus.'));
  await finds('pinniped', ['beaks', 'tusks']);
  expect(sent().join()).toContain('Now a walrus.');
  expect(sent().join()).not.toContain('Feed the');
  await enable('own:another');
  await finds('pinniped', ['beaks', 'tusks']);
  expect(sent().join()).toContain('Feed the walrus.');
  expect(await stored()).toHaveLength(BUILTIN_KEYS.length + 2);
});

it('says that it is indexing while a skill of the view has no vectors', async () => {
  expect(await isIndexing()).toBeUndefined();
  await enable();
  expect(await isIndexing()).toBe(true);
  await org.drain();
  expect(await isIndexing()).toBeUndefined();
  await org.put('/skills/web?project=web', skill('A walrus.'));
  expect(await isIndexing()).toBeUndefined();
  expect((await org.get('/search?q=feed&project=web')).body.indexing).toBe(true);
});

it('removes the vectors of a purged version, also while there is no model, and those of a deleted org', async () => {
  const { digest } = (await org.put('/skills/leak', skill('A secret walrus.'))).body;
  await enable();
  await org.drain();
  expect(await stored()).toContain(`${digest} leak`);
  await org.patch('/settings', { embeddings: { model: null } });
  await org.put('/skills/leak', skill('A walrus.'));
  expect((await org.post('/skills/leak/purge', { version: 1, reason: 'A leak.' })).status).toBe(200);
  await org.drain();
  expect(await stored()).not.toContain(`${digest} leak`);
  expect(await stored()).not.toEqual([]);
  await server.operator.delete(`/v1/orgs/${org.id}`);
  await server.drain();
  expect(await stored()).toEqual([]);
});

it('sends only the redacted start of a skill, and a redacted query', async () => {
  const { digest } = (
    await org.put(
      '/skills/long',
      anySkill(`# A walrus ${TOKEN}\n${TOKEN} ${'word '.repeat(5000)}`, 'description: A walrus.'),
    )
  ).body;
  await org.post('/skills/long/approve', { digest });
  await enable();
  await finds(`pinniped ${TOKEN}`, ['long', 'tusks']);
  expect(sent()).toContain('pinniped [REDACTED]');
  expect(sent().filter((text) => text.includes('ghp_') || [...text].length > 2000)).toEqual([]);
});

const each = (vector: unknown) => (call: ModelCall) => ({ vectors: call.input.map(() => vector) });
const misplaced = ({ input }: ModelCall) => ({
  status: 200,
  body: JSON.stringify({ data: input.map((_, at) => ({ index: at + 1, embedding: [1, 0, 0] })) }),
});

describe.each<[string, (call: ModelCall) => ModelReply]>([
  ['an error', () => ({ status: 500 })],
  ['429', () => ({ status: 429 })],
  ['broken JSON', () => ({ status: 200, body: '{"data": [' })],
  ['too few vectors', () => ({ vectors: [] })],
  ['vectors of words', each(['a', 'b', 'c'])],
  ['vectors of zeros', each([0, 0, 0])],
  ['vectors out of place', misplaced],
  ['vectors of mixed sizes', ({ input }) => ({ vectors: input.map((_, at) => Array(at + 1).fill(1)) })],
])('when the provider answers with %s', (_, failing) => {
  it('for skills, search is lexical and the provider is left alone for a while', async () => {
    const lexical = await search('feed pinniped');
    model.script = failing;
    await enable();
    await org.drain();
    await org.put('/skills/beaks?project=web', skill('A heron.'));
    await org.drain();
    for (let turn = 0; turn < 5; turn++) expect(await search('feed pinniped')).toEqual(lexical);
    expect(model.calls).toHaveLength(1);
    model.script = working;
    await recovers();
  });

  it('for a query, the same holds', async () => {
    const lexical = await search('feed pinniped');
    await enable();
    await finds('pinniped', ['tusks']);
    model.script = failing;
    model.calls.length = 0;
    for (let turn = 0; turn < 5; turn++) expect(await search('feed pinniped')).toEqual(lexical);
    expect(model.calls).toHaveLength(1);
    model.script = working;
    await recovers('feed pinniped', ['tusks', 'beaks']);
  });
});

it('answers while the provider is silent, and uses a vector that comes late', async () => {
  let release: () => void;
  const stall = () => {
    const released = new Promise<void>((resolve) => (release = resolve));
    model.script = (call) => released.then(() => working(call));
  };
  stall();
  await enable();
  const draining = org.drain();
  await eventually(() => expect(model.calls).toHaveLength(1));
  expect(keysOf(await search('walrus'))).toEqual(['tusks']);
  release();
  await draining;
  await finds('pinniped', ['tusks']);

  stall();
  model.calls.length = 0;
  expect([await search('wader'), await search('a wader')]).toEqual([[], []]);
  release();
  await finds('wader', ['beaks']);
  expect(sent()).toEqual(['wader']);
});

it('embeds the other skills when the provider refuses one', async () => {
  model.script = (call) => (call.input.join().includes('heron') ? { status: 400 } : working(call));
  await enable();
  await recovers();
});

it('starts over when the vectors have changed size for good', async () => {
  await enable();
  await finds('pinniped', ['tusks']);
  model.script = ({ input }) => ({ vectors: input.map((text) => [...vectorOf(text), 0]) });
  await recovers('wader', ['beaks']);
});
