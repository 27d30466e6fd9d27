import { DAY_MS } from '#libs/shared/kernel';
import { sharedServer } from '#test/server.js';
import { succeeds } from '../../library/selections/library.js';
import { add, found, people, search, use } from './asking.js';

const server = await sharedServer();

const KEY = 'queue-drain';
const DESCRIPTION = 'Empties a dead-letter queue.';
const PROMPT = 'unclog the zorblat pipes';
const QUERY = 'zorblat pipes';
const lessons = async ({ id }) => (await server.sql('SELECT 1 FROM lessons WHERE org_id = $1', [id])).length;

async function library() {
  const org = await server.createOrg();
  await add(org, KEY, DESCRIPTION);
  const [me, other, ...rest] = await people(org, 4);
  return { org, me, other, rest };
}

it("helps a private run's own holder, and others only once three agree", async () => {
  const { me, other, rest } = await library();
  expect(await found(me, QUERY)).toEqual([]);
  await use(me, KEY, PROMPT);
  expect(await found(me, QUERY)).toEqual([KEY]);
  for (const person of ['a', 'b', 'c']) await use(me, KEY, PROMPT, { person });
  await use(rest[0], KEY, PROMPT);
  expect(await found(other, QUERY)).toEqual([]);
  await use(rest[1], KEY, PROMPT);
  expect(await found(other, QUERY)).toEqual([KEY]);
});

it("lists a stranger's shared lesson behind the skill that fits, until it is taken back", async () => {
  const { org, me, other } = await library();
  await add(org, 'rotate-certificates', 'Rotate TLS certificates.');
  await use(me, KEY, 'rotate TLS certificates', { id: 'r', visibility: 'shared' });
  expect((await found(other, 'rotate TLS certificates')).slice(0, 2)).toEqual(['rotate-certificates', KEY]);
  await succeeds(me.post('/runs/unshare', { id: 'r' }));
  expect(await found(other, 'rotate TLS certificates')).not.toContain(KEY);
  await org.drain();
  expect(await found(other, 'rotate TLS certificates')).not.toContain(KEY);
});

it('learns the last search before a load, and none without a load', async () => {
  const { me, other } = await library();
  await search(me, 'tune a harpsichord');
  await search(me, QUERY);
  await succeeds(me.post('/tools/read_skill', { key: KEY }));
  await use(me, KEY, undefined);
  expect(await found(me, QUERY)).toEqual([KEY]);
  expect(await found(me, 'tune a harpsichord')).toEqual([]);

  await search(other, QUERY);
  await use(other, KEY, undefined);
  expect(await found(other, QUERY)).toEqual([]);
});

it('follows a revised outcome both ways', async () => {
  const { me } = await library();
  const rate = (outcome: string, basis: string) =>
    succeeds(me.post('/runs/outcomes', { items: [{ id: 'r', outcome, basis }] }));
  await use(me, KEY, PROMPT, { id: 'r', outcome: 'unknown' });
  expect(await found(me, QUERY)).toEqual([]);
  await rate('success', 'check');
  expect(await found(me, QUERY)).toEqual([KEY]);
  await rate('failure', 'person');
  expect(await found(me, QUERY)).toEqual([]);
});

it.each<[string, (given: Awaited<ReturnType<typeof library>>) => Promise<unknown>]>([
  ['an erasure', ({ org, me }) => succeeds(org.post('/erasures', { person: me.keyId }))],
  ['deleting the text', ({ me }) => succeeds(me.delete('/memory/mem_1'))],
  ['expiry', async () => server.clock.advance(31 * DAY_MS)],
])('forgets at %s', async (_, forget) => {
  const given = await library();
  await use(given.me, KEY, PROMPT);
  expect(await found(given.me, QUERY)).toEqual([KEY]);
  await forget(given);
  expect(await found(given.me, QUERY)).toEqual([]);
  await given.org.drain();
  expect(await lessons(given.org)).toBe(0);
});

it.each([
  ['recalled', (org) => org.post(`/skills/${KEY}/recall`, { version: 1, reason: 'It loses messages.' })],
  ['removed', (org) => org.delete(`/skills/${KEY}`)],
])('does not hand the lesson of a %s version to the next', async (_, withdraw) => {
  const { org, me } = await library();
  await use(me, KEY, PROMPT);
  expect(await found(me, QUERY)).toEqual([KEY]);
  await succeeds(withdraw(org));
  const { digest, state } = await add(org, KEY, `${DESCRIPTION} Keeps a copy.`);
  if (state !== 'active') await org.post(`/skills/${KEY}/approve`, { digest });
  expect(await found(me, 'dead-letter queue')).toContain(KEY);
  expect(await found(me, QUERY)).toEqual([]);
});

it("keeps a project's shared lesson from other projects, and a project's skill from the rest", async () => {
  const { org, me } = await library();
  const [inMaps, neighbour] = await people(org, 2, { project: 'maps' });
  const [inShop] = await people(org, 1, { project: 'shop' });
  await add(org, 'tiles', 'Renders tiles.', '?project=maps');
  await use(inMaps, KEY, PROMPT, { visibility: 'shared' });
  await use(inMaps, 'tiles', PROMPT, { visibility: 'shared' });
  expect(await found(neighbour, QUERY)).toEqual([KEY, 'tiles']);
  expect(await found(inShop, QUERY)).toEqual([]);
  expect(await found(me, QUERY)).toEqual([KEY]);
});

it.each([
  ['query', 'eval_queries.json', [{ query: PROMPT, should_trigger: true }]],
  ['near miss', 'eval_queries.json', [{ query: PROMPT, should_trigger: false }]],
  ['case', 'evals.json', { evals: [{ id: 1, prompt: PROMPT, files: ['in.txt'], assertions: ['It ran'] }] }],
])("does not learn a %s of the skill's own evals", async (_kind, name, suite) => {
  const org = await server.createOrg();
  await add(org, KEY, DESCRIPTION, '', { path: `evals/${name}`, content: JSON.stringify(suite) });
  await use(org, KEY, PROMPT);
  await use(org, KEY, 'flush the quuxle backlog');
  expect(await found(org, PROMPT)).toEqual([]);
  expect(await found(org, 'quuxle backlog')).toContain(KEY);
});

it("bounds a holder's lessons, and leaves the others'", async () => {
  const { org, me, other } = await library();
  await use(me, KEY, PROMPT);
  const skills = [{ key: KEY, version: 1 }];
  const runs = Array.from({ length: 150 }, (_, at) => ({
    outcome: 'success',
    prompt: `widget w${at}x`,
    skills,
  }));
  await succeeds(other.post('/runs', { runs }));
  await org.drain();
  expect(await lessons(org)).toBe(21);
  expect(await found(me, QUERY)).toEqual([KEY]);
});
