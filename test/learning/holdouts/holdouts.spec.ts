import { DAY_MS } from '#libs/shared/kernel';
import { pseudonymOf } from '#libs/learning/runs';
import { tablesHolding } from '#test/dump.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { backUp, restore } from '../../admin/backup/fixtures.js';
import { Cli } from '../../cli/cli.js';
import { ABOUT_IT, ABOUT_OTHER, helpfulRuns, KEY, LOADED, MIGRATIONS, startTrial } from './trial.js';

const server = await sharedServer();
const HOUR_MS = 3_600_000;

const inBoth = (comparison, field: string) => comparison.withSkill[field] + comparison.heldOut[field];
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const figuresOf = ({ verdict, applicable, all }) => ({ verdict, applicable, all });
const ago = (ms: number) => new Date(server.clock.now().getTime() - ms).toISOString();

it('finds a skill that helps, with what it costs', async () => {
  const { people, report, result } = await startTrial(await server.createOrg(), 80);
  expect(await result()).toMatchObject({ status: 'running', percent: 50, verdict: 'too_little_traffic' });
  await report(helpfulRuns);

  const found = await result();
  const served = people.filter(({ hasSkill }) => hasSkill).length;
  expect(found).toMatchObject({
    verdict: 'helps',
    summary: expect.stringContaining('by 50.0 points'),
    judgedOn: 'applicable',
    applicable: {
      withSkill: { people: served, runs: 4 * served, successRate: 0.75, loadedShare: 0.75, tokens: 1500 },
      heldOut: { people: 80 - served, successRate: 0.25, loadedShare: 0, tokens: 1000 },
      difference: { estimate: 0.5 },
      tokensChange: { estimate: expect.closeTo(0.5, 2) },
    },
    all: { withSkill: { runs: 8 * served }, difference: { estimate: 0.25 } },
  });
  expect(JSON.stringify(found)).not.toMatch(/agent-\d|orders/);
});

it('gives no credit to a skill that is only loaded for easy tasks', async () => {
  const org = await server.createOrg();
  const { report, result } = await startTrial(org, 120);
  await report(({ hasSkill }) => [
    ...Array(4).fill({ prompt: ABOUT_IT, outcome: 'success', ...(hasSkill && LOADED) }),
    ...Array(4).fill({ prompt: ABOUT_IT, outcome: 'failure' }),
  ]);
  expect((await org.get(`/skills/${KEY}/outcomes`)).body.items[0].successRate).toBe(1);
  expect(await result()).toMatchObject({
    verdict: 'no_difference',
    applicable: { withSkill: { successRate: 0.5, loadedShare: 0.5 }, difference: { estimate: 0 } },
  });
});

it('keeps held-out people who load a copy in their arm, and says how often they did', async () => {
  const org = await server.createOrg();
  const { people, agent, result } = await startTrial(org, 50);
  for (const { agentId } of people) {
    const copy = { skills: [{ key: `hive:${KEY}`, loadedAt: ago(0) }] };
    const runs = [copy, {}].map((used) => ({ prompt: ABOUT_IT, outcome: 'success', ...used }));
    await agent.post('/runs', { runs }, { 'x-agent-id': agentId });
  }
  const found = await result();
  const heldOut = people.filter(({ hasSkill }) => !hasSkill).length;
  expect(found.applicable.heldOut).toMatchObject({ people: heldOut, loadedShare: 0.5 });
  expect(codesOf(found)).toContain('loaded_while_held_out');
});

it('counts runs without a prompt among all runs, and judges on those if they are the most', async () => {
  const { report, result } = await startTrial(await server.createOrg(), 60);
  await report(({ hasSkill }) =>
    Array(4).fill(hasSkill ? { outcome: 'failure', ...LOADED } : { outcome: 'success' }),
  );
  const found = await result();
  expect(found).toMatchObject({ verdict: 'hurts', judgedOn: 'all', runsWithoutPrompt: 240 });
  expect(inBoth(found.applicable, 'runs')).toBe(0);
  expect(codesOf(found)).toContain('missing_prompts');
});

it('matches a prompt that is not kept, and keeps none of it', async () => {
  const org = await server.createOrg();
  expect((await org.patch('/settings', { flags: { session_search: 'off' } })).status).toBe(200);
  const { report, result } = await startTrial(org, 3);
  await report(() => [{ prompt: `${ABOUT_IT} zebrafinch`, outcome: 'success' }]);
  expect(inBoth((await result()).applicable, 'runs')).toBe(3);
  expect(await tablesHolding(server, 'zebrafinch')).toEqual([]);
});

