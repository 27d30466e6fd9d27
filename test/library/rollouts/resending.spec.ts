import { zipOf } from '#test/archives.js';
import { follow, useServers } from '../follows/following.js';
import { edition, HALF, PATH, succeeded, Trial } from './trials.js';

const { server, git } = await useServers();
let trial: Trial;
beforeEach(async () => (trial = await new Trial(server).open()));

const HELD = { state: 'pending', heldFor: ['rejected'] };
const setPolicy = async (policy: object) => succeeded(await trial.org.patch('/settings', { policy }));

describe.each([
  ['rolled back', () => trial.decide('roll_back')],
  ['stopped', () => trial.post('rollout/stop')],
])('the files of a candidate that was %s', (_name, end) => {
  beforeEach(async () => {
    await trial.put(2, HALF);
    await end();
  });

  it.each([[undefined], [false], [HALF]] as const)(
    'wait for a reviewer when a job sends them again with the rollout %j',
    async (rollout) => {
      const held = await trial.put(2, rollout);
      expect(held).toMatchObject(HELD);
      expect(await trial.put(2, rollout)).toMatchObject({ ...HELD, change: 'unchanged' });
      await trial.org.drain();
      expect(await trial.marks()).toEqual([1, 1]);

      await trial.post('approve', { digest: held.digest });
      expect(await trial.marks()).toEqual([rollout ? 1 : 2, 2]);
      expect((await trial.org.get('/events/verify')).body).toMatchObject({ ok: true });
    },
  );

  it('hold up no fix, and still wait after it', async () => {
    await trial.put(2);
    expect(await trial.put(3)).toMatchObject({ state: 'active' });
    expect(await trial.put(2)).toMatchObject(HELD);
  });

  it('come back by a rollback to that version, and are then like any others', async () => {
    expect(await trial.post('rollback', { version: 2 })).toMatchObject({ state: 'active' });
    await trial.put(3);
    expect(await trial.put(2)).toMatchObject({ state: 'active' });
  });
});

it('does not hold the files of a candidate that a newer one replaced', async () => {
  for (const mark of [2, 3]) await trial.put(mark, HALF);
  expect(await trial.put(2, HALF)).toMatchObject({ state: 'active', rollout: { stableVersion: 1 } });
});

it('holds what an update brings back after a rollback', async () => {
  const upstream = await follow(trial.org, git, { sorter: 'One.' });
  await upstream.poll();
  await setPolicy({ rolloutMinUsers: 0 });
  upstream.write({ sorter: 'Two.' });
  await upstream.poll();
  await trial.decide('roll_back', 0, 'sorter');
  expect(succeeded(await trial.org.post('/skills/sorter/update'))).toMatchObject(HELD);
});

it("rolls an archive's version out by the policy, once, however often it is imported", async () => {
  const importing = async (mark: number) => {
    const archive = await zipOf({ 'tidy/SKILL.md': edition(mark).files[0].content });
    succeeded(await trial.org.post('/imports?name=team.zip&force=true', archive));
  };
  await setPolicy({ rolloutMinUsers: 0, rolloutSteps: [50] });
  await importing(2);
  await importing(2);
  expect([await trial.marks(), (await trial.events()).length]).toEqual([[1, 2], 1]);
  await trial.decide('roll_back');
  await importing(2);
  expect([await trial.marks(), (await trial.events()).length]).toEqual([[1, 1], 2]);
});

it('takes the served files with a rollout during a holdout, as they change nothing', async () => {
  await trial.post('holdout', { percent: 10, days: 1 });
  expect(await trial.put(1, HALF)).toMatchObject({ change: 'unchanged', rollout: { status: 'skipped' } });
  expect((await trial.org.put(PATH, { ...edition(2), rollout: HALF })).status).toBe(409);
});

it.each([[null], [{ steps: null }], [{ minHours: null }]])(
  'takes the rollout %j for one that says nothing, or refuses it',
  async (rollout) => {
    await setPolicy({ rolloutMinUsers: 0 });
    const { status } = await trial.org.put(PATH, { ...edition(2), rollout });
    expect([200, 400]).toContain(status);
    if (status === 200) expect(await trial.rollout()).toMatchObject({ steps: [10, 25, 50], minHours: 24 });
  },
);

it('tells that a recall of the stable version changes what is served', async () => {
  await trial.put(2, HALF);
  const { withdrawn } = await trial.post('recall', { version: 1, reason: 'Harmful.' });
  expect(withdrawn).toMatchObject([{ versions: [1], wasServed: true, servedVersion: 2 }]);
});

it('falls back on the stable version of a rollback that was itself rolled out and taken back', async () => {
  await trial.put(2);
  await setPolicy({ requireApproval: true });
  const { digest } = await trial.post('rollback', { version: 1 });
  await trial.post('approve', { digest, rollout: HALF });
  await trial.decide('roll_back');
  await trial.post('approve', { digest: (await trial.put(4)).digest });
  await trial.post('recall', { version: 4, reason: 'Harmful.' });
  expect(await trial.marks()).toEqual([2, 2]);
});
