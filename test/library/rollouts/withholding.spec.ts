import { isHeldOut } from '#libs/library/skills';
import { DAY_MS } from '#libs/shared/kernel';
import { LINK_CHANNELS } from '#test/channels.js';
import { sharedServer } from '#test/server.js';
import { AGENTS, edition, HALF, markIn, PATH, succeeded, Trial } from './trials.js';

const server = await sharedServer();
let trial: Trial;
beforeEach(async () => (trial = await new Trial(server).open()));

async function holdOut() {
  const holdout = await trial.post('holdout', { percent: 50, days: 7 });
  const find = (isOut: boolean) => AGENTS.find((agent) => isHeldOut(holdout, `agent:${agent}`) === isOut);
  return { holdout, without: find(true), other: find(false) };
}

it('withholds the skill from its share on every channel, and from nobody else', async () => {
  const { org, first } = trial;
  const { without, other } = await holdOut();
  for (const role of ['agent', 'owner']) {
    const held = await org.as({ role, agentId: without });
    expect(await trial.marksOnEveryChannel(held)).toEqual([undefined]);
    expect((await held.get(`${PATH}/files/SKILL.md`)).status).toBe(404);
    expect((await held.get(`/folders/tidy/${first.digest}/status`)).body).toEqual({ status: 'withdrawn' });
  }
  expect(await trial.marksOnEveryChannel(await org.as({ role: 'agent', agentId: other }))).toEqual([1]);
  expect((await org.get(PATH)).body).toMatchObject({ version: 1, holdout: { percent: 50 } });
  const link = (await org.post('/links', {})).body.url;
  expect(markIn((await LINK_CHANNELS.wellKnown({ link }, ['tidy'])).tidy)).toBe(1);

  await trial.put(2);
  expect([await trial.markOf(without), await trial.markOf(other)]).toEqual([undefined, 2]);
});

it('ends when its time runs out, is recorded once, and is known to asOf', async () => {
  const { org } = trial;
  const { holdout, without } = await holdOut();
  await org.drain();
  expect(await trial.markOf(without)).toBeUndefined();

  server.clock.advance(7 * DAY_MS + 1000);
  expect(await trial.markOf(without)).toBe(1);
  await org.drain();
  await org.drain();
  expect(await trial.events()).toMatchObject([
    { type: 'SkillHoldoutStarted' },
    { type: 'SkillHoldoutEnded', data: { status: 'completed' } },
  ]);

  const served = (query = '') => org.items(`/served?skill=tidy&agent=${without}${query}`);
  expect([await served(`&asOf=${holdout.position}`), await served()]).toMatchObject([[], [{ version: 1 }]]);
  expect((await org.get(`${PATH}?asOf=${holdout.position}`, { 'x-agent-id': without })).status).toBe(404);
  expect((await org.get('/events/verify')).body).toMatchObject({ ok: true });
});

it('ends when it is stopped, or the skill is removed', async () => {
  const { without } = await holdOut();
  expect(await trial.post('holdout/stop')).toMatchObject({ status: 'stopped' });
  expect(await trial.markOf(without)).toBe(1);
  expect((await trial.org.post(`${PATH}/holdout/stop`)).status).toBe(409);

  const again = await holdOut();
  succeeded(await trial.org.delete(PATH));
  await trial.put(2);
  expect([(await trial.last()).type, await trial.markOf(again.without)]).toEqual(['SkillHoldoutEnded', 2]);
});

it('excludes a rollout, and is excluded by one', async () => {
  const { org } = trial;
  const start = async () => (await org.post(`${PATH}/holdout`, { percent: 10, days: 1 })).body.detail;
  await holdOut();
  expect(await start()).toContain('Stop that holdout first');
  expect((await org.put(PATH, { ...edition(2), rollout: HALF })).body.detail).toContain(
    'Stop the holdout first',
  );
  succeeded(await org.patch('/settings', { policy: { rolloutMinUsers: 0 } }));
  expect((await trial.put(2)).rollout).toBeUndefined();

  await trial.post('holdout/stop');
  await trial.put(3, HALF);
  expect(await start()).toContain('A rollout of tidy is running');
  await trial.post('rollout/stop');
  await trial.put(4, HALF, { isRisky: true });
  expect(await start()).toContain('is to be rolled out');
});

it.each([
  {},
  { percent: 0, days: 1 },
  { percent: 51, days: 1 },
  { percent: 10, days: 0 },
  { percent: 10, days: 181 },
])('refuses %j', async (request) => {
  expect((await trial.org.post(`${PATH}/holdout`, request)).status).toBe(400);
});
