import type { EventEmitter } from 'node:events';
import { Database } from '#libs/infra/platform';
import { zipOf } from '#test/archives.js';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { blockedSkill, BUILTIN_KEYS, heldSkill, skill, skillText } from '#test/skills.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

const send = async (route: string, items: object[], as = org, headers?) =>
  (await as.post(`/batch/${route}`, { items }, headers)).body.items;
const outcomes = (items) => items.map(({ result, problem }) => problem?.code ?? result.state);
const keysOf = (count: number) => Array.from({ length: count }, (_, number) => `skill-${number}`);
const digestsOf = (items) => items.map(({ key, result }) => ({ key, digest: result.digest }));
const hold = async (keys: string[], as = org) =>
  digestsOf(
    await send(
      'uploads',
      keys.map((key) => ({ key, ...heldSkill(key) })),
      as,
    ),
  );

it('gives each upload its own result, in order, and lets a bad one fail alone', async () => {
  const items = await send('uploads', [
    { key: 'good', ...skill() },
    { key: 'wipe', ...blockedSkill() },
    { key: 'No Key', ...skill() },
    { key: 'garbled', files: [{ path: 'SKILL.md', content: '!', encoding: 'base64' }] },
    { key: 'held', ...heldSkill() },
    { key: 'good', ...skill('Again.') },
  ]);
  expect(outcomes(items)).toEqual([
    'active',
    'audit_blocked',
    'invalid_key',
    'invalid_request',
    'pending',
    'active',
  ]);
  expect((await org.get('/skills/good')).body).toMatchObject({ version: 2, body: 'Again.\n' });
  expect((await org.get('/skills')).body.skipped).toMatchObject([{ key: 'wipe' }]);
});

it('gives folders that ask for one key a key each, as it does one by one', async () => {
  const folders = ['café', 'cafè'].map((name) => ({
    source: `local:/skills/${name}`,
    force: true,
    ...skill(name),
  }));
  const items = await send(
    'uploads',
    folders.map((folder) => ({ key: 'cafe', ...folder })),
  );
  expect(items.map(({ result }) => result.change)).toEqual(['created', 'created']);
  expect((await org.get('/skills/cafe')).body.body).toBe('café\n');
});

it('lets a key that no skill can have fail alone', async () => {
  const [{ digest }] = await hold(['fine']);
  const keys = ['a\0b', '\ud800', 'a/b', 'plugin:', 'fine'];
  for (const [route, more] of Object.entries({ summaries: {}, reviews: {}, rejections: { digest } })) {
    const items = await send(
      route,
      keys.map((key) => ({ key, ...more })),
    );
    expect([route, items.map(({ problem }) => problem?.status)]).toEqual([
      route,
      [404, 404, 404, 404, undefined],
    ]);
  }
});

it('counts each upload of a batch against the quota', async () => {
  await server.operator.patch(`/v1/orgs/${org.slug}/limits`, { skills: BUILTIN_KEYS.length + 10 });
  const items = await send(
    'uploads',
    keysOf(30).map((key) => ({ key, ...skill() })),
  );
  expect(outcomes(items).sort()).toEqual([...Array(10).fill('active'), ...Array(20).fill('limit_reached')]);
});

it('refuses more than 100 items, and writes none of them', async () => {
  const items = keysOf(101).map((key) => ({ key, ...skill() }));
  expect((await org.post('/batch/uploads', { items })).body.detail).toContain('at most 100');
  expect((await org.get('/skills/skill-0')).status).toBe(404);
});

it('answers a repeated batch as it did at first, and writes nothing again', async () => {
  const once = { 'idempotency-key': 'once' };
  const held = await hold(keysOf(30));
  const first = await send('approvals', held, org, once);
  const head = (await org.get('/events/head')).body;
  expect(new Set(outcomes(first))).toEqual(new Set(['active']));
  expect(await send('approvals', held, org, once)).toEqual(first);
  expect((await org.get('/events/head')).body).toEqual(head);
  expect((await org.post('/batch/approvals', { items: held.slice(1) }, once)).body.code).toBe(
    'idempotency_mismatch',
  );
});

it('checks the digest, the four-eyes rule and the owner of each approval', async () => {
  await org.patch('/settings', { policy: { fourEyes: true } });
  const reviewer = await org.as('reviewer');
  await org.put('/teams/payments', {});
  const [fine, stale, owned] = await hold(['fine', 'stale', 'owned'], await org.as('author'));
  const [own] = await hold(['own'], reviewer);
  await org.put('/skills/owned/owner', { team: 'payments' });
  const items = await send('approvals', [{ ...stale, digest: fine.digest }, own, owned, fine], reviewer);
  expect(outcomes(items)).toEqual(['stale_digest', 'four_eyes', 'forbidden', 'active']);
  expect((await org.items('/skills?state=pending')).map(({ key }) => key)).toEqual(['own', 'owned', 'stale']);
});

it('answers for a restricted skill as for one that does not exist', async () => {
  await org.put('/teams/vault', {});
  await org.put('/skills/secret', skill());
  const [{ digest }] = await hold(['secret']);
  await org.put('/skills/secret/owner', { team: 'vault', restricted: true });
  const outsider = await org.as('reviewer');
  for (const [route, more] of Object.entries({
    summaries: {},
    reviews: {},
    approvals: { digest },
    rejections: { digest },
  })) {
    const [hidden] = await send(route, [{ key: 'secret', ...more }], outsider);
    expect([route, hidden.result, hidden.problem.code]).toEqual([route, undefined, 'not_found']);
  }
});

it('reads what the routes for one skill do, less the text and the files', async () => {
  const [{ digest }] = await hold(['again', 'other']);
  await send('rejections', [{ key: 'again', digest, reason: 'No.' }]);
  await hold(['again']);
  const reviews = await send('reviews', [{ key: 'again' }, { key: 'other' }, { key: 'again', version: 1 }]);
  expect(reviews.map(({ result, problem }) => problem?.code ?? result.rejections.length)).toEqual([
    1,
    0,
    'stale_digest',
  ]);
  expect((await org.get('/skills/again/review')).body).toMatchObject(reviews[0].result);

  for (const { key, result } of await send('summaries', [{ key: 'other' }, { key: 'commit-message' }])) {
    const { body: whole } = await org.get(`/skills/${key}`);
    expect(result).toEqual({ ...whole, body: undefined, frontmatter: undefined, files: undefined });
  }
});

it('shares statements between the skills that it imports, checks, reviews and approves', async () => {
  const keys = keysOf(100);
  const archive = await zipOf(Object.fromEntries(keys.map((key) => [`${key}/SKILL.md`, skillText(key)])));
  await org.patch('/settings', { policy: { requireApproval: true } });
  const { pool } = server.app.get(Database) as unknown as { pool: EventEmitter };
  async function cheaply<Item>(work: () => Promise<Item[]>) {
    let calls = 0;
    const count = () => calls++;
    pool.on('acquire', count);
    const items = await work().finally(() => pool.off('acquire', count));
    expect(items.filter(({ problem }) => !problem)).toHaveLength(keys.length);
    expect(calls).toBeGreaterThan(0);
    expect(calls).toBeLessThan(keys.length);
    return items;
  }
  const named = keys.map((key) => ({ key }));
  await cheaply(async () => (await org.post('/imports', archive)).body.items);
  await cheaply(() => send('summaries', named));
  const reviews = await cheaply(() => send('reviews', named));
  await cheaply(() => send('approvals', digestsOf(reviews)));
});
