import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { Cli, HELD } from './cli.js';
import { withoutBuiltins } from './folders.js';

const DESCRIPTION = 'Sorts log files by date. Use when asked to sort or order log files.';
const CASE = { id: 1, prompt: 'Sort the logs', assertions: [{ type: 'output_contains', value: 'SORTED' }] };
const QUERIES = [
  { query: 'sort these log files by date', should_trigger: true },
  { query: 'book a flight to Lisbon', should_trigger: false },
];
/** Answers with the skill's text if it has one, as a model that obeys it would. */
const AGENT = 'cat >/dev/null; echo done >made.txt; cat .claude/skills/*/SKILL.md 2>/dev/null || echo unsure';

const server = await sharedServer();
let org: TestOrg;
let cli: Cli;

beforeEach(async () => {
  org = await withoutBuiltins(await server.createOrg());
  cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey });
  cli.write({ 'agent.sh': AGENT });
});
afterEach(() => cli.remove());

function write(
  key: string,
  { body = 'Say SORTED.', description = DESCRIPTION, cases = [CASE] as object[], queries = QUERIES } = {},
) {
  cli.write({
    [`skills/${key}/SKILL.md`]: `---\nname: ${key}\ndescription: ${description}\n---\n${body}\n`,
    [`skills/${key}/evals/evals.json`]: JSON.stringify({ evals: cases }),
    [`skills/${key}/eval_queries.json`]: JSON.stringify(queries),
  });
}

const read = (path: string) => readFileSync(join(cli.folder, path), 'utf8');
const agent = () => `-- sh ${join(cli.folder, 'agent.sh')}`;

async function evaluate(line: string, exit = 0) {
  const { code, stdout, stderr } = await cli.run(`skill eval --json ${line}`);
  expect({ code, stdout, stderr }).toMatchObject({ code: exit });
  return { ...JSON.parse(stdout), stderr };
}

it('lists a tree with no server, and lets no bad skill hide another', async () => {
  cli.env = {};
  write('tidy');
  write('bad');
  cli.write({
    'skills/bad/eval_queries.json': '[{"query": "x"}]',
    'skills/bare/SKILL.md': '---\ndescription: Bare.\n---\nGo.',
  });
  const { items, stderr } = await evaluate('skills --dry-run', 1);
  expect(items).toEqual([
    {
      key: 'bad',
      cases: 0,
      queries: 0,
      error: { code: 'invalid_suite', message: expect.stringContaining('eval_queries.json, at [0]') },
    },
    { key: 'bare', cases: 0, queries: 0 },
    { key: 'tidy', cases: 1, queries: 2 },
  ]);
  expect(stderr).toContain('skills/bad: eval_queries.json');
  expect(existsSync(cli.dataDir)).toBe(false);
});

it('estimates triggers with no agent, and fails a skill that takes the queries of another', async () => {
  write('tidy', { description: 'Cleans up old log files and archives.' });
  await cli.ok('skill install skills/tidy');
  expect(await cli.ok('skill eval tidy')).toMatch(
    /tidy v1: passed[^]*2 of 2 \(estimate by search\)[^]*1 case did not run/,
  );

  write('sorter', { queries: [], cases: [] });
  const { items } = await evaluate('skills/sorter --allow-no-suite --junit out/a.xml --markdown out/a.md', 1);
  expect(items).toMatchObject([
    { status: 'failed', displaces: [{ key: 'tidy', queries: [QUERIES[0].query] }] },
  ]);
  expect(read('out/a.xml')).toContain('It would take queries from tidy.');
  expect(read('out/a.md')).toContain(`From tidy: "${QUERIES[0].query}"`);
});

it('sets skills that are not served yet against each other, by estimate and by real loads', async () => {
  write('tidy', { cases: [] });
  write('sorter', { cases: [], queries: [] });
  const expected = [
    { key: 'sorter', status: 'failed', displaces: [{ key: 'tidy', queries: [QUERIES[0].query] }] },
    { key: 'tidy', displaces: [] },
  ];
  expect((await evaluate('skills', 1)).items).toMatchObject(expected);

  cli.write({
    'agent.sh': `grep -q sort && echo "{\\"skills\\": [\\"$(ls .claude/skills | head -1)\\"]}" >$SKILLHIVE_RUN_REPORT; true`,
  });
  const { items } = await evaluate(`skills --repeats 1 ${agent()}`, 1);
  expect(items).toMatchObject(expected);
  expect(items[0].notes.join()).not.toContain('estimate');
});

it('says so when a skill passes and adds nothing', async () => {
  write('tidy', { cases: [{ ...CASE, assertions: [{ type: 'file_exists', path: 'made.txt' }] }] });
  const shown = await cli.ok(`skill eval skills/tidy --repeats 1 --markdown a.md ${agent()}`);
  expect(shown).toMatch(/passed, no gain\n[^]*does as well without the skill/);
  expect(read('a.md')).toContain('| tidy | passed | 1 of 1 | no gain |');
});

it('takes no suite for no pass, unless told to', async () => {
  write('bare', { queries: [], cases: [] });
  expect((await evaluate('skills', 1)).items).toMatchObject([
    { status: 'ungraded', failures: [expect.stringContaining('no suite')] },
  ]);
  await evaluate('skills --allow-no-suite');
});

