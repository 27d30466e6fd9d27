import type { ServerResponse } from 'node:http';
import { Webhook } from 'standardwebhooks';
import { ExecutionLeases } from '#libs/automation/automations';
import { Heads } from '#libs/infra/event-store';
import { Config } from '#libs/infra/platform';
import { OutboxWriter } from '#libs/channels/webhooks';
import { tablesHolding } from '#test/dump.js';
import { sharedServer } from '#test/server.js';
import { eventually, type TestOrg } from '#test/http.js';
import { heldSkill, skill } from '#test/skills.js';
import { Dispatcher } from '../../../libs/channels/webhooks/jobs/dispatcher.js';
import { answering, isSignedWith, startReceiver } from './receiver.js';

const [MINUTE, DAY] = [60_000, 86_400_000];

const server = await sharedServer();
let receiver: Awaited<ReturnType<typeof startReceiver>>;
let stranger: typeof receiver;

beforeAll(async () => {
  [receiver, stranger] = [await startReceiver(), await startReceiver()];
  server.allowFetch(receiver.host);
});

afterEach(() => server.jobs.stop());
afterAll(() => Promise.all([receiver.stop(), stranger.stop()]));

async function subscribe(org: TestOrg, topics?: string[], answer?) {
  const inbox = receiver.inbox(answer);
  const { status, body } = await org.post('/webhooks', { url: inbox.url, topics });
  expect(status).toBe(201);
  const route = `/webhooks/${body.id}`;
  const log = () => org.items(`${route}/deliveries`);
  const logged = async (...expected: object[]) => {
    await org.drain();
    const items = await log();
    expect(items).toMatchObject(expected);
    return items;
  };
  const has = async (count: number) => {
    await org.drain();
    expect(inbox.received).toHaveLength(count);
    return inbox.received;
  };
  return Object.assign(inbox, { secret: body.secret, route, log, logged, has });
}

const saveProfile = (org: TestOrg, id = 'ops') => org.put(`/profiles/${id}`, { runner: 'pull' });
const attempts = (...statuses: (number | null)[]) => ({
  attempts: statuses.map((httpStatus) => ({ httpStatus })),
});

it('sends the use of a recalled version by default', async () => {
  const org = await server.createOrg();
  const { digest } = (await org.put('/skills/tidy', skill())).body;
  await org.post('/skills/tidy/recall', { version: 1, reason: 'Harmful.' });
  const usual = await subscribe(org);
  server.clock.advance(1000);
  await org.post('/runs', { prompt: 'Tidy up.', skills: [{ key: 'tidy', digest }] });
  expect(await usual.has(1)).toMatchObject([
    {
      body: { type: 'skill.used_after_recall', data: { event: { key: 'tidy', version: 1, deviceId: null } } },
    },
  ]);
});

it('sends signed messages of the chosen topics, from its creation on and only once', async () => {
  const org = await server.createOrg();
  await org.put('/skills/earlier', heldSkill());
  const [usual, all] = [await subscribe(org), await subscribe(org, ['*'])];
  await org.put('/skills/held', heldSkill('BODY-MARKER'));
  await org.put('/skills/tidy', skill('BODY-MARKER'));
  await org.post('/skills/tidy/recall', { version: 1, reason: 'BODY-MARKER' });
  await org.as('viewer');

  const verified = (await usual.has(2)).map(({ text, headers }) =>
    new Webhook(usual.secret).verify(text, headers),
  );
  expect(verified).toMatchObject([
    {
      type: 'skill.held',
      data: {
        org: { id: org.id },
        summary: 'held v1 is held for approval',
        event: { key: 'held', version: 1 },
      },
    },
    { type: 'skill.recalled', data: { event: { key: 'tidy', version: 1 } } },
  ]);
  expect(() => new Webhook(all.secret).verify(usual.received[0].text, usual.received[0].headers)).toThrow();

  for (const { name } of await org.items('/projections')) await org.post(`/projections/${name}/rebuild`);
  await org.drain();
  await saveProfile(org);
  const events = await org.items('/events');
  const since = events.slice(events.findLastIndex(({ type }) => type === 'WebhookAdded') + 1);
  await all.logged(...since.toReversed().map(({ type }) => ({ topic: type, status: 'delivered' })));
  expect(all.received.map(({ body }) => body.data.position)).toEqual(since.map(({ position }) => position));
  expect(JSON.stringify(all.received)).not.toMatch(/BODY-MARKER|secretDigest/);
  expect(await usual.log()).toHaveLength(2);

  for (const secret of [usual.secret.slice(6), usual.path]) {
    expect(await tablesHolding(server, secret)).toEqual([]);
    expect((await org.get('/webhooks')).text).not.toContain(secret);
  }
  await org.delete(all.route);
  await org.drain();
  expect(await server.sql('SELECT FROM webhook_deliveries WHERE org_id = $1', [org.id])).toHaveLength(2);
});

