import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { quarterOf } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { Cli } from '../../cli/cli.js';
import { publish, succeeds } from '../../library/selections/library.js';
import { runAs } from './runs.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
  for (const key of ['deploy', 'refunds']) await publish(org, key, `Do ${key}.`);
});

const reportOf = (who = org, query = '') => succeeds(who.get(`/report${query}`));
const skillIn = (report, key: string) => report.skills.find((row) => row.key === key);
const teamIn = (report, team: string | null) => report.teams.find((row) => row.team === team);
const load = (key: string) => succeeds(org.post('/tools/read_skill', { key }));

it('counts a run once for each skill and team, and once in the total', async () => {
  await succeeds(org.put('/teams/pay', { include: ['refunds'] }));
  await publish(org, 'deploy', 'Deploy with care.');
  const [pay, web] = [await org.inTeam('pay', 'agent'), await org.inTeam('web', 'agent')];
  await runAs(pay, 'pay', 5, ['deploy', 'refunds'], { basis: 'check' });
  await runAs(pay, 'pay', 5, ['refunds'], { outcome: 'failure', basis: 'reply' });
  const skills = [1, 2].map((version) => ({ key: 'deploy', version }));
  await runAs(web, 'web', 6, [], { skills, outcome: 'unknown', tokens: undefined });
  await runAs(web, 'idle', 3, []);
  await load('refunds');

  const report = await reportOf();
  expect(report.total).toMatchObject({ users: 11, runs: 16, tokensInUse: { total: 1000, runs: 10 } });
  expect(report.total.outcomes).toEqual({
    counts: { success: 5, partial: 0, failure: 5, aborted: 0, unknown: 6 },
    rated: 10,
    successRate: 0.5,
    byBasis: {
      check: { success: 5, partial: 0, failure: 0, aborted: 0 },
      reply: { success: 0, partial: 0, failure: 5, aborted: 0 },
    },
  });
  const preview = await succeeds(org.post('/selections/preview', { team: 'pay' }));
  expect(teamIn(report, 'pay')).toMatchObject({
    users: 5,
    runs: 10,
    listedSkills: 1,
    listingTokens: preview.tokens,
  });
  expect(teamIn(report, 'web')).toMatchObject({ users: 6, runs: 6 });
  expect(skillIn(report, 'deploy')).toMatchObject({ users: 11, runs: 11, outcomes: { successRate: 1 } });
  expect(skillIn(report, 'refunds')).toMatchObject({
    users: 5,
    runs: 10,
    loads: 1,
    listingTokens: preview.tokens,
  });
  expect(JSON.stringify(report)).not.toMatch(/-person-|people/);
});

it('counts the loads of a listing that holds many bodies for each of its skills', async () => {
  for (let number = 0; number < 20; number++) await publish(org, `a-${number}`, 'Go.');
  await succeeds(org.patch('/settings', { flags: { progressive_skill_loading_v2: 'off' } }));
  await succeeds(org.get('/listing?budget=100000'));
  await load('deploy');
  const report = await reportOf();
  expect(['a-0', 'deploy'].map((key) => skillIn(report, key).loads)).toEqual([1, 2]);
});

it('counts a revised outcome once, under its new basis', async () => {
  await runAs(org, 'a', 5, ['deploy']);
  await runAs(org, 'a', 1, ['deploy'], { id: 'doubted' });
  await succeeds(
    org.post('/runs/outcomes', { items: [{ id: 'doubted', outcome: 'failure', basis: 'person' }] }),
  );
  expect(skillIn(await reportOf(), 'deploy')).toMatchObject({
    runs: 6,
    outcomes: { byBasis: { agent: { success: 5 }, person: { failure: 1 } } },
  });
});

it('withholds a small team, and the team that would give it away', async () => {
  for (const [team, people] of Object.entries({ solo: 1, pay: 5, web: 7 }))
    await runAs(await org.inTeam(team, 'agent'), team, people, ['deploy']);
  const report = await reportOf();
  const withheld = { runs: null, outcomes: null, tokensInUse: null };
  expect(report.teams).toMatchObject([
    { team: 'pay', users: 5, ...withheld },
    { team: 'solo', users: 1, ...withheld },
    { team: 'web', runs: 7, outcomes: { rated: 7 } },
  ]);
  expect(report.total.outcomes.rated).toBe(13);
});

it('withholds outcomes that only one of many users gave', async () => {
  await runAs(org, 'a', 6, ['deploy'], { outcome: 'unknown' });
  await runAs(org, 'a', 1, ['deploy'], { outcome: 'failure' });
  const report = await reportOf();
  for (const row of [report.total, skillIn(report, 'deploy')])
    expect(row).toMatchObject({ users: 6, runs: 7, outcomes: null, tokensInUse: { total: 700 } });
});

