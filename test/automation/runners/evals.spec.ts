import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '#libs/shared/kernel';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { Cli, HELD } from '../../cli/cli.js';
import { endOf, runOf } from './automation.js';

/** It repeats the skills in its folder. The model `new` has stopped reading the one called tidy. */
const AGENT = `
  const fs = require('fs');
  const folder = '.claude/skills';
  const model = process.env.SKILLHIVE_RUN_MODEL;
  if (model === 'slow') setTimeout(() => {}, 60_000);
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    if (name[0] !== '.' && (model !== 'new' || name !== 'tidy'))
      console.log(fs.readFileSync(folder + '/' + name + '/SKILL.md', 'utf8'));
  console.log('Done.');`;

const KEY = { agentId: 'ci', permissions: ['skill.use', 'automation.run', 'eval.record', 'history.read'] };

const server = await sharedServer();
let org: TestOrg;
let cli: Cli;
let runnerKey: string;

const suiteOf = (...assertions: object[]) => ({
  path: 'evals/evals.json',
  content: JSON.stringify({ evals: [{ id: 1, prompt: 'Do it.', assertions }] }),
});
const tested = (word: string) =>
  skill(`Say ${word}.`, `description: Says ${word}.`, suiteOf({ type: 'output_contains', value: word }));

const define = (evals: object, fields = {}) =>
  org.put('/automations/evals', { schedule: '0 0 1 1 *', profileId: 'ci', evals, ...fields });
const start = async () => (await org.post('/automations/evals/run')).body.id;
const runOnce = (flags: string, key = runnerKey) =>
  cli.run(`runner --profile ci --once ${flags}-- ${process.execPath} ${join(cli.folder, 'agent.cjs')}`, {
    env: { SKILLHIVE_TOKEN: key },
  });

beforeEach(async () => {
  org = await server.createOrg();
  // The profile's own runner must make no difference.
  await org.put('/profiles/ci', { model: 'old', runner: 'model' });
  await org.put('/skills/tidy', tested('tidied'));
  runnerKey = (await org.as(KEY)).apiKey;
  cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey });
  cli.env.TMPDIR = cli.folder;
  cli.write({ 'agent.cjs': AGENT });
});
afterEach(() => cli.remove());

it('catches a new model breaking an old skill, and counts no use of it', async () => {
  await org.put('/skills/greet', tested('hello'));
  await org.put('/skills/untested', skill());
  const made = await cli.ok('automation set evals --profile ci --schedule daily --evals');
  expect(made).toContain('skillhive runner --profile ci --evals');
  expect((await org.get('/automations/evals')).body).toMatchObject({ evals: {}, timeoutMs: 3_600_000 });
  const fire = async () => {
    await org.drain();
    const { nextRunAt } = (await org.get('/automations/evals')).body;
    server.clock.advance(Math.min(Date.parse(nextRunAt) - server.clock.now().getTime() + 1000, DAY_MS));
    await org.drain();
    const { code } = await runOnce('--evals ');
    const [{ id }] = await org.items('/automations/evals/runs');
    return { code, ...(await endOf(org, id)) };
  };

  const first = await fire();
  expect(first).toMatchObject({ code: 0, status: 'completed', triggeredBy: 'schedule', evaluates: true });
  expect(first.output).toContain('2 of 2 versions passed.');
  expect((await org.get('/reviews')).body.evalRegressions).toEqual([]);

  await org.put('/profiles/ci', { model: 'new', runner: 'model' });
  const second = await fire();
  expect(second).toMatchObject({
    code: 1,
    status: 'failed',
    error: 'tidy v1 failed with new: 0 of 1 case passed.',
  });
  expect(second.output).toContain('greet v1 passed with new');
  expect((await org.get('/reviews')).body.evalRegressions).toMatchObject([
    { key: 'tidy', version: 1, passed: { model: 'old' }, failed: { model: 'new' } },
  ]);

  expect(await org.items('/skills/tidy/outcomes')).toMatchObject([{ loads: 0, runs: 0 }]);
  expect((await org.get(`/runs/${second.id}?profile=ci`)).status).toBe(404);
});

it('goes to no runner that has not asked for evals, and holds up no prompt', async () => {
  await org.put('/profiles/ci', { runner: 'pull' });
  await define({}, { timeoutMs: 5000 });
  const id = await start();
  await org.put('/automations/ask', { schedule: '0 0 1 1 *', profileId: 'ci', prompt: 'Hello.' });
  await org.post('/automations/ask/run');
  expect((await runOnce('')).stdout).toContain('completed');
  expect((await runOnce('')).stdout).toContain('No run of ci is waiting.');
  await org.drain();
  expect(await runOf(org, id)).toMatchObject({ status: 'pending', runner: 'pull' });
  server.clock.advance(6000);
  expect(await endOf(org, id)).toMatchObject({
    status: 'timeout',
    error: expect.stringContaining('--evals'),
  });
});

