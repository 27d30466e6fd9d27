import { skill, skillText } from '#test/skills.js';
import { answering, startReceiver } from '../../channels/webhooks/receiver.js';
import { follow, useServers } from '../follows/following.js';
import { AGENTS, edition, EVIDENCE, HALF, PATH, succeeded, Trial } from './trials.js';

const { server, git } = await useServers();
const receiver = await startReceiver();
afterAll(() => receiver.stop());

let trial: Trial;
beforeEach(async () => (trial = await new Trial(server).open()));

const setPolicy = async (policy: object) => succeeded(await trial.org.patch('/settings', { policy }));
const recall = (version: number) => trial.post('recall', { version, reason: 'Harmful.' });

describe('asking for a rollout', () => {
  it.each([
    [{ steps: [] }, 'rollout.steps must be a list of 1 to 10 rising'],
    [{ steps: [50, 25] }, 'rising'],
    [{ steps: [10, 10] }, 'rising'],
    [{ steps: [0, 10] }, 'rollout.steps'],
    [{ steps: [100] }, 'starts below 100'],
    [{ steps: [10, 101] }, 'rollout.steps'],
    [{ steps: [2.5] }, 'whole'],
    [{ steps: '10' }, 'rollout.steps'],
    [{ minHours: -1 }, 'rollout.minHours must be a number from 0'],
    [{ step: [10] }, 'is not a field'],
    [true, 'rollout must be an object, or false'],
    [[10, 25], 'rollout must be an object, or false'],
    ['yes', 'rollout must be an object, or false'],
  ])('refuses %j, and stores nothing', async (rollout, detail) => {
    const { status, body } = await trial.org.put(PATH, { ...edition(2), rollout });
    expect([status, body.detail]).toEqual([400, expect.stringContaining(detail)]);
    expect(await trial.org.items(`${PATH}/versions`)).toHaveLength(1);
  });

  it('says when there is nothing to compare with', async () => {
    const first = succeeded(await trial.org.put('/skills/new', { ...skill(), rollout: HALF }));
    expect(first.rollout).toEqual({
      status: 'skipped',
      message: expect.stringContaining('No earlier version'),
    });
    expect((await trial.put(1, HALF)).rollout).toMatchObject({
      message: expect.stringContaining('served already'),
    });
    expect(await trial.events()).toEqual([]);
  });

  it('leaves a running one alone when its files are sent again', async () => {
    await trial.put(2, HALF);
    expect(await trial.put(2, { steps: [5] })).toMatchObject({
      change: 'unchanged',
      rollout: { percent: 50 },
    });
    await trial.put(2);
    expect(await trial.events()).toHaveLength(1);
  });

  it.each([
    ['keeps the wish of a held upload', undefined, { percent: 30 }],
    ['lets the approval choose other steps', { steps: [5] }, { percent: 5 }],
    ['lets the approval decline', false, undefined],
  ])('%s', async (_name, rollout, expected) => {
    const held = await trial.put(2, { steps: [30] }, { isRisky: true });
    expect(held).toMatchObject({ state: 'pending', rollout: { status: 'waiting' } });
    await trial.org.drain();
    expect(await trial.org.items('/reviews')).toHaveLength(1);
    const approved = await trial.post('approve', { digest: held.digest, rollout });
    expect(approved.rollout).toEqual(expected && expect.objectContaining(expected));
  });

  it('starts when a waiver releases the held version', async () => {
    const { audit } = await trial.put(2, HALF, { isRisky: true });
    await trial.post('waivers', { finding: audit.findings[0].id, reason: 'Ours.' });
    await trial.org.drain();
    expect(await trial.marks()).toEqual([1, 2]);
  });

  it("refuses a plugin's skill", async () => {
    const { status, body } = await trial.org.put(PATH, {
      ...edition(2),
      plugins: ['plugin:kit'],
      rollout: HALF,
    });
    expect([status, body.detail]).toEqual([409, expect.stringContaining('plugin or part of one')]);
  });
});

