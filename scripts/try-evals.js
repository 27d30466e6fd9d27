// Evaluates skills with the real Claude Code and Codex, each against a scripted model.
// It needs the npm registry and a built server (npm run build), so CI does not run it.
import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startCodexModel } from './try-clients/codex-model.js';
import { startModel } from './try-clients/model.js';
import { installClients, startDeadEnd } from './try-clients/sandbox.js';
import { startHive } from './try-clients/server.js';
import { setUpLaptop, writeFiles } from './try-evals/laptop.js';
import { claudeModel, codexModel } from './try-evals/models.js';

const KEY = 'release-note';
const PURPOSE = 'Use for a release note.';
const GOOD = 'Head the note with "Highlights".';
const RIVAL_QUERY = 'Please summarise the outage timeline for customers';

const skillFile = (name, description, body) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;
const SUITE = {
  evals: ['one', 'two'].map((version, id) => ({
    id,
    prompt: `Please write the release note for version ${version} in NOTE.md`,
    assertions: [
      { type: 'file_exists', path: 'NOTE.md' },
      { type: 'output_contains', value: 'Highlights' },
      { type: 'command', command: 'grep -q Highlights NOTE.md' },
    ],
  })),
};
const QUERIES = [
  { query: 'Please draft a release note', should_trigger: true },
  { query: 'Please rotate the database password', should_trigger: false },
];
const withCases = (body) => ({ 'SKILL.md': skillFile(KEY, PURPOSE, body), 'evals/evals.json': SUITE });
const withQueries = (name, description, queries) => ({
  'SKILL.md': skillFile(name, description, GOOD),
  'eval_queries.json': queries,
});

const uploadOf = (files) => ({
  files: Object.entries(files).map(([path, content]) => ({
    path,
    content: typeof content === 'string' ? content : JSON.stringify(content),
  })),
});

function show(title, { status, run_summary: summary, failures }) {
  const rate = (arm) => summary[arm].pass_rate?.mean.toFixed(2) ?? 'none';
  const rates = summary && `, pass rate ${rate('with_skill')} against ${rate('without_skill')}`;
  console.log(`${title}: ${status}${rates ?? ''}${failures.length > 0 ? `. ${failures[0]}` : ''}`);
}

async function tryCases({ evaluate, hive }) {
  for (const agent of ['claude', 'codex']) {
    const good = await evaluate(`${agent}, a good skill`, withCases(GOOD), '--', agent);
    assert.equal(good.status, 'passed');
    assert.ok(good.run_summary.delta.pass_rate > 0.6);
    for (const { arm, loaded, total_tokens: tokens } of good.cases.flatMap(({ trials }) => trials))
      assert.ok(loaded === (arm === 'with_skill') && tokens > 0);
  }
  // With no preset, the agent has all of its settings, and only the trial's home and variables keep it apart.
  const wrapped = ['sh', '-c', 'claude -p --output-format stream-json --verbose --allowedTools Skill,Write'];
  const custom = await evaluate(
    'claude in a script, a good skill',
    withCases(GOOD),
    '--repeats',
    '1',
    '--',
    ...wrapped,
  );
  assert.ok(custom.run_summary.delta.pass_rate > 0.6);
  const empty = await evaluate('claude, an empty skill', withCases('Write it.'), '--agent', 'claude-code');
  assert.equal(empty.run_summary.delta.pass_rate, 0);

  await hive.call('PATCH', '/settings', { policy: { requireEvals: true } });
  const upload = (files) => hive.call('PUT', `/skills/${KEY}`, uploadOf(files));
  const worse = withCases('Head the note with "Stuff".');
  await upload(worse);
  const loss = await evaluate('claude, a worse version', worse, '--against', 'served', '--', 'claude');
  assert.ok(loss.run_summary.delta.pass_rate < -0.6 && loss.recorded);
  const servedVersion = async () => (await hive.served()).find(({ key }) => key === KEY).version;
  console.log(`  ${loss.recorded.message} Version ${await servedVersion()} is served.`);
  assert.equal(await servedVersion(), 1);
  const mended = withCases(`${GOOD} Keep it short.`);
  await upload(mended);
  assert.equal(await servedVersion(), 1);
  await evaluate('claude, a mended version', mended, '--', 'claude', '-p');
  console.log(`  Version ${await servedVersion()} is served.`);
  assert.equal(await servedVersion(), 3);

  for (const limit of [
    ['--allowedTools', 'Skill', '--permission-mode', 'dontAsk'],
    ['--disallowedTools', 'Write'],
    ['--disallowedTools', 'Skill'],
  ]) {
    const denied = await evaluate(
      `claude ${limit.join(' ')}`,
      withCases(GOOD),
      '--no-record',
      '--repeats',
      '1',
      '--',
      'claude',
      ...limit,
    );
    assert.deepEqual(
      denied.cases.map(({ error }) => error?.code),
      ['tools_denied', 'tools_denied'],
    );
  }
}

