import { armOf } from '#libs/library/skills';
import { LINK_CHANNELS } from '#test/channels.js';
import { sharedServer } from '#test/server.js';
import { Lima, ok } from '../../channels/limacharlie/lima.js';
import { laptopOf } from '../holdings/laptops.js';
import { AGENTS, HALF, markIn, PATH, succeeded, Trial } from './trials.js';

const server = await sharedServer();
let trial: Trial;
beforeEach(async () => (trial = await new Trial(server).open()));

it('gives each subject their arm on every channel, and the stable version to all after a rollback', async () => {
  const { org } = trial;
  const { digest, rollout } = await trial.put(2, HALF);
  expect(rollout).toMatchObject({ status: 'running', percent: 50, stableVersion: 1 });
  const arms = await trial.arms();

  for (const role of ['agent', 'owner']) {
    const stable = await org.as({ role, agentId: arms.stable });
    const candidate = await org.as({ role, agentId: arms.candidate });
    expect(await trial.marksOnEveryChannel(stable)).toEqual([1]);
    expect(await trial.marksOnEveryChannel(candidate)).toEqual([2]);
    expect(markIn((await stable.get(`${PATH}/files/SKILL.md`)).text)).toBe(1);
    expect((await stable.get(`/folders/tidy/${digest}`)).status).toBe(404);
  }
  const candidate = await org.as({ role: 'agent', agentId: arms.candidate });
  const status = async () => (await candidate.get(`/folders/tidy/${digest}/status`)).body.status;
  expect(await status()).toBe('served');

  await trial.decide('roll_back');
  expect(await trial.marksOnEveryChannel(candidate)).toEqual([1]);
  expect(await status()).toBe('withdrawn');
  expect((await org.get('/events/verify')).body).toMatchObject({ ok: true });
});

it('keeps the candidate for whoever had it, as the steps grow', async () => {
  await trial.put(2, { steps: [10, 50, 100] });
  const some = AGENTS.slice(0, 60);
  const holders = async () => {
    const marks = await Promise.all(some.map((agent) => trial.markOf(agent)));
    return some.filter((_, at) => marks[at] === 2);
  };
  const rollout = await trial.rollout();
  const expected = (step: number) =>
    some.filter((agent) => armOf(rollout, `agent:${agent}`, step) === 'candidate');

  expect(await holders()).toEqual(expected(0));
  expect(await trial.post('rollout/promote', { step: 'next' })).toMatchObject({
    status: 'running',
    percent: 50,
  });
  expect(await holders()).toEqual(expected(1));
  expect(await trial.post('rollout/promote', { step: 'next' })).toMatchObject({
    status: 'completed',
    percent: 100,
  });
  expect(await holders()).toEqual(some);
});

it('shows a manager the candidate and the rollout, and no agent the rollout or the other version', async () => {
  const { org, shared } = trial;
  await trial.put(2, HALF);
  const as = { 'x-agent-id': (await trial.arms()).stable };

  expect((await org.get(PATH)).body).toMatchObject({
    version: 2,
    rollout: { percent: 50, stable: 1, candidate: 2 },
  });
  expect(await org.items(`${PATH}/versions`)).toMatchObject([{ served: true }, { served: true }]);
  expect((await org.get(PATH, as)).body.version).toBe(1);
  expect((await shared.get(PATH, as)).body.rollout).toBeUndefined();
  expect((await shared.get(`${PATH}?version=2`, as)).status).toBe(403);
});

it('assigns a named person before their agent', async () => {
  await trial.put(2, HALF);
  const rollout = await trial.rollout();
  const person = AGENTS.find((name) => armOf(rollout, `person:${name}`, 0) === 'candidate');
  const headers = { 'x-agent-id': (await trial.arms()).stable, 'x-skillhive-person': person.toUpperCase() };
  expect((await trial.shared.get(PATH, headers)).body.version).toBe(2);
  expect(await trial.org.items(`/served?skill=tidy&person=${person}`)).toMatchObject([{ version: 2 }]);
});

it("does not answer one arm's ETag with the other's version", async () => {
  await trial.put(2, HALF);
  const { stable, candidate } = await trial.arms();
  for (const path of [PATH, `${PATH}/files/SKILL.md`, '/folders', '/.well-known/agent-skills/index.json']) {
    const etag = (await trial.shared.get(path, { 'x-agent-id': stable })).headers.get('etag');
    const again = (agent: string) => trial.shared.get(path, { 'x-agent-id': agent, 'if-none-match': etag });
    expect([path, (await again(stable)).status, (await again(candidate)).status]).toEqual([path, 304, 200]);
  }
});

