import { readFileSync } from 'node:fs';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { BUILTIN_KEYS, heldSkill, skill } from '#test/skills.js';
import { regress } from '../../learning/outcomes/reporting.js';
import { runNightly } from './nightly.js';

const DAY = 86_400_000;
const NONE = { success: 0, partial: 0, failure: 0, aborted: 0, unknown: 0 };

const server = await sharedServer();
let org: TestOrg;

const overview = async (query = '') => (await org.get(`/overview${query}`)).body;
const load = (key) => org.post('/tools/read_skill', { key });
const daysAgo = (days) => new Date(server.clock.now().getTime() - days * DAY).toISOString();
const report = (length, run) => org.post('/runs', { runs: Array.from({ length }, () => run) });

beforeAll(async () => {
  // To just after a midnight, so that no test runs across one.
  server.clock.advance(DAY - (Date.now() % DAY) + 1000);
});
beforeEach(async () => {
  org = await server.createOrg();
});

describe('the overview', () => {
  it('has thirty empty days for a new org, whose built-in skills are not its own', async () => {
    const { days, ...rest } = await overview();
    expect(rest).toEqual({
      skills: { served: BUILTIN_KEYS.length, own: 0, held: 0, regressions: 0 },
      alerts: 0,
      drafts: 0,
      failingAutomations: [],
      mostLoaded: [],
    });
    expect(days).toHaveLength(30);
    expect(days.at(-1)).toEqual({ day: daysAgo(0).slice(0, 10), loads: 0, outcomes: NONE });
  });

  it('counts each run once on the day that it ended, whether it has been summed or not', async () => {
    await report(499, { outcome: 'success', finishedAt: daysAgo(1), prompt: 'A private matter' });
    const outcomes = async () => (await overview('?days=2')).days.map((day) => day.outcomes);
    expect(await outcomes()).toEqual([{ ...NONE, success: 499 }, NONE]);

    await report(2, { outcome: 'failure' });
    await report(3, { outcome: 'failure', id: 'repeated' });
    await report(1, { outcome: 'partial', finishedAt: daysAgo(2) });
    expect(await server.sql('SELECT FROM daily_outcomes WHERE org_id = $1', [org.id])).toHaveLength(2);
    expect(await outcomes()).toEqual([
      { ...NONE, success: 499 },
      { ...NONE, failure: 3 },
    ]);
    expect((await org.get('/overview')).text).not.toContain('private');
  });

  it('counts loads and no downloads, and ranks only the skills that remain', async () => {
    for (const key of ['sort', 'gone']) await org.put(`/skills/${key}`, skill(key));
    for (const key of ['gone', 'commit-message', 'sort']) await load(key);
    await overview();
    server.clock.advance(DAY);
    await load('sort');
    await org.get('/skills/sort');
    await org.delete('/skills/gone');
    expect(await overview('?days=2')).toMatchObject({
      days: [{ loads: 3 }, { loads: 1 }],
      mostLoaded: [
        { key: 'sort', scope: 'global', loads: 2 },
        { key: 'commit-message', loads: 1 },
      ],
    });
  });

  it('counts what was stored before the daily totals existed', async () => {
    await load('commit-message');
    await report(500, { outcome: 'success' });
    await report(1, { outcome: 'failure' });
    const before = await overview();
    await server.sql('TRUNCATE daily_loads, daily_outcomes');
    const [backfill] = /^DO \$\$.*?\$\$;/ms.exec(readFileSync('migrations/0022-overview.sql', 'utf8'));
    await server.sql(backfill);
    expect(before.days.at(-1)).toMatchObject({ loads: 1, outcomes: { success: 500, failure: 1 } });
    expect(await overview()).toEqual(before);
  });

  it('counts what needs a decision in every scope, and forgets an automation that recovers', async () => {
    await org.put('/skills/installer?project=web', heldSkill());
    await regress(org, 'deploy');
    await runNightly(server, org, { status: 'failed', error: 'No disk.' });
    expect(await overview()).toMatchObject({
      skills: { own: 2, held: 1, regressions: 1 },
      failingAutomations: [{ id: 'nightly', name: 'Nightly tidy', status: 'failed' }],
    });
    const historian = await org.as({ permissions: ['history.read'] });
    expect((await historian.get('/overview')).body).toMatchObject({ drafts: null, failingAutomations: null });

    await runNightly(server, org, { status: 'completed', output: 'Done.' });
    expect((await overview()).failingAutomations).toEqual([]);
  });

  it.each(['overview?days=0', 'overview?days=91', 'activity?from=yesterday', 'activity?actor=%00'])(
    'refuses %s',
    async (path) => {
      expect((await org.get(`/${path}`)).body).toMatchObject({ code: 'invalid_request' });
    },
  );
});

it('filters the activity by type, actor and time, over all pages, and lists what it can be filtered by', async () => {
  const author = await org.as({ role: 'author', name: 'publisher' });
  await author.put('/skills/early', skill());
  server.clock.advance(DAY);
  const between = daysAgo(0);
  await org.put('/skills/late', skill());
  await author.post('/skills/late/disable');
  await org.drain();
  const summaries = async (query) =>
    (await org.items(`/activity?limit=1&${query}`)).map(({ summary }) => summary);

  expect(await summaries(`actor=${author.keyId}`)).toEqual(['late disabled', 'early installed v1']);
  expect(await summaries(`from=${between}`)).toEqual(['late disabled', 'late installed v1']);
  expect(await summaries(`to=${between}&type=SkillInstalled&actor=${author.keyId}`)).toEqual([
    'early installed v1',
  ]);
  expect(await summaries('to=2001-01-01T00:00:00Z')).toEqual([]);
  const { types, actors } = (await org.get('/activity/facets')).body;
  expect(types).toEqual(['KeyIssued', 'OrgCreated', 'SkillDisabled', 'SkillInstalled']);
  expect(actors).toContainEqual({ id: author.keyId, name: 'publisher' });
});

it('ranks the models of each family and workspace as the router does', async () => {
  const code = { prompt: 'Fix the test', workspace: '/srv/app' };
  await report(3, { ...code, model: 'steady', provider: 'one', outcome: 'success' });
  await report(2, { ...code, model: 'steady', provider: 'two', outcome: 'success' });
  await report(6, { ...code, model: 'shaky', outcome: 'failure' });
  await report(1, { prompt: 'Hello', model: 'steady', outcome: 'success' });

  const rankings = await org.items('/feedback/rankings?limit=1');
  expect(rankings).toMatchObject([
    { ...(await org.post('/route', code)).body, model: 'steady', workspace: '/srv/app', samples: 11 },
    { ...(await org.post('/route', { prompt: 'Hello' })).body, model: null, workspace: null, samples: 1 },
  ]);
  expect(await org.items('/feedback/rankings?family=chat')).toEqual([rankings[1]]);
});
