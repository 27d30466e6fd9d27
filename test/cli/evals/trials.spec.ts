import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { eventually } from '#test/http.js';
import { Cli } from '../cli.js';

/** Each prompt is the script that this agent runs. */
const AGENT = `
  const fs = require('fs');
  const { env } = process;
  const skill = fs.existsSync('.claude/skills/tidy/SKILL.md');
  const say = (event) => console.log(JSON.stringify(event));
  const log = (value) => fs.appendFileSync(env.LOG, JSON.stringify(value) + '\\n');
  // Its own child holds a connection to the test, which so sees when the whole group has ended.
  const linger = () => require('child_process').spawn(process.execPath, ['-e', "require('http').get(process.env.WITNESS)"]);
  eval(fs.readFileSync(0, 'utf8'));`;
const SAYS_OK = { type: 'output_contains', value: 'ok' };

const held = { open: 0, ever: 0 };
const witness = createServer(({ socket }) => {
  held.open++;
  held.ever++;
  socket.on('close', () => held.open--);
});
let cli: Cli;

beforeAll(() => once(witness.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void witness.close().closeAllConnections());
beforeEach(() => {
  cli = new Cli();
  held.ever = 0;
  cli.env = {
    HOME: join(cli.folder, 'home'),
    LOG: join(cli.folder, 'log'),
    WITNESS: `http://127.0.0.1:${(witness.address() as AddressInfo).port}`,
  };
  cli.write({
    'agent.cjs': AGENT,
    'tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies logs.\n---\nSort.\n',
  });
});
afterEach(() => cli.remove());

function suite(...cases: { prompt: string; assertions?: unknown[]; files?: string[] }[]): void {
  const evals = cases.map((one, at) => ({ id: at + 1, assertions: [SAYS_OK], ...one }));
  cli.write({ 'tidy/evals/evals.json': JSON.stringify({ evals }) });
}

const line = (options: string) => `skill eval ./tidy --json ${options} -- node agent.cjs`;

async function evaluate(options = '--repeats 1', env = {}) {
  const { stdout, stderr, code } = await cli.run(line(options), { env });
  return { ...JSON.parse(stdout).items[0], stderr, code };
}

const logged = () =>
  existsSync(cli.env.LOG)
    ? readFileSync(cli.env.LOG, 'utf8')
        .trim()
        .split('\n')
        .map((one) => JSON.parse(one))
    : [];

it("gives a trial its inputs and its arm's skill, and nothing of the suite, the home's skills or the keys", async () => {
  const look = `log({
    cwd: process.cwd(),
    files: fs.readdirSync('.', { recursive: true }).filter((path) => fs.statSync(path).isFile()).sort(),
    home: fs.readdirSync(env.HOME + '/.claude'),
    variables: Object.entries(env).filter(([name]) => name !== 'LOG').join(),
  }); if (skill) console.log('ok') // data/in.csv`;
  suite({ prompt: look, files: ['evals/files/in.csv'] });
  cli.write({
    'tidy/evals/files/in.csv': 'a',
    'tidy/evals/files/other.csv': 'b',
    'home/.claude/skills/tidy/SKILL.md': 'Sort.',
    'home/.claude/.credentials.json': '{}',
  });
  const key = 'shk_0123456789abcdef';
  const env = { SKILLHIVE_AGENT_TOKEN: key, COPY: `Bearer ${key}`, OLDPWD: cli.folder };
  const { code, run_summary: summary } = await evaluate('--repeats 2 --concurrency 1', env);

  expect([code, summary.delta.pass_rate]).toEqual([0, 1]);
  const inputs = ['data/in.csv', 'evals/files/in.csv'];
  const all = ['.agents/skills/tidy/SKILL.md', '.claude/skills/tidy/SKILL.md', ...inputs];
  expect(logged().map(({ files }) => files)).toEqual([all, inputs, inputs, all]);
  for (const { cwd, home, variables } of logged()) {
    expect(home).toEqual(['.credentials.json']);
    expect(cwd + variables).not.toMatch(/tidy|with_|without|shk_|skillhive-cli/);
    expect(existsSync(cwd)).toBe(false);
  }
  expect(existsSync(join(cli.folder, 'home/.claude/skills/tidy/SKILL.md'))).toBe(true);
});

it('keeps a login that the agent renews', async () => {
  cli.write({ 'home/.claude/skills/tidy/SKILL.md': 'Sort.', 'home/.claude/login': 'old' });
  suite({
    prompt: `const at = env.HOME + '/.claude/login'; fs.writeFileSync(at + '2', 'new'); fs.renameSync(at + '2', at)`,
  });
  await evaluate('--repeats 1 --concurrency 1');
  expect(readFileSync(join(cli.folder, 'home/.claude/login'), 'utf8')).toBe('new');
});

it('checks assertions by code, and leaves worded ones ungraded with no judge', async () => {
  cli.write({ 'tidy/evals/check.sh': 'grep -q ok && test -s made.txt' });
  const expected: [unknown, boolean | null, RegExp][] = [
    [SAYS_OK, true, /has "ok/],
    [{ type: 'output_contains', value: 'OK' }, false, /lacks "OK"/],
    [{ type: 'output_matches', pattern: 'a+!$' }, true, /has/],
    [{ type: 'output_matches', pattern: '(a+)+b' }, false, /over a second/],
    [{ type: 'file_exists', path: 'made.txt' }, true, /2 bytes/],
    [{ type: 'file_exists', path: 'link' }, false, /has no/],
    [{ type: 'command', command: 'sh "$SKILLHIVE_SKILL_DIR/evals/check.sh"' }, true, /code 0/],
    [{ type: 'command', command: 'echo wrong; exit 3' }, false, /code 3\. wrong/],
    ['It is polite', null, /judge/],
  ];
  suite({
    prompt: `fs.writeFileSync('made.txt', 'hi'); fs.symlinkSync(process.argv[1], 'link'); console.log('ok', 'a'.repeat(60) + '!')`,
    assertions: expected.map(([assertion]) => assertion),
  });
  const [{ trials }] = (await evaluate()).cases;
  expect(trials[0].assertion_results).toMatchObject(
    expected.map(([, passed, evidence]) => ({ passed, evidence: expect.stringMatching(evidence) })),
  );
});

it('names what went wrong with an agent, and passes nothing', async () => {
  const result = "type: 'result', result: 'ok', is_error";
  const faults = [
    ['crashed', "console.log('ok'); process.exitCode = 1"],
    ['crashed', "console.log('ok'); process.kill(process.pid, 'SIGKILL')"],
    ['crashed', "say({ type: 'system', subtype: 'init', tools: ['Skill'], note: 'ok' })"],
    ['agent_error', `say({ ${result}: true })`],
    ['agent_error', "say({ type: 'turn.failed', error: { message: 'ok' } })"],
    ['tools_denied', `say({ ${result}: false, permission_denials: [{ tool_name: 'Bash' }] })`],
    ['tools_denied', `say({ type: 'system', subtype: 'init', tools: [] }); say({ ${result}: false })`],
    ['output_flood', "console.log('ok '.repeat(1e6))"],
    ['output_flood', "for (let i = 0; i < 3e3; i++) say({ text: 'ok '.repeat(333) })"],
    ['output_flood', "console.log('ok'); setInterval(() => console.error('x'.repeat(1e6)), 1)"],
    [
      'agent_error',
      `say({ type: 'assistant', message: { content: [{ type: 'tool_use', id: '1', name: 'Skill', input: { skill: 'acme:tidy' } }] } });
       say({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: '1' }] } }); say({ ${result}: false })`,
    ],
  ];
  suite(...faults.map(([, prompt]) => ({ prompt })));
  const { cases, code, run_summary: summary } = await evaluate();
  expect(cases).toMatchObject(faults.map(([name]) => ({ status: 'failed', error: { code: name } })));
  expect([code, summary.with_skill.pass_rate.mean]).toEqual([1, 0]);
});

it('ends an agent that hangs, and a command that does, with all that they started', async () => {
  suite(
    { prompt: "console.log('ok'); linger()" },
    { prompt: 'skill', assertions: [{ type: 'command', command: 'sleep 600' }] },
  );
  const { cases } = await evaluate('--repeats 1 --timeout 3');
  expect(cases).toMatchObject([{ status: 'failed', error: { code: 'timeout' } }, { status: 'failed' }]);
  await eventually(() => expect(held.open).toBe(0));
});

it('starts no trial past a budget, and goes on from there the next time', async () => {
  suite({
    prompt: `log(1); say({ type: 'result', is_error: false, result: 'ok', total_cost_usd: 1, usage: { input_tokens: 60, output_tokens: 0 } })`,
  });
  const spent = { status: 'ungraded', error: { code: 'budget_exhausted' } };
  expect((await evaluate('--concurrency 1 --max-tokens 100')).cases).toMatchObject([spent]);
  expect(logged()).toHaveLength(2);
  expect((await evaluate('--concurrency 1 --max-cost 3')).cases).toMatchObject([spent]);
  expect(logged()).toHaveLength(5);
  expect((await evaluate('--concurrency 1')).cases).toMatchObject([{ status: 'passed' }]);
  expect(logged()).toHaveLength(6);
});

describe('after an interruption', () => {
  const OPTIONS = '--repeats 1 --concurrency 1';

  async function interrupt(signal: NodeJS.Signals): Promise<void> {
    suite(
      { prompt: "log(1); console.log('ok')" },
      { prompt: "log(2); env.HANG ? linger() : console.log('ok')" },
    );
    const child = cli.spawn(line(OPTIONS), { HANG: '1' });
    await eventually(() => expect(held.ever).toBe(1));
    child.kill(signal);
    await once(child, 'exit');
    await eventually(() => expect(held.open).toBe(0));
    rmSync(cli.env.LOG);
  }

  it.each(['SIGINT', 'SIGKILL'] as const)('by %s, resumes once', async (signal) => {
    await interrupt(signal);
    expect(await evaluate(OPTIONS)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('2 of 4 trials'),
    });
    expect(logged()).toEqual([2, 2]);
    expect(readdirSync(join(cli.dataDir, 'eval-trials'))).toEqual([]);
    await evaluate(OPTIONS);
    expect(logged()).toEqual([2, 2, 1, 1, 2, 2]);
  });

  it.each(['tidy/notes.md', 'agent.cjs'])('starts again if %s has changed', async (path) => {
    await interrupt('SIGINT');
    cli.write({ [path]: `${AGENT}\n` });
    await evaluate(OPTIONS);
    expect(logged()).toEqual([1, 1, 2, 2]);
  });
});
