import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { Cli } from './cli.js';

const server = await sharedServer();
const cli = new Cli();
afterAll(() => cli.remove());

it('says where a new domain is, and releases the update once the domain is trusted', async () => {
  const org = await server.createOrg();
  cli.env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  await org.put('/skills/tidy', skill());
  await org.put('/skills/tidy', skill('See https://docs.example.net/a.'));
  await org.drain();
  const review = await cli.ok('skill review tidy');
  expect(review).toMatch(/\[new domain\] example\.net +SKILL\.md:4/);
  expect(review).toContain('skillhive trust domain example.net');

  expect(await cli.ok('trust domain https://docs.example.net/a')).toMatch(/domain +example\.net/);
  await org.drain();
  expect((await org.get('/skills/tidy')).body.version).toBe(2);
  await cli.ok('trust installer https://example.com/install.sh');
  expect(JSON.parse(await cli.ok('trust remove example.net --json'))).toEqual({
    trustedDomains: [],
    trustedInstallers: ['https://example.com/install.sh'],
  });
});