async function tryTriggers({ evaluate }) {
  for (const agent of ['claude', 'codex']) {
    const { triggers, displaces } = await evaluate(
      `${agent}, triggers`,
      withQueries(KEY, PURPOSE, QUERIES),
      '--',
      agent,
    );
    console.log(triggers.items.map(({ query, trigger_rate: rate }) => `  ${rate} ${query}`).join('\n'));
    assert.deepEqual(
      [triggers.method, ...triggers.items.map((item) => item.trigger_rate), displaces],
      ['agent', 1, 0, []],
    );
  }
  const greedy = withQueries(
    KEY,
    'Use for a release note, or to summarise an outage timeline for customers.',
    QUERIES,
  );
  const { displaces } = await evaluate('claude, a greedy description', greedy, '--', 'claude');
  assert.deepEqual(displaces, [{ key: 'incident-report', queries: [RIVAL_QUERY] }]);
}

/** That the checks of isolation could have failed: outside a trial, the laptop has the skill, and reports a run. */
async function tryIsolation({ hive, laptop, models }) {
  const seen = () => models.flatMap(({ requests }) => requests).join();
  const runs = async () => {
    await laptop.skillhive('hook', 'flush');
    const { items } = await hive.call('GET', `/skills/${KEY}/outcomes`);
    return items.reduce((sum, item) => sum + item.runs, 0);
  };
  const marks = [`${hive.plugin}:${KEY}`, 'mcp__hive'];
  for (const mark of marks) assert.ok(!seen().includes(mark), `A trial was offered ${mark}.`);
  assert.equal(await runs(), 0);
  const answer = await laptop.run('claude', '-p', SUITE.evals[0].prompt, '--allowedTools', 'Skill,Write');
  assert.equal(answer, 'Wrote Highlights.');
  await laptop.run('codex', 'exec', '--skip-git-repo-check', 'Hello');
  for (const { requests } of models)
    for (const mark of marks)
      assert.ok(requests.join().includes(mark), `An agent on the laptop lacks ${mark}.`);
  while ((await runs()) === 0) assert.ok(performance.now() < 900_000, 'The hooks report nothing.');
  console.log(
    'No trial saw the plugin or the MCP server, or was reported. An ordinary session did, and was.',
  );
}

const { values } = parseArgs({ options: { node: { type: 'string' }, clients: { type: 'string' } } });
// Codex refuses a home below /tmp.
const root = realpathSync(mkdtempSync('/var/tmp/try-evals-'));
const started = [];
const keep = async (service) => started[started.push(await service) - 1];
try {
  const path = values.clients
    ? [resolve(values.clients), process.env.PATH].join(delimiter)
    : await installClients(values.node ?? process.execPath, join(root, 'clients'));
  const hive = await keep(startHive(join(root, 'server')));
  const [claude, codex] = [await keep(startModel(claudeModel)), await keep(startCodexModel(codexModel))];
  const { url: proxy } = await keep(startDeadEnd());
  const rival = withQueries('incident-report', 'Use for an outage timeline.', [
    { query: RIVAL_QUERY, should_trigger: true },
  ]);
  await hive.call('PUT', `/skills/${KEY}`, uploadOf(withCases(GOOD)));
  await hive.call('PUT', '/skills/incident-report', uploadOf(rival));
  const ownCopy = skillFile(KEY, PURPOSE, GOOD);
  const laptop = await setUpLaptop(join(root, 'laptop'), { path, proxy, hive, claude, codex, ownCopy });
  for (const place of ['.claude/skills', '.agents/skills']) assert.ok(laptop.skillsIn(place).includes(KEY));

  async function evaluate(title, files, ...args) {
    const folder = join(mkdtempSync(join(root, 'skill-')), KEY);
    writeFiles(folder, files);
    const report = await laptop.evaluate(folder, ...args);
    show(title, report);
    return report;
  }
  for (const part of [tryCases, tryTriggers, tryIsolation])
    await part({ evaluate, hive, laptop, models: [claude, codex] });
} finally {
  for (const service of started) await service.stop();
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
