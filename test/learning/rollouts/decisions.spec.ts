import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { regressionsIn } from '../outcomes/reporting.js';
import {
  agentsOfOneKey,
  inTurns,
  KEY,
  outcomesAt,
  playRound,
  playRounds,
  rollOut,
  rolloutOf,
  send,
  versionOf,
  type Agent,
} from './traffic.js';

const HOUR_MS = 3_600_000;
const server = await sharedServer();

const typesIn = ({ timeline }) => timeline.map(({ type }) => type);
const times = (length: number, outcome: string) => Array.from({ length }, () => ({ outcome }));

describe.each<[string, (org: TestOrg) => Promise<Agent[]>]>([
  ['300 keys', (org) => inTurns([...Array(300).keys()], async () => ({ http: await org.as('agent') }))],
  ['one key with 300 agent ids', async (org) => agentsOfOneKey(await org.as('agent'), 300)],
])('%s, each with one run a round,', (_, agentsOf) => {
  let org: TestOrg;
  let agents: Agent[];
  beforeAll(async () => {
    org = await server.createOrg();
    agents = await agentsOf(org);
  });

  it('see a worse version rolled back, and not also flagged', async () => {
    await rollOut(org);
    const rollout = await playRounds(org, agents, [0.85, 0.6]);
    expect(rollout).toMatchObject({ status: 'rolled_back', percent: 0, advice: null, warnings: [] });
    expect(rollout.difference.high).toBeLessThan(0);
    expect(rollout.timeline.at(-1)).toMatchObject({
      automatic: true,
      evidence: { difference: rollout.difference },
    });
    expect(new Set(await inTurns(agents, (agent) => versionOf(agent)))).toEqual(new Set([1]));
    expect(await org.items('/events?type=SkillRegressionFlagged')).toEqual([]);
  });

  it('see an equal version completed, with what it costs', async () => {
    await rollOut(org, { minHours: 0 }, 'equal');
    const rollout = await playRounds(org, agents, [0.85, 0.85], { key: 'equal' });
    expect(typesIn(rollout)).toEqual(['started', 'advanced', 'advanced', 'completed']);
    expect(rollout).toMatchObject({
      percent: 100,
      stable: { version: 1, tokens: 1000, durationMs: 60_000 },
      candidate: { version: 2, tokens: 1900 },
      tokensChange: { estimate: expect.closeTo(0.9, 2) },
    });
    const counts = rollout.history.map(({ candidate }) => candidate.runs);
    expect(counts).toEqual(counts.toSorted((left, right) => left - right));
    expect(new Set(counts).size).toBeGreaterThan(2);
    expect(new Set(rollout.history.map(({ percent }) => percent))).toEqual(new Set([10, 25, 50]));
    expect(JSON.stringify(rollout)).not.toMatch(/agent-\d|key:/);
  });
});

/** A rollout at 50%, with its agents by the version that they get. */
async function halved(minHours = 0, count = 80) {
  const org = await server.createOrg();
  await rollOut(org, { steps: [50], minHours });
  const agents = agentsOfOneKey(await org.as('agent'), count);
  const versions = await inTurns(agents, (agent) => versionOf(agent));
  const [stable, candidate] = [1, 2].map((version) => agents.filter((_, at) => versions[at] === version));
  const report = (some: Agent[], version: number, runs: object[]) =>
    inTurns(some, (one) => send(one, version, runs));
  const look = async () => org.drain().then(() => rolloutOf(org));
  return { org, agents, stable, candidate, report, look };
}

describe('time', () => {
  it('holds a step for minHours, and then takes it without a new run', async () => {
    const { stable, candidate, report, look } = await halved(5);
    await report(stable, 1, times(10, 'success'));
    await report(candidate, 2, times(10, 'success'));
    expect(await look()).toMatchObject({
      status: 'running',
      advice: { action: 'wait', reason: 'min_hours' },
    });
    server.clock.advance(5 * HOUR_MS + 1000);
    expect((await look()).status).toBe('completed');
  });

  it('alone advances nothing: it asks, once, and shows no rate of a few people', async () => {
    const { stable, candidate, report, look } = await halved();
    await report(stable.slice(0, 6), 1, times(2, 'success'));
    await report(candidate.slice(0, 2), 2, times(200, 'failure'));
    expect(await look()).toMatchObject({
      advice: { action: 'wait', reason: 'too_little_traffic' },
      candidate: { people: 2, successRate: null },
      difference: null,
    });
    for (const hours of [25, 100]) {
      server.clock.advance(hours * HOUR_MS);
      const rollout = await look();
      expect(rollout).toMatchObject({ status: 'running', percent: 50, advice: { action: 'ask' } });
      expect(typesIn(rollout)).toEqual(['started', 'asked']);
    }
  });
});