it('refuses what it could not send to, and keeps the limit in a race', async () => {
  const org = await server.createOrg();
  const { url } = receiver.inbox();
  const refusals = {
    invalid_url: [{ url: 'not a url' }, { url: url.replace('http', 'ftp') }],
    url_credentials_forbidden: [{ url: url.replace('//', '//me:pw@') }],
    ssrf_blocked: [{ url: stranger.inbox().url }],
    invalid_request: [{}, { url, topics: [] }, { url, topics: ['SkillHeId'] }, { url, topics: 'skill.held' }],
  };
  for (const [code, bodies] of Object.entries(refusals))
    for (const body of bodies) expect((await org.post('/webhooks', body)).body).toMatchObject({ code });

  const answers = await Promise.all(
    Array.from({ length: 12 }, () => org.post('/webhooks', { url, name: 'a\0b' })),
  );
  expect(answers.filter(({ body }) => body.code === 'limit_reached')).toHaveLength(2);
  const [{ id }] = await org.items('/webhooks?limit=3');
  expect((await org.patch(`/webhooks/${id}`, { url: stranger.inbox().url })).body.code).toBe('ssrf_blocked');
  expect((await org.post(`/webhooks/${id}/deliveries/%00/redeliver`)).status).toBeLessThan(500);
  expect((await org.get('/webhooks/nothing/deliveries')).status).toBe(404);
});

it('checks the address at each attempt, follows no redirect and keeps no answer', async () => {
  const org = await server.createOrg();
  const elsewhere = receiver.inbox();
  const hook = await subscribe(org, undefined, answering(307, { location: elsewhere.url }));
  const ping = async (headers?) => (await org.post(`${hook.route}/test`, undefined, headers)).body;
  expect(await ping()).toMatchObject({ status: 'failed', nextAttemptAt: null, ...attempts(307) });
  expect(elsewhere.received).toEqual([]);

  hook.answer = answering(200, {}, 'ANSWER-MARKER'.repeat(100_000));
  const first = await ping({ 'idempotency-key': 'once' });
  expect(first).toMatchObject({ status: 'delivered', topic: 'webhook.ping' });
  expect(await ping({ 'idempotency-key': 'once' })).toEqual(first);
  expect(await tablesHolding(server, 'ANSWER-MARKER')).toEqual([]);

  const allowed = server.app.get(Config).fetchAllow as Set<string>;
  allowed.delete(receiver.host);
  const blocked = await ping().finally(() => allowed.add(receiver.host));
  expect(blocked.attempts).toMatchObject([{ error: { code: 'ssrf_blocked' } }]);
  expect(hook.received).toHaveLength(2);
});

it('signs with both secrets until the overlap ends', async () => {
  const org = await server.createOrg();
  const hook = await subscribe(org);
  const { secret } = (await org.post(`${hook.route}/rotate`, { overlapSeconds: 60 })).body;
  await org.post(`${hook.route}/test`);
  server.clock.advance(MINUTE);
  await org.post(`${hook.route}/test`);
  expect(hook.received.map((sent) => [isSignedWith(hook.secret, sent), isSignedWith(secret, sent)])).toEqual([
    [true, true],
    [false, true],
  ]);
});

it('retries under one id, waits as asked, stops at 410 and redelivers', async () => {
  const org = await server.createOrg();
  const hook = await subscribe(org, ['ProfileSaved'], answering(429, { 'retry-after': '3600' }));
  await saveProfile(org);
  const [{ id, nextAttemptAt }] = await hook.logged({ status: 'pending', ...attempts(429) });
  expect(Date.parse(nextAttemptAt) - server.clock.now().getTime()).toBeGreaterThan(55 * MINUTE);
  await saveProfile(org, 'second');
  await hook.logged(attempts(), attempts(429));

  hook.answer = answering(410);
  server.clock.advance(60 * MINUTE);
  await hook.logged({ status: 'failed', ...attempts(410) }, { status: 'cancelled', ...attempts(429) });
  expect((await org.get(hook.route)).body).toMatchObject({ enabled: false, disabledCause: 'gone' });
  const redeliver = () => org.post(`${hook.route}/deliveries/${id}/redeliver`);
  expect((await redeliver()).body.code).toBe('conflict');

  await saveProfile(org, 'unheard');
  await org.post(`${hook.route}/enable`);
  hook.answer = answering(204);
  await saveProfile(org, 'heard');
  await hook.logged({ status: 'delivered' }, {}, {});
  expect((await redeliver()).status).toBe(202);
  await hook.logged({}, {}, { status: 'delivered', ...attempts(429, 204) });
  const [before, after] = hook.received.filter(({ headers }) => headers['webhook-id'] === id);
  expect(after.text).toBe(before.text);
  expect(isSignedWith(hook.secret, after)).toBe(true);
});

