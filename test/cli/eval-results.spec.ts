import { reportOf, testedSkill } from '#test/evals.js';
import { sharedServer } from '#test/server.js';
import { Cli } from './cli.js';

const server = await sharedServer({ background: true });
const cli = new Cli({ SKILLHIVE_URL: server.url });
afterAll(() => cli.remove());

it('shows results in the review, overrides them by name, and dismisses a later failure', async () => {
  const org = await server.createOrg();
  const env = { SKILLHIVE_TOKEN: org.apiKey };
  const [first, second] = [testedSkill('First.'), testedSkill('Second.', ['sorted'])];
  const record = (upload, options) => org.post('/skills/tidy/evals', reportOf(upload, options));
  await org.put('/skills/tidy', first);
  await record(first, {});
  await record(first, { passes: false, model: 'model-2', evidence: 'Unsorted.\x1b[2J' });
  expect(await cli.ok('skill review tidy', env)).toMatch(
    /model-1, and now fails them with claude-code on model-2/,
  );
  const detail = await cli.ok('skill eval-results tidy --id 2', env);
  expect(detail).toContain('Unsorted.');
  expect(detail).not.toContain('\x1b');
  await cli.ok('skill dismiss tidy 1', env);
  expect(await cli.ok('skill review', env)).toContain('Nothing waits');

  await org.patch('/settings', { policy: { requireEvals: true } });
  await org.put('/skills/tidy', second);
  await record(second, { passes: false });
  await record(second, { displaces: [{ key: 'sweep', queries: ['Sweep up'] }] });
  const review = await cli.ok('skill review tidy', env);
  expect(await cli.ok('skill eval-results tidy --version 1', env)).toMatch(
    /2 +v1 +failed.*\n +1 +v1 +passed/,
  );
  expect(review).toMatch(
    /Evals\n[^]*failed 2 of 2 runs[^]*sweep: would lose "Sweep up"[^]*Its suite asks less/,
  );
  expect((await cli.run('skill approve --all', { env })).code).toBe(1);
  expect((await cli.run('skill approve tidy', { env })).stderr).toContain('--override-evals');
  expect(await cli.ok('skill approve tidy --override-evals --reason Urgent.', env)).toContain(
    'Approved tidy v2',
  );
});

it('releases a folder that was held with the command that the refusal names', async () => {
  const org = await server.createOrg();
  const env = { SKILLHIVE_TOKEN: org.apiKey };
  const cases = [
    { id: 1, prompt: 'Sort the logs', assertions: [{ type: 'output_contains', value: 'SORTED' }] },
  ];
  cli.write({
    'agent.sh': 'cat >/dev/null; cat .claude/skills/*/SKILL.md 2>/dev/null || echo unsure',
    'tidy/SKILL.md': '---\nname: tidy\ndescription: Sorts log files by date.\n---\nSay SORTED.\n',
    'tidy/evals/evals.json': JSON.stringify({ evals: cases }),
    'tidy/eval_queries.json': JSON.stringify([
      { query: 'sort these log files by date', should_trigger: true },
    ]),
  });
  await org.patch('/settings', { policy: { requireEvals: true } });
  expect((await cli.run('skill install ./tidy', { env })).stdout).toContain('skillhive skill review tidy');
  expect((await cli.run('skill eval ./tidy', { env })).stdout).toContain('No agent has run its cases.');

  const { stderr } = await cli.run('skill approve tidy', { env });
  const [, command] = /"skillhive (skill eval .*) <agent command>"/.exec(stderr);
  expect(await cli.ok(`${command} sh ${cli.folder}/agent.sh`, env)).toContain(
    'It released version 1 of tidy.',
  );
});
