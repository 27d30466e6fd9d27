import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { sharedServer } from '#test/server.js';
import { BLOCKED, Cli } from '../cli/cli.js';

const pathOf = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const page = readFileSync(pathOf('docs/how-to/test-a-skill.md'), 'utf8');
const blocks = (language: string) =>
  [...page.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(([, text]) => text.trim());
const [queries, cases] = blocks('json');
const [estimate, withAgent, createKey] = blocks('sh');
const workflow = parse(blocks('yaml')[0]);

/** Speaks Claude Code's stream. It loads the skill for a prompt about release notes, and writes the heading that it names. */
const CLAUDE = String.raw`#!/bin/sh
skill=.claude/skills/release-notes/SKILL.md
echo '{"type":"system","subtype":"init","model":"stand-in"}'
if grep -q 'release notes' && [ -f $skill ]; then
  echo '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Skill","input":{"skill":"release-notes"}}]}}'
  echo '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"Launching skill"}]}}'
  grep '^## ' $skill >NOTES.md
fi
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done."}'
`;

const skill = (body: string) =>
  `---\nname: release-notes\ndescription: Writes release notes for a version.\n---\n${body}\n`;

const server = await sharedServer();
const cli = new Cli();
afterAll(() => cli.remove());

function sh(script: string, env: object = {}): Promise<{ code: unknown; output: string }> {
  const base = {
    PATH: `${cli.folder}/bin:${process.env.PATH}`,
    HOME: cli.folder,
    SKILLHIVE_DATA_DIR: cli.dataDir,
    SKILLHIVE_EMBEDDING_MODEL: 'off',
    SKILLHIVE_PORT: '0',
  };
  return new Promise((resolve) =>
    execFile(
      'bash',
      ['-ec', script],
      { cwd: join(cli.folder, 'repo'), env: { ...base, ...env } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

/** A job's commands but the installation, with the variables that the workflow gives each. */
function runJob(name: string, context: Record<string, string>) {
  const steps = workflow.jobs[name].steps.filter((step) => step.run && step.name !== 'Install');
  const variables = Object.entries<string>(Object.assign({}, workflow.env, ...steps.map((step) => step.env)));
  const env = Object.fromEntries(
    variables.map(([key, value]) => [
      key,
      value.replace(/\$\{\{ (\S+) \}\}/, (_, path) => context[path] ?? ''),
    ]),
  );
  const runner = {
    RUNNER_TEMP: join(cli.folder, 'temp'),
    GITHUB_STEP_SUMMARY: join(cli.folder, 'summary.md'),
  };
  return sh(steps.map((step) => step.run).join('\n'), { ...env, ...runner });
}

it("runs the page's commands, and its workflow fails a worse skill and a blocked one", async () => {
  const org = await server.createOrg();
  const owner = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  cli.write({
    'bin/skillhive': `#!/bin/sh\nexec "${process.execPath}" "${pathOf('dist/apps/cli/src/main.js')}" "$@"\n`,
    'bin/claude': CLAUDE,
    '.gitconfig': '[user]\nname = t\nemail = t@example.com\n',
    'repo/skills/untouched/SKILL.md': skill(BLOCKED),
    'repo/skills/release-notes/SKILL.md': skill('End with:\n## Upgrade steps'),
    'repo/skills/release-notes/eval_queries.json': queries,
    'repo/skills/release-notes/evals/evals.json': cases,
  });
  for (const name of ['skillhive', 'claude']) chmodSync(join(cli.folder, 'bin', name), 0o755);
  expect(await sh(estimate, owner)).toEqual({
    code: 0,
    output: expect.stringContaining('2 of 2 (estimate by search)'),
  });
  expect(await sh(withAgent, owner)).toEqual({ code: 0, output: expect.stringContaining('+100 points') });
  await cli.ok('skill install repo/skills/release-notes', owner);
  const { apiKey: token } = await cli.json(createKey.replace('skillhive ', ''), { env: owner });
  const context = {
    'github.base_ref': 'main',
    'vars.SKILLHIVE_URL': server.url,
    'secrets.SKILLHIVE_TOKEN': token,
  };

  await sh('git init -q; git add .; git commit -qm base; git update-ref refs/remotes/origin/main HEAD');
  const push = (body: string) => {
    cli.write({ 'repo/skills/release-notes/SKILL.md': skill(body) });
    return sh('git commit -qam change');
  };
  const summary = () => readFileSync(join(cli.folder, 'summary.md'), 'utf8');

  await push('Be brief, and end with:\n## Upgrade steps');
  expect(await runJob('audit', context)).toEqual({
    code: 0,
    output: expect.stringContaining('1 skill: 1 pass'),
  });
  expect(await runJob('evaluate', context)).toEqual({ code: 0, output: expect.stringContaining('Recorded') });
  expect(summary()).toContain(
    '| release-notes | passed | 1 of 1 | no gain over the served version | 2 of 2 (real loads) |',
  );
  expect(existsSync(join(cli.folder, 'temp/evals/junit.xml'))).toBe(true);

  await push('End with:\n## Thanks');
  expect(await runJob('evaluate', context)).toMatchObject({ code: 1 });
  expect(summary()).toContain('-50 points');

  await push(BLOCKED);
  expect(await runJob('audit', context)).toEqual({ code: 1, output: expect.stringContaining('1 block') });
});