it('gives links, the registry and the hive API the stable version', async () => {
  const { org } = trial;
  await trial.post('publish');
  await trial.put(2, { steps: [99] });
  const link = (await org.post('/links', {})).body.url;
  for (const read of Object.values(LINK_CHANNELS))
    expect(markIn((await read({ link }, ['tidy'])).tidy)).toBe(1);
  expect(markIn((await org.get('/registry/search')).text)).toBe(1);

  const lima = await Lima.of(org);
  const { data, sys_mtd } = await lima.record('tidy');
  expect(markIn(data.content)).toBe(1);
  expect(markIn(ok(await lima.get()).tidy.data.content)).toBe(1);
  ok(await lima.set('tidy', data, undefined, sys_mtd.etag));
  expect((await trial.last()).type).toBe('SkillRolloutStarted');
  expect((await lima.post('/tidy/rename?new_name=moved')).body.error).toContain(
    'A rollout of tidy is running',
  );

  await trial.post('rollout/promote');
  expect(markIn((await lima.record('tidy')).data.content)).toBe(2);
});

it("judges a device's copy by its person's arm", async () => {
  const { org, first } = trial;
  const { digest } = await trial.put(2, HALF);
  const rollout = await trial.rollout();
  const seen = new Set<string>();
  while (seen.size < 2) {
    const person = await org.as('member');
    const arm = armOf(rollout, `key:${person.keyId}`, 0);
    seen.add(arm);
    const laptop = await laptopOf(person);
    const own = (await laptop.items('/folders')).find(({ key }) => key === 'tidy').digest;
    expect(own).toBe(arm === 'stable' ? first.digest : digest);
    await laptop.report([first.digest]);
    expect((await org.get(laptop.path)).body.behind.outdated).toBe(arm === 'stable' ? 0 : 1);
  }
});

it('tells who had which version at an earlier position', async () => {
  const { org, shared } = trial;
  const { position } = await trial.put(2, HALF);
  const { stable, candidate } = await trial.arms();
  await trial.post('rollout/stop');

  const served = (query: string) => org.items(`/served?skill=tidy&${query}`);
  expect(await served(`agent=${candidate}&asOf=${position}`)).toMatchObject([
    { version: 2, rollout: { arm: 'candidate', percent: 50 } },
  ]);
  expect(await served(`agent=${stable}&key=${shared.keyId}&asOf=${position}`)).toMatchObject([
    { version: 1, rollout: { arm: 'stable' } },
  ]);
  expect(await served(`agent=${candidate}`)).toMatchObject([{ version: 1 }]);

  for (const [agent, version] of [
    [stable, 1],
    [candidate, 2],
  ] as const) {
    const read = (path: string) => org.get(`${path}?asOf=${position}`, { 'x-agent-id': agent });
    expect((await read(PATH)).body.version).toBe(version);
    expect((await read('/skills')).body.items.at(-1)).toMatchObject({ key: 'tidy', version });
  }
});

it('leaves a team at its fixed version, and a project with its own', async () => {
  const { org } = trial;
  await trial.put(7, undefined, { query: '?project=web' });
  await trial.put(2, HALF);
  const { stable, candidate } = await trial.arms();
  const behind = await org.inTeam('pay', 'agent', { agentId: candidate });
  const ahead = await org.inTeam('lab', 'agent', { agentId: stable });
  succeeded(await org.put('/teams/pay', { versions: { tidy: 1 } }));
  succeeded(await org.put('/teams/lab', { versions: { tidy: 2 } }));
  const versions = async () => [(await behind.get(PATH)).body.version, (await ahead.get(PATH)).body.version];

  expect(await versions()).toEqual([1, 2]);
  expect(await trial.markOf(candidate, '?project=web')).toBe(7);
  await trial.decide('roll_back');
  expect(await versions()).toEqual([1, 1]);
});

it("rolls a project's version out in that project alone", async () => {
  const query = '?project=web';
  expect((await trial.put(7, HALF, { query })).rollout.status).toBe('skipped');
  await trial.put(8, HALF, { query });
  const { stable, candidate } = await trial.arms();
  expect([await trial.markOf(stable, query), await trial.markOf(candidate, query)]).toEqual([7, 8]);
  expect(await trial.marks()).toEqual([1, 1]);
  expect((await trial.org.post(`${PATH}/rollout/stop`)).status).toBe(409);
  expect(await trial.post(`rollout/stop${query}`)).toMatchObject({ scope: 'project:web', status: 'stopped' });
});
