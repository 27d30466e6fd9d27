import { DAY_MS } from '#libs/shared/kernel';
import { sharedServer } from '#test/server.js';
import { Cli } from '../../cli/cli.js';
import { succeeds } from '../../library/selections/library.js';
import { add, askEach, demandOf, people, search } from './asking.js';

const server = await sharedServer();

const QUERY = 'geocode postal addresses';
const THRICE = [QUERY, QUERY, QUERY];
const kept = async ({ id }) =>
  (await server.sql('SELECT query FROM searches WHERE org_id = $1', [id])).length;

it('shows what three people have in common, and nothing that fewer wrote', async () => {
  const org = await server.createOrg();
  await askEach(org, [`${QUERY} for Initech`, `Geocode postal addresses, Initech`, 'tune a harpsichord']);
  expect(await demandOf(org)).toEqual([]);

  const [third] = await people(org, 1);
  await third.post('/tools/search_skills', { query: `please ${QUERY} offline` });
  const lastAskedOn = server.clock.now().toISOString().slice(0, 10);
  expect(await demandOf(org)).toEqual([{ phrases: [QUERY], people: 3, searches: 3, lastAskedOn }]);

  await succeeds(org.patch('/settings', { demand: { minPeople: 4 } }));
  expect(await demandOf(org)).toEqual([]);
  expect((await org.patch('/settings', { demand: { minPeople: 2 } })).status).toBe(400);
});

it('drops a group once a skill covers it', async () => {
  const org = await server.createOrg();
  await askEach(org, THRICE);
  expect(await demandOf(org)).toHaveLength(1);
  await add(org, 'geocode-addresses', 'Geocode postal addresses into coordinates.');
  expect(await demandOf(org)).toEqual([]);
});

it("lets a key's labels unlock no text but its own", async () => {
  const org = await server.createOrg();
  const [gateway] = await people(org, 1);
  const askAs = (name: string) => search(gateway, `${QUERY} Initech`, '', { 'x-agent-id': name });
  await askEach(org, [`${QUERY} Initech`]);
  await askAs('a');
  await askAs('b');
  expect(await demandOf(org)).toEqual([]);
  await askAs('c');
  expect(await demandOf(org)).toMatchObject([{ people: 3, searches: 3 }]);
});

it('keeps no typing, no secret, and nothing while text is off', async () => {
  const org = await server.createOrg();
  await search(org, QUERY, '&record=false');
  await search(org, `${QUERY} ghp_${'a1B2c3D4e5F6'.repeat(3)}`);
  await succeeds(org.patch('/settings', { flags: { session_search: 'off' } }));
  await askEach(org, THRICE);
  expect((await org.get('/demand')).body).toMatchObject({ items: [], recording: false });
  await succeeds(org.patch('/settings', { flags: { session_search: 'on' } }));
  await demandOf(org);
  expect(await kept(org)).toBe(0);
});

it("shows a project's demand to the org and to that project alone", async () => {
  const org = await server.createOrg();
  await askEach(org, THRICE, { project: 'maps' });
  expect(await demandOf(org)).toHaveLength(1);
  expect(await demandOf(await org.as({ role: 'viewer', project: 'maps' }))).toHaveLength(1);
  expect(await demandOf(await org.as({ role: 'viewer', project: 'shop' }))).toEqual([]);
  await add(org, 'geocode-addresses', 'Geocode postal addresses into coordinates.', '?project=maps');
  expect(await demandOf(org)).toEqual([]);
});

it("erases a person's searches, and lets the others expire", async () => {
  const org = await server.createOrg();
  const [first] = await askEach(org, THRICE);
  await succeeds(org.post('/erasures', { person: first.keyId }));
  expect(await demandOf(org)).toEqual([]);
  expect(await kept(org)).toBe(2);

  await askEach(org, [QUERY]);
  expect(await demandOf(org)).toHaveLength(1);
  server.clock.advance(31 * DAY_MS);
  expect(await demandOf(org)).toEqual([]);
  await org.drain();
  expect(await kept(org)).toBe(0);
});

it('lets a flood push out only its own searches', async () => {
  const org = await server.createOrg();
  const [flooder] = await askEach(org, ['tune a harpsichord']);
  await askEach(org, THRICE);
  await demandOf(org);
  await server.sql(
    `INSERT INTO searches SELECT org_id, '1 ' || n, asked_at, holder, subject, actor, agent_id, project, profile, query, true
     FROM searches, generate_series(1, 600) n WHERE org_id = $1 AND query LIKE 'tune%'`,
    [org.id],
  );
  await search(flooder, 'tune a clavichord');
  expect(await demandOf(org)).toHaveLength(1);
  expect(await kept(org)).toBe(503);
});

it('prints the report', async () => {
  const org = await server.createOrg();
  await askEach(org, THRICE);
  const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey });
  const stdout = await cli.ok('demand').finally(() => cli.remove());
  expect(stdout).toMatch(/3\s+3\s+[\d-]{10}\s+geocode postal addresses/);
});
