import { join } from 'node:path';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { startModelServer } from '#test/model-server.js';
import { skill } from '#test/skills.js';
import { writeTranscripts } from '../../../scripts/bench/turns/transcripts.js';
import { Cli } from '../../cli/cli.js';
import { drafted, goodRun, HOUR_MS, report, tablesHolding } from './drafting.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));

const KEY = 'synth-rotate-certificate';
const DRAFT = `/drafts/${KEY}`;
const commands = (...lines: string[]) => lines.map((command) => ({ kind: 'command', command }));

/** A terse run, whose id and person follow from its service. */
const rotation = (service: string, changes: object = {}, ...more: string[]) =>
  goodRun({
    id: service,
    person: `dev-${service}`,
    prompt: `rotate the certificate for ${service}`,
    answer: 'Done.',
    steps: commands(
      `certbot renew --cert-name ${service}`,
      `kubectl rollout restart deploy/${service}`,
      ...more,
    ),
    ...changes,
  });
const read = async (path = DRAFT) => (await org.get(path)).body;
const runsOf = async () =>
  (await org.items('/drafts')).map(({ evidence }) => evidence.map(({ runId }) => runId).join());
const rate = (id: string, outcome: string) =>
  org.post('/runs/outcomes', { items: [{ id, outcome, basis: 'person' }] });
const later = (hours: number) => (server.clock.advance(hours * HOUR_MS), org.drain());

it('makes one draft for each of the thirty tasks of 180 transcripts', async () => {
  const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey, SKILLHIVE_ORG: org.slug });
  try {
    writeTranscripts('test/fixtures/transcripts', join(cli.folder, 'sessions'), +server.clock.now());
    await cli.ok('runs import sessions --shared');
    expect(await cli.ok('skill draft generate')).toContain('Made 30 drafts');
    const drafts = await org.items('/drafts');
    expect(drafts.map(({ key }) => key)).toEqual(
      expect.arrayContaining(['synth-add-dbt-model', 'synth-rollback-helm-release']),
    );
    // Four of the thirty still have an argument for which no name was found.
    expect(drafts.filter(({ body }) => /<[a-z-]+-\d>/.test(body)).length).toBeLessThanOrEqual(4);
    for (const { description, evidence } of drafts) {
      expect(description).toMatch(/^Use when/);
      expect(evidence.length).toBeGreaterThan(4);
    }
  } finally {
    cli.remove();
  }
});

describe('runs with steps', () => {
  it('join one draft across passes, which improves until a person edits it', async () => {
    expect((await drafted(org, rotation('mail'))).created).toMatchObject([{ key: KEY }]);
    expect((await read()).body).toContain('--cert-name mail');
    const { reinforced } = await drafted(org, rotation('shop', { prompt: 'tls on shop expired!!' }));
    expect(reinforced).toEqual([{ key: KEY, scope: 'global', runId: 'shop' }]);
    expect(await read()).toMatchObject({
      people: 2,
      body: expect.stringContaining('--cert-name <cert-name>'),
    });

    await org.put(DRAFT, { body: 'Ours.' });
    await drafted(org, rotation('wiki'));
    expect(await read()).toMatchObject({ people: 3, body: 'Ours.' });
    expect((await org.post(`${DRAFT}/publish`)).status).toBe(201);
    expect((await drafted(org, rotation('chat'))).created).toEqual([]);
    expect((await org.get('/events/verify')).body.ok).toBe(true);
  });

  it('are ranked by people, page by page, and stay in their scopes', async () => {
    await drafted(
      org,
      goodRun({ id: 'plain' }),
      rotation('web', { project: 'web' }),
      rotation('mail'),
      rotation('shop'),
    );
    const { items, nextCursor } = await read('/drafts?limit=1');
    expect(items).toMatchObject([{ key: KEY, scope: 'global', people: 2 }]);
    expect(JSON.stringify(items)).not.toMatch(/dev-mail|web/);
    expect((await read(`/drafts?cursor=${nextCursor}`)).items).toHaveLength(2);
  });

  it('make one draft when passes race', async () => {
    await report(org, rotation('mail'), rotation('shop'));
    await Promise.all([1, 2, 3].map(() => org.post('/drafts/generate')));
    expect(await runsOf()).toEqual(['mail,shop']);
  });

  it('lose no draft to one run that the audit blocks', async () => {
    const { skipped } = await drafted(org, rotation('mail'), rotation('shop', {}, 'bash -c "rm -rf /"'));
    expect([skipped, await runsOf()]).toEqual([[{ runId: 'shop', reason: 'blocked_by_audit' }], ['mail']]);
  });

  it('count while unrated, though never alone, and leave when they are rated a failure', async () => {
    const unrated = { outcome: 'unknown' };
    expect((await drafted(org, rotation('mail', unrated))).skipped).toMatchObject([{ reason: 'outcome' }]);
    await drafted(org, rotation('shop', unrated));
    expect(await runsOf()).toEqual(['mail,shop']);
    await rate('mail', 'failure');
    await later(0.1);
    expect(await runsOf()).toEqual(['shop']);
    expect((await read()).body).not.toContain('mail');
  });

  it('that are unrated meet across scheduled passes', async () => {
    await report(org, rotation('mail', { outcome: 'unknown' }));
    await later(7);
    expect(await runsOf()).toEqual([]);
    await report(org, rotation('shop', { outcome: 'unknown' }));
    await later(7);
    expect(await runsOf()).toEqual(['mail,shop']);
  });

  it("leave with an erased person's words, which take an edited draft along", async () => {
    await drafted(
      org,
      rotation('dugong', { id: 'first' }),
      rotation('numbat', { id: 'second' }),
      rotation('shop'),
    );
    expect((await org.post('/erasures', { person: 'dev-dugong' })).body.drafts).toBe(0);
    expect([await runsOf(), await tablesHolding(server, 'dugong')]).toEqual([['second,shop'], []]);
    await org.put(DRAFT, { body: 'Ours.' });
    expect((await org.post('/erasures', { person: 'dev-numbat' })).body.drafts).toBe(1);
    expect(await tablesHolding(server, 'numbat')).toEqual([]);
  });

  it('are polished by a model only if it keeps their commands', async () => {
    const models = await startModelServer();
    try {
      server.allowFetch(models.host);
      let [from, to] = ['Restart the workload', 'Load it'];
      const model = models.provider(() => {
        const { body, ...rest } = JSON.parse(model.calls.at(-1).user);
        return { text: JSON.stringify({ ...rest, body: body.replace(from, to) }) };
      });
      const providers = { own: { type: 'anthropic', baseUrl: model.baseUrl, apiKey: 'key-of-the-org' } };
      await org.patch('/settings', { providers, synthesis: { rewriteModel: 'own:writer' } });
      await drafted(org, rotation('mail'));
      expect(await read()).toMatchObject({
        rewrittenBy: 'own:writer',
        body: expect.stringContaining('Load it'),
      });
      [from, to] = ['certbot renew', 'certbot delete'];
      await drafted(org, rotation('shop'));
      expect(await read()).toMatchObject({
        rewrittenBy: null,
        body: expect.stringContaining('certbot renew'),
      });
    } finally {
      await models.stop();
    }
  });
});