it("runs a held version's code only where the operator said so", async () => {
  const witness = join(cli.folder, 'ran');
  await org.put(
    '/skills/tidy',
    skill(HELD, undefined, suiteOf({ type: 'command', command: `touch ${witness}; false` })),
  );
  await org.put(
    '/skills/fresh',
    skill(HELD, 'description: Greets.', suiteOf({ type: 'output_contains', value: 'curl' })),
  );
  await define({ held: true });

  const first = await start();
  await runOnce('--evals ');
  expect((await runOf(org, first)).output).toMatch(/^1 of 1 version passed.\nHeld versions were left out/);
  expect(existsSync(witness)).toBe(false);

  const second = await start();
  await runOnce('--unapproved ');
  expect(await runOf(org, second)).toMatchObject({
    status: 'completed',
    output: expect.stringMatching(/tidy v2 \(held\) failed with old[^]*fresh v1 \(held\) passed/),
  });
  expect(existsSync(witness)).toBe(true);
  expect((await org.get('/skills/tidy/review')).body.evals.results).toMatchObject([
    { version: 2, status: 'failed' },
  ]);
});

it('fails for a named skill that is missing, and for a suite that does not parse', async () => {
  await org.put(
    '/skills/garbled',
    skill(undefined, undefined, { path: 'evals/evals.json', content: '{"evals": [' }),
  );
  await define({ skills: ['garbled', 'gone'] });
  const id = await start();
  await runOnce('--evals ');
  const { status, error, output } = await runOf(org, id);
  expect(status).toBe('failed');
  expect(error).toMatch(/garbled v1 could not be evaluated. .*evals.json[^]*names, 1 is not served/);
  expect(output).not.toContain('tidy');
});

it('reports before its time is up, and records nothing of trials that it cut short', async () => {
  await org.put('/profiles/ci', { model: 'slow' });
  await define({}, { timeoutMs: 10_000 });
  const id = await start();
  await runOnce('--evals ');
  expect(await runOf(org, id)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('ended in time'),
  });
  expect(await org.items('/skills/tidy/evals')).toEqual([]);
});

it('names a restricted skill to no outsider', async () => {
  await org.put('/teams/legal', {});
  await org.put('/skills/merger', tested('acquire'));
  await org.put('/skills/merger/owner', { team: 'legal', restricted: true });
  await define({ skills: ['merger', 'tidy'] });
  const id = await start();
  await runOnce('--evals ', org.apiKey);

  const viewer = await org.as('viewer');
  expect((await runOf(viewer, id)).output).toContain('A restricted skill passed');
  for (const path of ['/automations', '/automations/evals/runs', '/events'])
    expect(JSON.stringify((await viewer.get(path)).body)).not.toContain('merger');
  expect((await org.get('/automations/evals')).body.evals).toEqual({ skills: ['merger', 'tidy'] });
});

it('takes no run with a key that could not record its results', async () => {
  await define({});
  const id = await start();
  const { code, stderr } = await runOnce('--evals ', (await org.as({ role: 'agent', profile: 'ci' })).apiKey);
  expect([code, stderr]).toEqual([1, expect.stringContaining('needs eval.record')]);
  expect((await runOf(org, id)).status).toBe('pending');
});

it('has a prompt or evals, keeps what a change leaves out, and drops a run that a change outdates', async () => {
  for (const fields of [
    { prompt: 'Hello.' },
    { evals: undefined },
    { evals: { skills: [] } },
    { evals: { skills: ['A b'] } },
  ])
    expect((await define({}, fields)).body.code).toBe('invalid_request');

  await cli.ok('automation set evals --profile ci --schedule weekly --skills tidy,greet --held');
  const id = await start();
  expect((await cli.json('automation set evals --max-retries 1')).evals).toEqual({
    skills: ['greet', 'tidy'],
    held: true,
  });
  expect((await cli.json('automation set evals --no-held')).evals).toEqual({ skills: ['greet', 'tidy'] });
  expect((await org.post('/leases?profile=ci', { evals: true })).body.lease).toBeNull();
  expect((await runOf(org, id)).status).toBe('aborted');
  expect(await cli.json('automation set evals --prompt Hello.')).not.toHaveProperty('evals');
});
