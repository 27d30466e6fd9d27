import { testedSkill } from '#test/evals.js';
import { skill } from '#test/skills.js';
import { BLOCKED, eventsOf, HELD, isServed, ok, ON, refused, useLima } from './lima.js';

let server, org, lima;
useLima((...made) => ([server, org, lima] = made));

const BRIEF = { content: 'Be brief.' };
const typesOf = async (key) => (await eventsOf(org, key)).map(({ type }) => type);

async function review(key: string, verb = 'approve') {
  const { digest } = (await org.items('/skills?state=pending')).find((held) => held.key === key);
  ok(await org.post(`/skills/${key}/${verb}`, { digest, reason: 'Read it.' }));
}

async function expectNeverServed(key: string) {
  const events = await eventsOf(org, key);
  expect(events.map(({ type }) => type)).toContain('SkillInstalled');
  for (const { position } of events) expect(await isServed(org, key, `?asOf=${position}`)).toBe(false);
  const agent = await org.as('agent');
  expect((await agent.get(`/skills/${key}`)).status).toBe(404);
  expect((await agent.post('/tools/read_skill', { key })).status).toBe(404);
  expect((await agent.get('/listing')).text).not.toContain(key);
}

describe('enabled', () => {
  it('is false for a new record, which is served at no position', async () => {
    ok(await lima.set('notes', BRIEF));
    await expectNeverServed('notes');
  });

  it("is the skill's own switch", async () => {
    await lima.set('notes', BRIEF);
    await lima.post('/notes/mtd', { usr_mtd: ON });
    expect(await isServed(org, 'notes')).toBe(true);
    await org.post('/skills/notes/archive');
    expect((await lima.record('notes')).usr_mtd.enabled).toBe(false);
  });
});

describe('a write that the audit holds', () => {
  it('is an error, makes no record, and is held once', async () => {
    for (let repeat = 0; repeat < 2; repeat++) {
      expect(
        refused(await lima.set('demo', { content: HELD }, { ...ON, tags: ['a'] }), 400, 'HELD_FOR_APPROVAL'),
      ).toMatch(/- saved, not live: \w+ at SKILL\.md:4\. A reviewer runs: skillhive skill approve demo$/);
    }
    expect(await typesOf('demo')).toEqual(['SkillAudited', 'SkillHeld', 'SkillDeferred']);
    refused(await lima.get('/demo/data'), 400, 'RECORD_NOT_FOUND');
    refused(await lima.post('/demo/mtd', { usr_mtd: ON }), 400, 'RECORD_NOT_FOUND');

    await review('demo');
    expect(await lima.record('demo')).toMatchObject({
      data: { content: HELD },
      usr_mtd: { ...ON, tags: ['a'] },
    });
    ok(await lima.set('demo', { content: HELD }));
    ok(await lima.post('/demo/rename?new_name=moved'));
    expect(await isServed(org, 'moved')).toBe(true);
  });

  it('stays disabled through its approval, unless it said otherwise', async () => {
    await lima.set('demo', { content: HELD });
    await review('demo');
    await expectNeverServed('demo');
  });

  it('leaves the approved record in place, and enabling does not approve it', async () => {
    await lima.set('demo', BRIEF, { comment: 'old' });
    const before = await lima.record('demo');
    const notice = refused(
      await lima.set('demo', { content: HELD }, { comment: 'new' }),
      400,
      'HELD_FOR_APPROVAL',
    );
    const sys_mtd = { ...before.sys_mtd, last_error: notice, last_error_ts: expect.any(Number) };
    expect(await lima.record('demo')).toEqual({ ...before, sys_mtd });
    refused(await lima.post('/demo/rename?new_name=moved'), 400, 'INVALID_REQUEST');

    ok(await lima.post('/demo/mtd', { usr_mtd: { ...ON, comment: 'old' } }));
    expect((await org.get('/skills/demo')).body).toMatchObject({ state: 'active', body: BRIEF.content });
    await review('demo', 'reject');
    expect(await lima.record('demo')).toMatchObject({
      data: BRIEF,
      usr_mtd: { comment: 'old' },
      sys_mtd: { last_error: '' },
    });
  });

  it('is withdrawn by a delete', async () => {
    await lima.set('demo', { content: HELD });
    ok(await lima.delete('demo'));
    expect(await org.items('/skills?state=pending')).toEqual([]);
  });

  it('includes one that has not passed the evals that the policy demands', async () => {
    await org.patch('/settings', { policy: { requireEvals: true } });
    expect(refused(await lima.set('demo', BRIEF), 400, 'HELD_FOR_APPROVAL')).toContain('skill eval');
  });

  it("includes one that only the org's policy holds", async () => {
    await org.patch('/settings', { policy: { requireApproval: true } });
    expect(refused(await lima.set('demo', BRIEF), 400, 'HELD_FOR_APPROVAL')).toContain(
      'reviews every change',
    );
  });
});

it("lets no rename put a weaker suite in a removed skill's place, if the policy demands evals", async () => {
  await org.put('/skills/tidy', testedSkill());
  await org.put('/skills/weaker', testedSkill('Other.', ['sorted']));
  await org.put('/skills/equal', testedSkill('Other.'));
  await org.delete('/skills/tidy');
  await org.patch('/settings', { policy: { requireEvals: true } });
  expect(refused(await lima.post('/weaker/rename?new_name=tidy'), 400, 'INVALID_REQUEST')).toContain(
    'ask less',
  );
  expect(await isServed(org, 'weaker')).toBe(true);
  ok(await lima.post('/equal/rename?new_name=tidy'));
});

