import { spawnServer } from '#test/server-process.js';
import { startOwnServer } from '#test/server.js';
import { describeOnServers } from '#test/storage.js';
import { agentsOfOneKey, playRounds, rollOut, rolloutOf } from '../learning/rollouts/traffic.js';

describeOnServers('two workers', () => {
  it('take each step of a rollout once, though they are killed and rounds have no pause', async () => {
    const server = await startOwnServer({ role: 'api' });
    const workers: Awaited<ReturnType<typeof spawnServer>>[] = [];
    const startWorker = async () => workers.push(await spawnServer(server.storage.env, '--role', 'worker'));
    try {
      const org = await server.createOrg();
      const agents = agentsOfOneKey(await org.as('agent'), 300);
      await Promise.all([startWorker(), startWorker()]);

      // The older worker dies with a round's runs still to be weighed: after the first, and after each step.
      let killedAt = -1;
      const killAtNewStep = async () => {
        const { step, status } = await rolloutOf(org, 'equal');
        if (step === killedAt || status !== 'running') return;
        killedAt = step;
        await workers.shift()?.end('SIGKILL');
        await startWorker();
      };
      await rollOut(org, { minHours: 0 }, 'equal');
      const equal = await playRounds(org, agents, [0.85, 0.85], { key: 'equal', afterRound: killAtNewStep });
      expect(equal.timeline.map(({ type, percent }) => `${type} ${percent}`)).toEqual([
        'started 10',
        'advanced 25',
        'advanced 50',
        'completed 100',
      ]);

      await rollOut(org, { minHours: 0 }, 'worse');
      const worse = await playRounds(org, agents, [0.85, 0.6], { key: 'worse', afterRound: async () => {} });
      expect(worse.status).toBe('rolled_back');
      expect(await org.items('/events?type=SkillRolloutRolledBack')).toHaveLength(1);
      expect(await org.items('/events?type=SkillRolloutCompleted')).toHaveLength(1);
      expect((await org.get('/events/verify')).body.ok).toBe(true);
    } finally {
      await Promise.all(workers.map((worker) => worker.end('SIGKILL')));
      await server.stop();
    }
  }, 180_000);
});