describe('the policy', () => {
  it('rolls out the skills that enough agents have loaded, unless the upload declines', async () => {
    await setPolicy({ rolloutMinUsers: 3, rolloutSteps: [20, 40], rolloutMinHours: 2 });
    const load = (agent: string) =>
      trial.shared.post('/tools/read_skill', { key: 'tidy' }, { 'x-agent-id': agent });
    for (const agent of [AGENTS[0], AGENTS[0], AGENTS[1]]) await load(agent);
    expect((await trial.put(2)).rollout).toBeUndefined();
    await load(AGENTS[2]);
    expect((await trial.put(3, false)).rollout).toBeUndefined();
    await trial.put(4);
    expect(await trial.rollout()).toMatchObject({
      steps: [20, 40],
      minHours: 2,
      byPolicy: true,
      stable: { version: 3 },
    });
  });

  it('holds up neither a rollback nor the fix after a recall', async () => {
    await trial.put(2);
    await setPolicy({ rolloutMinUsers: 0 });
    expect((await trial.post('rollback', { version: 1 })).rollout).toBeUndefined();
    await trial.put(4, false);
    await recall(4);
    const { digest } = await trial.put(5);
    expect(await trial.post('approve', { digest })).toMatchObject({ state: 'active', version: 5 });
    expect(await trial.events()).toEqual([]);
  });

  it('covers a follow, which does not bring back what was rolled back', async () => {
    const upstream = await follow(trial.org, git, { sorter: 'One.' });
    await upstream.poll();
    await setPolicy({ rolloutMinUsers: 0 });
    upstream.write({ sorter: 'Two.' });
    await upstream.poll();
    expect(await trial.last()).toMatchObject({ type: 'SkillRolloutStarted', key: 'sorter' });

    succeeded(await trial.org.post('/skills/sorter/rollout/stop'));
    upstream.write({ other: 'Unrelated.' });
    await upstream.poll();
    expect((await trial.org.get('/skills/sorter')).body.version).toBe(1);
    expect(await trial.org.items('/skills/sorter/versions')).toHaveLength(2);

    upstream.write({ sorter: 'Three.' });
    await upstream.poll();
    expect(await trial.last()).toMatchObject({
      type: 'SkillRolloutStarted',
      version: 3,
      stable: { version: 1 },
    });
  });
});

describe('a decision', () => {
  it('is taken once, however many workers bring it', async () => {
    await trial.put(2, { steps: [10, 25, 50] });
    const taken = await Promise.all([0, 1, 2].map(() => trial.decide('advance')));
    expect(taken.filter(Boolean)).toHaveLength(1);
    expect(await trial.decide('roll_back', 0)).toBe(false);
    expect(await trial.last()).toMatchObject({
      type: 'SkillRolloutAdvanced',
      percent: 25,
      evidence: EVIDENCE,
    });
  });

  it('that asks a person shows in the review list, the feed and webhooks', async () => {
    const { org } = trial;
    const inbox = receiver.inbox(answering(200));
    server.allowFetch(receiver.host);
    succeeded(await org.post('/webhooks', { url: inbox.url }));
    await trial.put(2, { steps: [10, 50] });
    const asking = async () => (await org.get('/reviews')).body.rollouts;
    expect(await asking()).toEqual([]);

    expect([await trial.decide('ask'), await trial.decide('ask')]).toEqual([true, false]);
    expect(await asking()).toMatchObject([{ key: 'tidy', percent: 10, candidate: { version: 2 } }]);
    await trial.post('rollout/promote', { step: 'next', reason: 'Looks fine.' });
    expect(await asking()).toEqual([]);
    await trial.decide('roll_back', 1);

    await org.drain();
    const sent = inbox.received.map(({ body }) => [body.type, body.data.event.evidence]);
    expect(sent.sort()).toEqual([
      ['rollout.needs_decision', EVIDENCE],
      ['rollout.rolled_back', EVIDENCE],
    ]);
    expect(await org.items('/activity')).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ summary: 'tidy v2 did clearly worse than v1, and was rolled back' }),
        expect.objectContaining({ summary: 'tidy v2 now goes to 50% of people', reason: 'Looks fine.' }),
      ]),
    );
  });

  it('by a person is refused if it is about another candidate, or none', async () => {
    const steer = async (action: string, body?: object) =>
      (await trial.org.post(`${PATH}/rollout/${action}`, body)).status;
    expect([await steer('promote'), await steer('stop')]).toEqual([409, 409]);
    await trial.put(2, HALF);
    await trial.put(3, HALF);
    expect([await steer('promote', { version: 2 }), await steer('promote', { version: 3 })]).toEqual([
      409, 200,
    ]);
    expect((await trial.org.post('/skills/none/rollout/stop')).status).toBe(404);
  });

  it('to promote takes a second person under fourEyes, and one to stop does not', async () => {
    const [ada, bob] = [await trial.org.as('reviewer'), await trial.org.as('reviewer')];
    await setPolicy({ fourEyes: true });
    await trial.put(2, HALF, { who: ada });
    expect((await ada.post(`${PATH}/rollout/promote`)).body.code).toBe('four_eyes');
    succeeded(await ada.post(`${PATH}/rollout/stop`));
    await trial.put(3, HALF, { who: ada });
    succeeded(await bob.post(`${PATH}/rollout/promote`));
  });
});