describe('a warning', () => {
  it('stops an advance when an arm is missing most of its people', async () => {
    const { stable, candidate, report, look } = await halved(0, 160);
    await report(stable, 1, times(10, 'success'));
    await report(candidate.slice(0, 12), 2, times(10, 'success'));
    const rollout = await look();
    expect(rollout.advice).toMatchObject({ action: 'ask', reason: 'sample_ratio_mismatch' });
    expect(typesIn(rollout)).toEqual(['started', 'asked']);
  });

  it('does not shield a worse version, here found by revised outcomes that count once', async () => {
    const { stable, candidate, report, look } = await halved();
    const runsOf = (at: number) =>
      times(4, 'success').map((run, index) => ({ ...run, id: `run-${at}-${index}` }));
    await report(stable, 1, times(8, 'success'));
    for (const [at, agent] of candidate.entries())
      await send(agent, 2, [...runsOf(at), ...times(4, 'unknown')]);
    expect((await look()).advice).toMatchObject({ action: 'ask', reason: 'unequal_unknowns' });

    for (const [at, { http, headers }] of candidate.entries()) {
      const items = runsOf(at).map(({ id }) => ({ id, outcome: 'failure', basis: 'person' }));
      await http.post('/runs/outcomes', { items }, headers);
    }
    expect(await look()).toMatchObject({
      status: 'rolled_back',
      candidate: { rated: 4 * candidate.length, successRate: 0, unknownShare: 0.5 },
      warnings: [{ code: 'unequal_unknowns' }],
    });
  });
});

describe('the arms leave out', () => {
  it("runs with the other arm's version, and a team that stays at a fixed one", async () => {
    const { org, stable, candidate, report, look } = await halved(24);
    const fixed = agentsOfOneKey(await org.inTeam('pay', 'agent'), 20);
    expect((await org.put('/teams/pay', { versions: { [KEY]: 1 } })).status).toBe(200);
    await report(fixed, 1, times(1, 'failure'));
    await report(stable, 1, times(1, 'success'));
    await report(candidate, 2, times(1, 'success'));
    await report(stable.slice(0, 3), 2, times(5, 'failure'));
    await report(candidate.slice(0, 3), 1, times(5, 'failure'));
    expect(await look()).toMatchObject({
      stable: { runs: stable.length, successRate: 1 },
      candidate: { runs: candidate.length, successRate: 1 },
    });
  });

  it('the runs that follow a stop', async () => {
    const { org, agents, look } = await halved(24);
    await playRound(agents, outcomesAt(1, 1));
    await org.post(`/skills/${KEY}/rollout/stop`, {});
    server.clock.advance(1000);
    await playRound(agents, outcomesAt(0, 0));
    const rollout = await look();
    expect(rollout).toMatchObject({ status: 'stopped', stable: { successRate: 1 }, advice: null });
    expect(rollout.timeline.at(-1)).toMatchObject({ type: 'stopped', automatic: false });
  });
});

it('shows the recorded evidence once the runs have been deleted', async () => {
  const { org, stable, candidate, report, look } = await halved();
  await report(stable, 1, times(3, 'success'));
  await report(candidate, 2, times(3, 'failure'));
  const { difference } = await look();
  await server.sql('DELETE FROM runs WHERE org_id = $1', [org.id]);
  expect(await look()).toMatchObject({ difference, history: [{ percent: 50, difference }] });
});

it('says how to start a rollout where there has been none', async () => {
  const org = await server.createOrg();
  await org.put(`/skills/${KEY}`, skill());
  expect(await rolloutOf(org)).toMatchObject({ status: 404, detail: expect.stringContaining('no rollout') });
});

it('flags a version without a rollout for what many people see, and not for one heavy user', async () => {
  const org = await server.createOrg();
  await org.put(`/skills/${KEY}`, skill('Sort by date.'));
  await org.put(`/skills/${KEY}`, skill('Sort by luck.'));
  const [heavy, ...others] = agentsOfOneKey(org, 21);
  await inTurns(others, (agent) => send(agent, 1, times(5, 'success')));
  await inTurns(others, (agent) => send(agent, 2, times(2, 'success')));
  await send(heavy, 2, times(200, 'failure'));
  await org.drain();
  expect(await regressionsIn(org)).toEqual([]);
  await inTurns(others, (agent) => send(agent, 2, times(2, 'failure')));
  await org.drain();
  expect(await regressionsIn(org)).toMatchObject([{ version: 2, rated: 280, baseline: { rated: 100 } }]);
});