it("gives a team's role its own rows, and hides a restricted skill from outsiders", async () => {
  const lead = await org.inTeam('pay', 'viewer');
  await runAs(await org.inTeam('web', 'agent'), 'web', 5, ['deploy']);
  await succeeds(org.put('/skills/refunds/owner', { team: 'pay', restricted: true }));

  const own = await reportOf(lead);
  expect(own).toMatchObject({
    total: null,
    teams: [{ team: 'pay' }],
    skills: [{ key: 'refunds', owner: 'pay' }],
  });
  const outside = await reportOf(await org.as('viewer'));
  expect(JSON.stringify(outside)).not.toContain('refunds');
  expect(teamIn(outside, 'pay').listedSkills).toBe(teamIn(own, 'pay').listedSkills - 1);
});

it.each(['quarter=Q5', 'from=yesterday', 'from=2026-02-30', 'quarter=last&to=2026-01-01', 'quarter=2999-Q1'])(
  'refuses %s',
  async (query) => {
    expect((await org.get(`/report?${query}`)).body.code).toBe('invalid_request');
  },
);

it('reports a whole quarter after its runs and loads have expired', async () => {
  expect(await reportOf()).toMatchObject({ completeFrom: null, complete: false, total: { runs: 0 } });
  await runAs(org, 'early', 5, ['refunds']);
  const first = quarterOf(server.clock.now());
  const start = Date.parse((await reportOf(org, '?quarter=current')).period.to) + DAY_MS;
  server.clock.advance(start - server.clock.now().getTime());
  await runAs(org, 'a', 5, ['deploy']);
  await load('deploy');
  server.clock.advance(175 * DAY_MS);
  await server.drain();
  await runAs(org, 'late', 5, ['deploy']);

  const report = await reportOf(org, '?quarter=last');
  expect(report).toMatchObject({ complete: true, notes: [], total: { runs: 5 } });
  expect(skillIn(report, 'deploy')).toMatchObject({ users: 5, loads: 1, outcomes: { rated: 5 } });
  expect((await reportOf(org, `?quarter=${first}`)).notes).toEqual([
    expect.stringContaining('complete from'),
  ]);
});

it('advises retiring what fails, is unused or costs much, and spares what it must', async () => {
  for (const key of ['idle', 'pinned', 'copied', 'mended', 'hammered']) await publish(org, key, `Do ${key}.`);
  await succeeds(org.put('/skills/wordy', skill('Talk.', `description: ${'Sorts log files. '.repeat(58)}`)));
  await succeeds(org.post('/skills/pinned/pin', {}));
  const copier = await org.as('agent');
  const index = await succeeds(copier.get('/.well-known/agent-skills/index.json'));
  const { url } = index.skills.find(({ name }) => name === 'copied');
  await succeeds(copier.get(`/.well-known/agent-skills/${url.split('agent-skills/').at(-1)}`));
  server.clock.advance(100 * DAY_MS);

  await publish(org, 'fresh', 'Be new.');
  await runAs(org, 'a', 6, ['refunds', 'mended', 'fresh'], { outcome: 'failure' });
  await publish(org, 'mended', 'Do better.');
  await runAs(org, 'a', 6, ['hammered']);
  await runAs(org, 'a', 40, ['hammered'], { person: 'heavy', outcome: 'failure' });
  await runAs(org, 'a', 250, ['deploy']);
  await runAs(org, 'a', 1, ['wordy']);

  const report = await reportOf();
  const adviceOn = (key: string) => {
    const { retire, kept } = skillIn(report, key);
    return retire ? `retire ${retire.reason}` : kept && `keep ${kept.reason}`;
  };
  const expected = {
    refunds: 'retire failing',
    idle: 'retire unused',
    wordy: 'retire costly',
    pinned: 'keep pinned',
    copied: 'keep unreported_use',
    fresh: 'keep new',
    mended: null,
    hammered: null,
    deploy: null,
  };
  expect(Object.fromEntries(Object.keys(expected).map((key) => [key, adviceOn(key)]))).toEqual(expected);
});

describe('skillhive report', () => {
  const cli = new Cli();
  afterAll(() => cli.remove());
  beforeEach(async () => {
    cli.env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
    await succeeds(org.put('/teams/pay', { name: '=SUM(A1), "Zahlungen ü"' }));
    await runAs(await org.inTeam('pay', 'agent'), 'pay', 5, ['deploy'], { basis: 'check' });
  });

  it('prints tables or JSON', async () => {
    expect(await cli.ok('report --quarter current')).toMatch(/deploy +0 +5 +5 +100% of 5 +\d+ +500 +check 5/);
    expect(await cli.json('report')).toEqual(await reportOf());
    expect((await cli.run('report --csv --json')).code).toBe(2);
  });

  it('writes CSV in which a formula stays text', async () => {
    await cli.ok('report --csv -o report.csv');
    const text = readFileSync(join(cli.folder, 'report.csv'), 'utf8');
    expect(text).toMatch(/^\ufeff"kind",.*\r\n/);
    expect(await cli.ok('report --csv')).toContain(text.slice(1));
    expect(Papa.parse(text, { header: true }).data.slice(0, 3)).toMatchObject([
      { kind: 'total', runs: '5' },
      { kind: 'team', team: 'pay', name: `'=SUM(A1), "Zahlungen ü"` },
      { kind: 'skill', name: 'deploy', check_success: '5', reply_failure: '0', tokens_in_use: '500' },
    ]);
  });
});