it('leaves out, in both arms, those who would not have had the skill', async () => {
  const org = await server.createOrg();
  const { report, result } = await startTrial(org, 20);
  await org.put(`/skills/${KEY}?project=web`, skill('The web has its own.'));
  await report(() => [{ prompt: ABOUT_IT, outcome: 'success', project: 'web' }]);
  const [inTeam, inOther] = [await org.inTeam('data'), await org.inTeam('sales')];
  await org.put('/teams/sales', { include: ['commit-message'] });
  await org.put('/teams/data', { include: [KEY] });
  await report(() => [{ prompt: ABOUT_IT, outcome: 'success' }], inOther);
  expect(inBoth((await result()).all, 'runs')).toBe(0);

  await report(() => [{ prompt: ABOUT_IT, outcome: 'success' }], inTeam);
  expect(inBoth((await result()).applicable, 'runs')).toBe(20);
});

it('counts a run that overlaps the holdout, however late it arrives', async () => {
  const org = await server.createOrg();
  const { report, result } = await startTrial(org, 1, 1);
  server.clock.advance(3 * DAY_MS);
  await org.drain();
  const run = (endedAgo: number, durationMs: number) => ({
    prompt: ABOUT_IT,
    finishedAt: ago(endedAgo),
    durationMs,
  });
  const [endedBefore, beganAfter] = [run(3.5 * DAY_MS, HOUR_MS), run(DAY_MS, HOUR_MS)];
  await report(() => [endedBefore, beganAfter]);
  expect(inBoth((await result()).all, 'runs')).toBe(0);

  const [beganBefore, endedAfter] = [run(2.5 * DAY_MS, DAY_MS), run(1.5 * DAY_MS, DAY_MS)];
  await report(() => [beganBefore, endedAfter]);
  const found = await result();
  expect([found.status, inBoth(found.all, 'runs')]).toEqual(['completed', 2]);
});

it('counts a repeated run once, with its revised outcome', async () => {
  const org = await server.createOrg();
  const { report, result } = await startTrial(org, 50);
  const runs = (more: object) => report(({ agentId }) => [{ id: agentId, prompt: ABOUT_IT, ...more }]);
  await runs({ outcome: 'success' });
  await runs({ outcome: 'failure', basis: 'reply', prompt: ABOUT_OTHER });
  const revised = await result();
  expect(inBoth(revised.applicable, 'runs')).toBe(50);
  expect(inBoth(revised.applicable, 'successRate')).toBe(0);

  server.clock.advance(15 * DAY_MS);
  await org.drain();
  expect(await runs({ outcome: 'success' })).toMatchObject({ duplicates: 50 });
  expect(figuresOf(await result())).toEqual(figuresOf(revised));
  server.clock.advance(15 * DAY_MS);
  await org.drain();
  expect(figuresOf(await result())).toEqual(figuresOf(revised));
});

it('keeps its result through an erasure, a restore and the expiry of the runs', async () => {
  const org = await server.createOrg();
  const { report, result } = await startTrial(org, 50);
  await report(helpfulRuns);
  await org.post(`/skills/${KEY}/holdout/stop`);
  const before = figuresOf(await result());
  const holding = async (agentId: string) =>
    (await tablesHolding(server, pseudonymOf(org.id, `agent:${agentId}`))).filter((table) =>
      /^holdout/.test(table),
    );

  expect(await holding('agent-7')).toEqual(['holdout_runs']);
  await org.post('/erasures', { agentId: 'agent-7' });
  expect(await holding('agent-7')).toEqual([]);
  expect(figuresOf(await result())).toEqual(before);

  expect((await restore(server, await backUp(server, org), 'existing=replace')).status).toBe(200);
  expect(figuresOf(await result())).toEqual(before);

  for (const days of [15, 400, 2]) {
    server.clock.advance(days * DAY_MS);
    await org.drain();
  }
  expect(await server.sql('SELECT 1 FROM runs WHERE org_id = $1', [org.id])).toHaveLength(0);
  expect(figuresOf(await result())).toEqual(before);
  expect(await holding('agent-8')).toEqual(['holdout_totals']);
  await org.post('/erasures', { agentId: 'agent-8' });
  expect(await holding('agent-8')).toEqual([]);
});

it('starts, shows and stops a holdout from the command line', async () => {
  const org = await server.createOrg();
  const cli = new Cli();
  cli.env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  try {
    await org.put(`/skills/${KEY}`, MIGRATIONS);
    expect((await cli.run(`skill holdout show ${KEY}`)).stderr).toContain('has had no holdout');
    expect(await cli.ok(`skill holdout start ${KEY}`)).toContain('is withheld from 20% of people until');
    expect(await cli.ok(`skill holdout stop ${KEY}`)).toContain('Everyone gets it again');

    await (await startTrial(org, 60)).report(helpfulRuns);
    const shown = await cli.ok(`skill holdout show ${KEY}`);
    expect(shown).toContain('It helps.');
    expect(shown).toMatch(/Success rate +75\.0% +25\.0% +\+50\.0 points +\+[\d.]+ to \+[\d.]+ points/);
  } finally {
    cli.remove();
  }
});