describe('a run that used a skill', () => {
  const EDIT = '/drafts/synth-certs-edit';
  const STEPS = 'Run `certbot renew`, and then `kubectl rollout restart`.';
  const put = (body: string) =>
    org.put('/skills/certs', skill(body, undefined, { path: 'notes.md', content: 'Notes.' }));
  const using = (service: string, changes: object = {}, ...more: string[]) => {
    const run = rotation(service, changes, ...more) as { steps?: object[] };
    return { ...run, steps: [{ kind: 'load', key: 'certs' }, ...run.steps] };
  };
  const needing = (service: string, changes: object = {}) =>
    using(service, changes, `cdn purge --site ${service}`);
  beforeEach(() => put(STEPS));

  it('proposes nothing if it only followed the skill', async () => {
    expect((await drafted(org, using('mail', {}, 'npm test'))).created).toEqual([]);
  });

  it("joins others in one edit, which becomes the skill's next version", async () => {
    await drafted(org, needing('mail'));
    await drafted(org, needing('shop'));
    expect(await org.items('/drafts')).toMatchObject([{ people: 2, edits: { key: 'certs', version: 1 } }]);
    expect((await read(EDIT)).resembles).toEqual([]);
    expect((await org.post(`${EDIT}/publish`)).body).toMatchObject({
      key: 'certs',
      version: 2,
      state: 'active',
    });
    expect((await org.get('/skills/certs/files/SKILL.md')).text).toMatch(
      /certbot renew.*cdn purge --site <site>/s,
    );
    expect((await org.get('/skills/certs/files/notes.md')).text).toBe('Notes.');
    expect((await drafted(org, needing('wiki'))).created).toEqual([]);
  });

  it('never overwrites a newer version, and moves on to it', async () => {
    await drafted(org, needing('mail'));
    await put(`${STEPS} Newer.`);
    expect((await org.post(`${EDIT}/publish`, { force: true })).body.code).toBe('stale_digest');
    await org.drain();
    expect(await read(EDIT)).toMatchObject({
      edits: { version: 2 },
      body: expect.stringContaining('Newer.'),
    });
  });

  it('is held like any version, and leaves its project only when someone says so', async () => {
    await org.patch('/settings', { policy: { requireApproval: true } });
    await drafted(org, needing('mail', { project: 'web' }));
    expect((await org.post(`${EDIT}/publish?project=web`)).status).toBe(400);
    const held = await org.post(`${EDIT}/publish?project=web`, { to: 'global' });
    expect(held.status).toBe(202);
    await org.post('/skills/certs/approve', { digest: held.body.digest });
    await org.drain();
    expect(await org.items('/drafts')).toEqual([]);
  });

  it('shows a restricted skill to no outsider', async () => {
    await drafted(org, needing('mail'));
    await org.put(EDIT, { body: 'Ours.' });
    await org.inTeam('payments', 'author');
    expect((await org.put('/skills/certs/owner', { team: 'payments', restricted: true })).status).toBe(200);
    const outsider = await org.as('viewer');
    expect([await outsider.items('/drafts'), (await outsider.get(EDIT)).status]).toEqual([[], 404]);
    expect((await drafted(org, needing('shop'))).skipped).toContainEqual({
      runId: 'shop',
      reason: 'private',
    });
  });
});

it('takes each run out of a draft when its text expires', async () => {
  await org.patch('/settings', { memory: { retentionDays: 1 }, synthesis: { enabled: false } });
  await drafted(org, rotation('platypus'));
  await later(12);
  await drafted(org, rotation('shop'));
  await later(13);
  expect(await runsOf()).toEqual(['shop']);
  expect(await tablesHolding(server, 'platypus')).not.toContain('blobs');
  await later(12);
  expect(await runsOf()).toEqual([]);
});
