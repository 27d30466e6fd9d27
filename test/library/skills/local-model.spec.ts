import { LocalModel, ModelProcess } from '#libs/infra/embedding';
import { describeWithModel, MODEL_FOLDER, serverWithModel } from '#test/embedding-model.js';
import type { TestOrg } from '#test/http.js';
import type { TestServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { createStorage, type Storage } from '#test/storage.js';

const QUERY = '/search?q=my+puppy+is+hungry';
const dot = (left: Float32Array, right: Float32Array) =>
  left.reduce((sum, number, at) => sum + number * right[at], 0);

describeWithModel("the server's own embedding model", () => {
  let storage: Storage;
  let server: TestServer;
  let org: TestOrg;
  beforeAll(async () => {
    storage = await createStorage();
    server = await serverWithModel({ storage });
    org = await server.createOrg();
    await org.put('/skills/kennel', skill('Fill the bowl.', 'description: Feeds a dog, when it needs food.'));
    await org.put('/skills/ledger', skill('Add the sums.', 'description: Prepares the tax return.'));
  });
  afterAll(async () => {
    await server.stop();
    await storage.drop();
  });

  it('finds a skill by its meaning, and says so while it cannot yet', async () => {
    expect((await org.get(QUERY)).body).toMatchObject({ items: [], indexing: true });
    expect((await org.post('/tools/search_skills', { query: 'tax' })).body).toMatchObject({
      indexing: true,
      text: expect.stringContaining('Indexing is under way'),
    });
    await org.drain();
    const { body } = await org.get(QUERY);
    expect([body.items[0].key, body.indexing]).toEqual(['kennel', undefined]);
    expect((await server.operator.get('/v1/operator/status')).body.embeddingModel.state).toBe('ready');
  });

  it('embeds only the query after a restart', async () => {
    await org.drain();
    const before = (await org.get(QUERY)).body;
    const env = { SKILLHIVE_PORT: new URL(server.url).port };
    await server.stop();
    server = await serverWithModel({ storage, env });
    const model = server.app.get(LocalModel);
    const [embed, urgencies] = [model.embed.bind(model), new Set<string>()];
    model.embed = (orgId, texts, urgency) => (urgencies.add(urgency), embed(orgId, texts, urgency));
    await org.put(
      '/skills/ledger?project=web',
      skill('Add the sums.', 'description: Prepares the tax return.'),
    );
    await org.drain();
    expect((await org.get(QUERY)).body).toEqual(before);
    expect([...urgencies]).toEqual(['query']);
  });

  it('gives a text the same unit vector in any batch, however long or odd it is', async () => {
    const model = new ModelProcess(MODEL_FOLDER);
    try {
      const [alone] = await model.embed(['Feeds a dog.']);
      const vectors = await model.embed(['', 'word '.repeat(9000), '\ud800 犬\0', 'Feeds a dog.']);
      expect([...vectors[3]]).toEqual([...alone]);
      for (const vector of vectors) expect(dot(vector, vector)).toBeCloseTo(1);
    } finally {
      model.end();
    }
  });

  it('answers from a new process when its process is killed', async () => {
    const model = new ModelProcess(MODEL_FOLDER);
    try {
      const before = await model.embed(['Feeds a dog.']);
      model['child'].kill('SIGKILL');
      expect(await model.embed(['Feeds a dog.'])).toEqual(before);
    } finally {
      model.end();
    }
  });

  it('lets an org in while a long list of another is embedded', async () => {
    const model = server.app.get(LocalModel);
    const ended: string[] = [];
    const embed = (orgId: string, count: number) =>
      model.embed(orgId, Array(count).fill('text'), 'query').then(() => ended.push(orgId));
    await Promise.all([embed('busy', 32), embed('busy', 32), embed('quiet', 1)]);
    expect(ended).toEqual(['quiet', 'busy', 'busy']);
  });
});