describe('during a rollout', () => {
  beforeEach(() => trial.put(2, HALF));
  const stopped = (cause: string) => ({ type: 'SkillRolloutStopped', cause });

  it.each([
    ['a recall of the candidate', () => recall(2), stopped('candidate_ended'), [1, 1]],
    [
      'a recall of the stable version',
      () => recall(1),
      { type: 'SkillRolloutCompleted', cause: 'stable_ended' },
      [2, 2],
    ],
    ['a newer upload', () => trial.put(3), stopped('replaced'), [3, 3]],
    ['a newer upload with steps', () => trial.put(3, HALF), { version: 3, stable: { version: 1 } }, [1, 3]],
    ['a newer upload that is held', () => trial.put(3, undefined, { isRisky: true }), { version: 2 }, [1, 2]],
    ["an upload of the stable version's files", () => trial.put(1, HALF), stopped('replaced'), [1, 1]],
    ['a rollback', () => trial.post('rollback', { version: 1 }), stopped('replaced'), [1, 1]],
    ['a removal', () => trial.org.delete(PATH), stopped('removed'), [undefined, undefined]],
  ])('%s has its effect', async (_name, act, last, marks) => {
    await act();
    expect(await trial.last()).toMatchObject(last);
    expect(await trial.marks()).toEqual(marks);
    expect((await trial.org.get('/events/verify')).body).toMatchObject({ ok: true });
  });

  it.each([
    ['rolled back', () => trial.decide('roll_back')],
    ['stopped', () => trial.post('rollout/stop')],
    ['replaced', () => Promise.resolve()],
  ])('a candidate that is %s is not fallen back on', async (_name, end) => {
    await end();
    await trial.put(3);
    await recall(3);
    expect(await trial.marks()).toEqual([1, 1]);
  });

  it.each([
    ['disable', 'enable'],
    ['archive', 'restore'],
  ])('%s pauses it, and %s resumes it', async (off, on) => {
    await trial.post(off);
    expect(await trial.marks()).toEqual([undefined, undefined]);
    expect(await trial.decide('complete')).toBe(false);
    await trial.post(on);
    expect(await trial.marks()).toEqual([1, 2]);
  });

  it.each([
    [1, 'stable_ended', 2],
    [2, 'candidate_ended', 1],
  ])('version %d is purged only while the skill is off', async (version, cause, left) => {
    const purge = { version, reason: 'A secret.' };
    expect((await trial.org.post(`${PATH}/purge`, purge)).body.code).toBe('version_served');
    await trial.post('disable');
    await trial.post('purge', purge);
    await trial.post('enable');
    expect([(await trial.last()).cause, await trial.marks()]).toEqual([cause, [left, left]]);
  });
});

describe.each([
  ['stable', 2, 'stable_ended', 3],
  ['candidate', 3, 'candidate_ended', 2],
])('a rescan of the %s version', (_arm, risky, cause, left) => {
  let digest: string;

  beforeEach(async () => {
    let finding: string;
    for (const mark of [2, 3]) {
      const receipt = await trial.put(mark, mark === 3 && HALF, { isRisky: mark === risky });
      if (mark !== risky) continue;
      [digest, finding] = [receipt.digest, receipt.audit.findings[0].id];
      await trial.post('waivers', { finding, reason: 'Ours.' });
      await trial.org.drain();
    }
    succeeded(await trial.org.delete(`${PATH}/waivers/${finding}`));
  });

  it('that blocks it ends the rollout', async () => {
    await setPolicy({ blockRules: ['remote_exec'] });
    await trial.org.drain();
    expect([(await trial.last()).cause, await trial.marks()]).toEqual([cause, [left, left]]);
  });

  it('that warns puts it before a reviewer, whose rejection ends the rollout', async () => {
    await trial.org.drain();
    await trial.decide('ask');
    await trial.org.drain();
    expect(await trial.org.items('/reviews')).toMatchObject([{ version: risky, heldFor: ['warnings'] }]);
    expect(await trial.marks()).toEqual([2, 3]);
    await trial.post('reject', { digest });
    expect([(await trial.last()).cause, await trial.marks()]).toEqual([cause, [left, left]]);
  });
});

it("refuses an agent's edit from the stable arm, and rolls out one from the candidate's", async () => {
  const { org, shared } = trial;
  await setPolicy({ agentWrites: 'serve' });
  const manage = (action: string, mark: number, agent: string) => {
    const call = { action, name: 'notes', content: skillText(`Follow mark${mark}.`) };
    return shared.post('/tools/skill_manage', call, { 'x-agent-id': agent });
  };
  succeeded(await manage('create', 1, AGENTS[0]));
  succeeded(await org.put('/skills/notes', { ...edition(2), rollout: HALF }));
  const { stable, candidate } = await trial.arms();

  expect((await manage('edit', 3, stable)).body.detail).toContain('while version 2 is rolled out');
  succeeded(await manage('edit', 3, candidate));
  expect(await trial.rollout()).toMatchObject({ version: 3, stable: { version: 1 }, steps: [50] });
});
