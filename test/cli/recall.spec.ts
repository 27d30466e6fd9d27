import { startHive, type Hive } from '#test/hive.js';
import { skill } from '#test/skills.js';
import { Cli } from './cli.js';

let hive: Hive;
const cli = new Cli();
beforeAll(async () => void (hive = await startHive()));
afterAll(async () => {
  cli.remove();
  await hive.stop();
});

it('recalls a version, lists who had it, says when copies go, and lifts the recall', async () => {
  const org = await hive.createOrg();
  cli.env = { SKILLHIVE_URL: hive.url, SKILLHIVE_TOKEN: org.apiKey };
  await org.put('/skills/tidy', skill('Good.'));
  await org.put('/skills/tidy', skill('Bad.'));
  await (await org.as({ role: 'agent', agentId: 'loader' })).post('/tools/read_skill', { key: 'tidy' });
  await (await org.as({ role: 'agent', agentId: 'fetcher' })).get('/skills/tidy/files/SKILL.md');

  const output = await cli.ok('skill recall tidy 2 --reason Wrong');
  expect(output).toMatch(
    /^Recalled v2 of tidy\. v1 is served\.\n\nLoaded by\n.*\n {2}loader +tidy v2 +1 +tool/,
  );
  expect(output).toMatch(/Downloaded by\n.*\n {2}fetcher +tidy v2 +1 +rest/);
  expect(output).toMatch(/git +at the client's next update/);
  expect(await cli.json('skill exposure tidy --version=2')).toMatchObject({
    items: [{ agentId: 'loader' }],
    downloads: [{ agentId: 'fetcher' }],
  });

  expect(await cli.json('skill rollback tidy 2', { exit: 1 })).toMatchObject({ code: 'recalled' });
  expect(await cli.ok('skill unrecall tidy 2 --reason Fine')).toContain('skillhive skill rollback tidy 2');
  expect(await cli.json('skill rollback tidy 2')).toMatchObject({ version: 3, state: 'active' });
});