it('stores only the audit of a blocked write, and names three findings', async () => {
  const data = { ...BRIEF, files: { 'a.md': BLOCKED, 'b.md': BLOCKED, 'c.md': BLOCKED, 'd.md': BLOCKED } };
  const text = refused(await lima.set('demo', data, { ...ON, comment: 'Be brief.' }), 422, 'AUDIT_BLOCKED');
  expect(text.match(/\w+ at \w\.md:2/g)).toHaveLength(3);
  expect(await typesOf('demo')).toEqual(['SkillAudited', 'SkillRefused']);
  expect(
    await server.sql(`SELECT FROM blobs WHERE org_id = $1 AND position('Be brief.' IN bytes) > 0`, [org.id]),
  ).toEqual([]);
});

it("validates with the write's own answer, and stores nothing", async () => {
  const validate = (content) => lima.post('/demo/validate', { data: { content }, usr_mtd: ON });
  expect(ok(await validate('Be brief.'))).toEqual({});
  expect(ok(await validate(HELD))).toMatchObject({ valid: true, audit: { verdict: 'warn' } });
  refused(await validate(BLOCKED), 422, 'AUDIT_BLOCKED');
  expect(await typesOf('demo')).toEqual([]);
});

it('refuses recalled bytes under any key, and reads the last good version', async () => {
  await lima.set('demo', BRIEF, ON);
  await lima.set('demo', { content: 'Wrong.' });
  const { etag } = (await lima.record('demo')).sys_mtd;
  ok(await org.post('/skills/demo/recall', { version: 2, reason: 'Wrong.' }));
  expect((await lima.record('demo')).data).toEqual(BRIEF);
  refused(await lima.set('demo', { content: 'Other.' }, ON, etag), 400, 'ETAG_MISMATCH');
  for (const key of ['demo', 'copy']) refused(await lima.set(key, { content: 'Wrong.' }), 400, 'RECALLED');
});

it('keeps a record with an acl: tag from agents while the tag stays', async () => {
  ok(await lima.set('notes', BRIEF, { ...ON, tags: ['acl:soc'] }));
  await org.post('/skills/notes/enable');
  await org.put('/skills/notes', skill());
  ok(await lima.post('/notes/rename?new_name=moved'));
  for (const key of ['notes', 'moved']) await expectNeverServed(key);
  expect(await lima.record('moved')).toMatchObject({
    usr_mtd: ON,
    sys_mtd: { last_error: expect.stringContaining('acl:') },
  });
  await lima.post('/moved/mtd', { usr_mtd: ON });
  expect(await isServed(org, 'moved')).toBe(true);
});

describe('an expiry', () => {
  it.each([
    ['milliseconds', 1],
    ['seconds', 1000],
  ])('in %s is returned as sent, and recorded when due', async (_unit, divisor) => {
    const expiry = Math.round((server.clock.now().getTime() + 600_000) / divisor);
    await lima.set('notes', BRIEF, { ...ON, expiry });
    await lima.set('spared', BRIEF, { ...ON, expiry });
    await lima.post('/spared/mtd', { usr_mtd: ON });
    expect((await org.post('/projections/catalog/rebuild')).status).toBe(202);
    await org.drain();
    expect((await lima.record('notes')).usr_mtd.expiry).toBe(expiry);
    server.clock.advance(601_000);
    await org.drain();
    expect((await eventsOf(org, 'notes')).at(-1)).toMatchObject({ type: 'SkillExpired', actor: 'system' });
    expect([await isServed(org, 'notes'), await isServed(org, 'spared')]).toEqual([false, true]);
  });

  it('holds before any worker has recorded it', async () => {
    const expiry = server.clock.now().getTime() + 600_000;
    await lima.set('notes', BRIEF, { ...ON, expiry, tags: ['old'] });
    const { guid } = (await lima.record('notes')).sys_mtd;
    expect(await isServed(org, 'notes')).toBe(true);
    server.clock.advance(601_000);

    expect(await isServed(org, 'notes')).toBe(false);
    expect(ok(await lima.get())).not.toHaveProperty('notes');
    refused(await lima.post('/notes/mtd', { usr_mtd: ON }), 400, 'RECORD_NOT_FOUND');
    expect(await typesOf('notes')).not.toContain('SkillExpired');
    expect(ok(await lima.set('notes', BRIEF)).guid).not.toBe(guid);
    expect((await lima.record('notes')).usr_mtd).toEqual({
      enabled: false,
      expiry: 0,
      tags: null,
      comment: '',
    });
  });
});

describe('metadata that waits with a held version', () => {
  it('does not undo a later acl: tag or disable', async () => {
    await lima.set('notes', BRIEF, ON);
    await lima.set('notes', { content: HELD }, ON);
    ok(await lima.post('/notes/mtd', { usr_mtd: { enabled: false, tags: ['acl:soc'] } }));
    await review('notes');
    expect((await lima.record('notes')).usr_mtd).toMatchObject({ enabled: false, tags: ['acl:soc'] });
  });

  it.each([true, false])('keeps enabled: %s through a write that names none', async (enabled) => {
    await lima.set('notes', { content: HELD }, { enabled });
    await lima.set('notes', { content: `Changed.\n${HELD}` });
    await review('notes');
    expect(await isServed(org, 'notes')).toBe(enabled);
  });
});

it('lets fields that the protocol does not know pass, whatever a manifest would make of them', async () => {
  const data = {
    ...BRIEF,
    author: { name: 'a' },
    platforms: ['macos'],
    verification: 'run it',
    requires: 'foo',
    tags: 'x',
  };
  ok(await lima.set('notes', data, ON));
  expect((await lima.record('notes')).data).toEqual(data);
  expect((await org.get('/.well-known/agent-skills/index.json')).text).toContain('Be brief.');
});