it('lets no silent receiver hold up another, and ignores a result that comes after its lease', async () => {
  const org = await server.createOrg();
  const waiting: ServerResponse[] = [];
  const silent = await subscribe(org, ['ProfileSaved'], (response) => waiting.push(response));
  const sound = await subscribe(org, ['ProfileSaved']);
  for (const id of ['a', 'b', 'c']) await saveProfile(org, id);
  const delivered = { status: 'delivered', ...attempts(204) };
  await org.drain(OutboxWriter);
  // A drain would wait for the silent receiver.
  server.jobs.start(Dispatcher);
  await eventually(async () => expect(await sound.log()).toMatchObject([delivered, delivered, delivered]));
  await eventually(() => expect(silent.received).toHaveLength(1));

  silent.answer = answering(204);
  server.clock.advance(MINUTE);
  await eventually(async () => expect(await silent.log()).toMatchObject([delivered, delivered, delivered]));
  answering(500)(waiting[0]);
  await org.drain();
  await saveProfile(org, 'd');
  await silent.logged(delivered, delivered, delivered, delivered);
  expect(silent.received[1].headers['webhook-id']).toBe(silent.received[0].headers['webhook-id']);
});

it("announces an automation's results once, and gives up their text to erasure and retention", async () => {
  const org = await server.createOrg();
  const hook = await subscribe(org, ['automation.completed', 'automation.failed']);
  const leases = server.app.get(ExecutionLeases, { strict: false });
  async function run(profile: string, ending) {
    await saveProfile(org, profile);
    await org.put(`/automations/${profile}`, {
      profileId: profile,
      schedule: '0 0 1 1 *',
      prompt: 'PROMPT-MARKER',
      enabled: false,
    });
    const { id: runId } = (await org.post(`/automations/${profile}/run`)).body;
    await leases.take(org.id, { runner: 'pull', profile });
    const [{ lease }] = await server.sql('SELECT lease FROM automation_runs WHERE id = $1', [runId]);
    return leases.finish({ orgId: org.id, runId, lease }, ending);
  }
  const completed = await run('ops', { status: 'completed', output: 'OPS-OUTPUT' });
  await run('docs', { status: 'failed', error: 'DOCS-ERROR' });
  expect((await hook.has(2)).map(({ body }) => body)).toMatchObject([
    { type: 'automation.completed', data: { run: { id: completed.id, jobId: 'ops' }, output: 'OPS-OUTPUT' } },
    { type: 'automation.failed', data: { output: null, error: 'DOCS-ERROR' } },
  ]);
  expect(JSON.stringify(hook.received)).not.toContain('PROMPT-MARKER');

  const head = await server.app.get(Heads).read(org.id);
  const suppressed = { ...completed, id: crypto.randomUUID(), suppressed: true };
  await server.app.get(OutboxWriter).onEnded(head, [completed, suppressed]);
  const [, { id }] = await hook.logged({ status: 'delivered' }, { status: 'delivered' });

  const isKept = async (text: string) => (await tablesHolding(server, text)).includes('webhook_deliveries');
  await org.post('/erasures', { agentId: 'ops' });
  expect([await isKept('OPS-OUTPUT'), await isKept('DOCS-ERROR')]).toEqual([false, true]);
  await org.post(`${hook.route}/deliveries/${id}/redeliver`);
  expect((await hook.has(3))[2].body.data).toMatchObject({ run: { id: completed.id }, output: null });
  await hook.logged({}, { status: 'delivered' });

  await org.patch('/settings', { memory: { retentionDays: 1 } });
  server.clock.advance(DAY);
  await org.drain();
  expect(await isKept('DOCS-ERROR')).toBe(false);
  expect(await hook.log()).toHaveLength(2);
  server.clock.advance(29 * DAY);
  await org.drain();
  expect(await hook.log()).toEqual([]);
});
