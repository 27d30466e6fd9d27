import { describeWithModel, serverWithModel } from '#test/embedding-model.js';
import type { TestServer } from '#test/server.js';
import { add, askEach, demandOf, people, search, use } from './asking.js';

describeWithModel('with the embedding model', () => {
  let server: TestServer;
  beforeAll(async () => (server = await serverWithModel()));
  afterAll(() => server.stop());

  it('finds a skill by a request that shares no word with its lesson', async () => {
    const org = await server.createOrg();
    await add(org, 'atlas', 'Runs the Atlas tool.');
    await add(org, 'commute', 'Plans journeys by train.');
    const [me, other] = await people(org, 2);
    await use(me, 'atlas', 'fix a broken automobile');
    const query = 'repair my damaged car';
    expect((await search(me, query))[0]?.key).toBe('atlas');
    expect((await search(other, query))[0]?.key).not.toBe('atlas');
  });

  it('judges a request in another language by its words', async () => {
    const org = await server.createOrg();
    await add(org, 'reise', 'Plant eine Reise mit der Bahn.');
    await org.drain();
    const query = 'wie kann ich eine Rechnung für den Kunden stornieren und das Geld erstatten';
    expect((await org.get(`/search?q=${encodeURIComponent('合并文件')}`)).body.nothingFits).toBeUndefined();
    await askEach(org, [query, query, query]);
    expect(await demandOf(org)).toMatchObject([{ people: 3 }]);
  });

  it('groups requests that have one word in common', async () => {
    const org = await server.createOrg();
    await org.drain();
    await askEach(org, [
      'my laptop is broken and I need a replacement',
      'request a new laptop from the helpdesk',
      'order another laptop computer, mine died',
    ]);
    await demandOf(org);
    await org.drain();
    expect(await demandOf(org)).toMatchObject([{ phrases: ['laptop'], people: 3 }]);
  });
});
