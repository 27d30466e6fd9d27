import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedServer } from '#test/server.js';
import { Cli } from '../../cli/cli.js';
import { HALF, markIn, PATH, succeeded, Trial } from './trials.js';

const server = await sharedServer();
let trial: Trial;
beforeEach(async () => {
  trial = await new Trial(server).open();
  await trial.put(2, HALF);
});

it.each([
  ['stable', 1],
  ['candidate', 2],
] as const)('exports its own version to the %s arm', async (arm, mark) => {
  const { apiKey } = await trial.org.as({ role: 'agent', agentId: (await trial.arms())[arm] });
  const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: apiKey });
  try {
    await cli.ok('skill export tidy --dir out');
    expect(markIn(readFileSync(join(cli.folder, 'out/tidy/SKILL.md'), 'utf8'))).toBe(mark);
  } finally {
    await cli.remove();
  }
});

it.each([
  [1, 1],
  [2, 2],
  [undefined, 0],
])("counts a pull runner's use of version %s as one of version %d", async (version, counted) => {
  const { org } = trial;
  await org.put('/profiles/ops', { runner: 'pull' });
  const runner = await org.as({ role: 'agent', profile: 'ops' });
  const automation = { profileId: 'ops', schedule: '0 0 1 1 *', prompt: 'Use tidy.' };
  await org.post(`/automations/${succeeded(await org.post('/automations', automation)).id}/run`);
  const { runId, token } = (await runner.post('/leases', { waitSeconds: 20 })).body.lease;
  const result = {
    token,
    status: 'completed',
    output: 'Done.',
    usage: { skills: [{ key: 'tidy', version }] },
  };
  succeeded(await runner.post(`/leases/${runId}/result`, result));
  await org.drain();
  expect(await org.items(`${PATH}/exposure`)).toMatchObject([{ version: counted, loads: 1 }]);
});
