import { DAY_MS } from '#libs/shared/kernel';
import { sharedServer } from '#test/server.js';
import { heldSkill, skill, skillText } from '#test/skills.js';
import { Cli } from './cli.js';
import { reportArms } from './rollout-traffic.js';

const server = await sharedServer();
const cli = new Cli();
afterAll(() => {
  cli.remove();
});

/** An org whose `deploy` is at version 1, with an edit of it in the folder `deploy`. */
async function withEdit() {
  const org = await server.createOrg();
  cli.env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  cli.write({ 'deploy/SKILL.md': skillText('Tag it.') });
  await cli.ok('skill install ./deploy');
  cli.write({ 'deploy/SKILL.md': skillText('Tag it, and sign the tag.') });
  return org;
}

it('starts a rollout, shows its arms, and takes its steps', async () => {
  const org = await withEdit();
  expect(await cli.ok('skill install ./deploy --rollout 50,75 --min-hours 1.5')).toMatch(
    /50% of people get version 2, and the others version 1\.[^]*skill rollout show deploy/,
  );
  expect(await cli.ok('skill list')).toMatch(/^deploy .*active, v2 at 50%$/m);
  expect(await cli.ok('skill rollout deploy')).toMatch(/^Success rate +- +-$[^]*too little traffic/m);

  await reportArms(org, 'deploy', { stable: 8, candidate: 9 });
  const shown = await cli.ok('skill rollout deploy');
  expect(shown).toContain('[50%] → 75% → everyone, each for at least 1.5 hours');
  expect(shown).toMatch(/^Success rate +80\.0% +90\.0% +\+10\.0 points \(.* to .*\)$/m);
  expect(shown).toMatch(/^Tokens in a run +1,000 +1,500 +\+50% /m);
  expect(await cli.ok('skill outcomes deploy')).toMatch(
    /VERSION +PERSON +REPLY +CHECK +JUDGE +AGENT\n +v1 +[1-9]\d* +0 +[1-9]\d* +0 +0\n/,
  );

  const next = /skillhive (skill rollout promote .* --next)/.exec(shown)[1];
  expect(await cli.ok(next)).toContain('75% of people get version 2');
  expect((await cli.run('skill rollout promote deploy --version 1')).code).toBe(1);
  expect(await cli.json('skill rollout promote deploy')).toMatchObject({ status: 'completed' });
  expect(await cli.ok('skill rollout show deploy')).toContain('50% → 75% → [everyone]');
});

it('tells why a version was rolled back', async () => {
  const org = await withEdit();
  await cli.ok('skill install ./deploy --rollout 50');
  await reportArms(org, 'deploy', { stable: 9, candidate: 2 });
  await org.drain();
  const shown = await cli.ok('skill rollout deploy');
  expect(shown).toMatch(/^deploy v2: rolled back\n[^]*rolled back, by itself\n[^]*v2: 20% success/);
  expect(shown).not.toContain('promote');
});

it("rolls out what is approved, in a project's scope, and lists the rollout once it asks", async () => {
  const org = await withEdit();
  await org.put('/skills/deploy?project=web', skill());
  await org.put('/skills/deploy?project=web', heldSkill());
  expect(await cli.ok('skill approve deploy --rollout')).toContain('10% of people get version 2');

  server.clock.advance(2 * DAY_MS);
  await org.drain();
  const listed = await cli.ok('skill review');
  expect(listed).toContain('deploy v2 in project:web rollout needs a decision');
  expect(await cli.ok('skill review deploy')).toBe(listed);
  await cli.ok(/skillhive (skill rollout stop .*)/.exec(listed)[1]);
  expect(await cli.json('skill rollout deploy --project web')).toMatchObject({ status: 'stopped' });
  expect(await cli.ok('skill review')).toBe('Nothing waits for review.\n');
});

it("sets the policy's default, which --no-rollout passes by", async () => {
  await withEdit();
  const { policy } = await cli.json('settings set rollout-min-users=0 rolloutSteps=5,40 rolloutMinHours=2');
  expect(policy).toMatchObject({ rolloutMinUsers: 0, rolloutSteps: [5, 40], rolloutMinHours: 2 });
  expect(await cli.ok('skill install ./deploy --no-rollout')).toBe('deploy v2: updated\n');
  cli.write({ 'deploy/SKILL.md': skillText('Sign it.') });
  expect((await cli.json('skill install ./deploy')).items[0].rollout).toMatchObject({ percent: 5 });
  expect((await cli.json('settings set rolloutMinUsers=')).policy.rolloutMinUsers).toBeNull();
});

it('installs nothing if the rollout cannot be had', async () => {
  const org = await withEdit();
  cli.write({
    'kit/.claude-plugin/plugin.json': '{"name": "kit"}',
    'kit/skills/pack/SKILL.md': skillText(),
  });
  const before = await org.items('/events');
  for (const [line, words] of [
    ['./deploy --rollout 50,25', 'rising whole percentages'],
    ['--rollout ./deploy', 'goes before --rollout'],
    ['./deploy --min-hours soon', 'from 0 to 2160'],
    ['./deploy --min-hours 2 --no-rollout', 'cannot go with --no-rollout'],
    ['./kit --rollout', 'holds a plugin'],
    ['builtin:commit-message --rollout', 'as the policy says'],
  ]) {
    expect(await cli.run(`skill install ${line}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(words),
    });
  }
  expect(await org.items('/events')).toEqual(before);
});