it('shows a gain, keeps the workspace and records the result before the upload', async () => {
  write('tidy');
  const { items, stderr } = await evaluate(`skills/tidy --repeats 2 --output out ${agent()} --json`);
  expect(items).toMatchObject([
    { status: 'passed', run_summary: { delta: { pass_rate: 1 } }, recorded: { status: 'passed' } },
  ]);
  expect(stderr).toContain('[4/4] tidy');
  const iteration = 'out/tidy-workspace/iteration-1';
  expect(JSON.parse(read(`${iteration}/benchmark.json`)).run_summary).toEqual(items[0].run_summary);
  expect(JSON.parse(read(`${iteration}/eval-1/without_skill/run-2/grading.json`)).summary).toMatchObject({
    failed: 1,
    pass_rate: 0,
  });
  expect(read(`${iteration}/eval-1/with_skill/run-1/outputs/made.txt`)).toBe('done\n');

  await cli.ok('skill install skills/tidy');
  expect(await org.items('/skills/tidy/evals')).toMatchObject([
    { version: 1, status: 'passed', complete: true },
  ]);
});

it('shows a loss against the served version, and the weaker suite', async () => {
  write('tidy');
  await cli.ok('skill install skills/tidy');
  write('tidy', { body: 'Say nothing.', queries: [QUERIES[0]] });
  const { items } = await evaluate(`skills/tidy --against served --no-record ${agent()}`, 1);
  expect(items).toMatchObject([
    { status: 'failed', run_summary: { delta: { pass_rate: -1 } }, weakening: [{ kind: 'query_removed' }] },
  ]);
  expect(await org.items('/skills/tidy/evals')).toEqual([]);
});

it('runs cases with no server, and passes neither words nor a case whose input is outside', async () => {
  cli.env = {};
  write('tidy', {
    cases: [
      CASE,
      { prompt: 'Sort', expected_output: 'Sorted logs' },
      { ...CASE, id: 3, files: ['../../agent.sh'] },
    ],
  });
  const { items } = await evaluate(`skills/tidy --repeats 1 ${agent()}`, 1);
  expect(items[0].cases).toMatchObject([
    { status: 'passed' },
    { status: 'ungraded' },
    { error: { code: 'invalid_case' }, trials: [] },
  ]);
  expect(items[0].notes.join()).toContain('No server is configured');
});

it("finds an interpreter's script that has no extension", async () => {
  write('tidy', { queries: [] });
  cli.write({ agent: AGENT });
  expect((await evaluate('skills --repeats 1 -- sh agent')).items).toMatchObject([{ status: 'passed' }]);
});

it('names the fix for a result that is too large to record', async () => {
  const assertions = Array(100).fill({ ...CASE.assertions[0], text: 'word '.repeat(1200) });
  write('tidy', { queries: [], cases: [{ ...CASE, assertions }] });
  expect((await evaluate(`skills --repeats 1 ${agent()}`, 1)).items).toMatchObject([
    { status: 'passed', recorded: null, recordError: expect.stringContaining('Lower --repeats') },
  ]);
});

it('gives a case no file that a link fetches from outside', async () => {
  write('tidy', { cases: [{ ...CASE, files: ['evals/link.txt'] }] });
  symlinkSync(join(cli.folder, 'agent.sh'), join(cli.folder, 'skills/tidy/evals/link.txt'));
  const { items } = await evaluate(`skills/tidy ${agent()}`, 1);
  expect(items[0].cases.flatMap(({ trials }) => trials)).toEqual([]);
});

it('runs a held version only when told to, and a recalled one never', async () => {
  write('tidy');
  await cli.ok('skill install skills/tidy');
  write('tidy', { body: `Say SORTED.\n${HELD}` });
  await cli.ok('skill install skills/tidy');
  expect((await evaluate(`tidy --version 2 ${agent()}`, 1)).items).toMatchObject([
    { error: { code: 'unapproved_version' }, cases: [] },
  ]);
  expect((await evaluate(`tidy --version 2 --unapproved --repeats 1 ${agent()}`)).items).toMatchObject([
    { version: 2, status: 'passed' },
  ]);
  await org.post('/skills/tidy/recall', { version: 1, reason: 'It deletes logs.' });
  expect(await evaluate(`tidy --version 1 --unapproved ${agent()}`, 1)).toMatchObject({
    code: 'version_barred',
  });
});

it('names a wrong target or report path before it runs anything', async () => {
  write('tidy');
  expect((await evaluate('nothing', 1)).detail).toContain('no folder and no skill named "nothing"');
  expect((await evaluate(agent(), 2)).detail).toContain('Name a folder or a key');
  expect(await evaluate(`skills --junit skills ${agent()}`, 1)).toMatchObject({
    code: 'unwritable',
    stderr: '',
  });
});

it("finds a branch's changed skills, and not those that only its base changed", async () => {
  const git = (line: string) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...line.split(' ')], {
      cwd: cli.folder,
    });
  for (const key of ['edited', 'edited-not', 'theirs']) write(key);
  for (const line of ['init -qb main', 'add .', 'commit -qm one', 'branch work']) git(line);
  write('theirs', { body: 'Other.' });
  for (const line of ['commit -qam two', 'checkout -q work']) git(line);
  expect((await evaluate('skills --changed-since main')).items).toEqual([]);
  expect((await cli.json('audit skills --changed-since main')).items).toEqual([]);

  cli.write({ 'skills/edited/é x.md': 'More.' });
  for (const line of ['add .', 'commit -qm three']) git(line);
  write('untracked');
  utimesSync(join(cli.folder, 'skills/edited-not/SKILL.md'), 1, 1);
  expect((await evaluate('skills --changed-since main --dry-run')).items.map(({ key }) => key)).toEqual([
    'edited',
    'untracked',
  ]);
  expect((await cli.json('audit skills --changed-since main')).items.map(({ path }) => path)).toEqual([
    'skills/edited',
    'skills/untracked',
  ]);
  expect((await evaluate('skills --changed-since nowhere', 1)).detail).toContain('fetch-depth: 0');
});
