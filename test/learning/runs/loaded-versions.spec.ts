import { sharedServer } from '#test/server.js';
import { enrolDevice } from '#test/devices.js';
import type { TestOrg } from '#test/http.js';
import { armOf } from '#libs/library/skills';
import { AGENTS, HALF, Trial } from '../../library/rollouts/trials.js';

const MINUTE_MS = 60_000;

const server = await sharedServer();
let trial: Trial;
beforeEach(async () => void (trial = await new Trial(server).open()));

const read = (as: TestOrg, headers = {}) => as.post('/tools/read_skill', { key: 'tidy' }, headers);
const run = (id: string, fields = {}) => ({ id, outcome: 'success', skills: [{ key: 'tidy' }], ...fields });

/** A turn of a minute that reads the skill, as a device would report it later. */
async function turn(as: TestOrg, id: string) {
  server.clock.advance(MINUTE_MS / 2);
  expect((await read(as)).status).toBe(200);
  server.clock.advance(MINUTE_MS / 2);
  return run(id, {
    agentId: 'claude-code',
    durationMs: MINUTE_MS,
    finishedAt: server.clock.now().toISOString(),
  });
}

async function versions() {
  const rows = await server.sql('SELECT run_id, version FROM run_skills WHERE org_id = $1', [trial.org.id]);
  return Object.fromEntries(rows.map(({ run_id, version }) => [run_id, version]));
}

it("counts a device's late runs for what each loaded, across a publication and a recall", async () => {
  const device = await enrolDevice(trial.org);
  const runs = [await turn(device, 'first')];
  await trial.put(2);
  runs.push(await turn(device, 'second'));
  await trial.post('recall', { version: 2, reason: 'Harmful.' });
  runs.push(await turn(device, 'third'));
  server.clock.advance(3 * 24 * 60 * MINUTE_MS);
  const { digest } = await trial.put(3);
  await trial.org.post('/skills/tidy/approve', { digest });
  await device.post('/runs', { runs: [...runs, run('unread')] });
  expect(await versions()).toEqual({ first: 1, second: 2, third: 1, unread: 3 });
});

it("takes no load of another key's or another agent's", async () => {
  await read(trial.shared, { 'x-agent-id': 'reader' });
  await read(trial.org, { 'x-agent-id': 'other' });
  await trial.put(2);
  await trial.shared.post('/runs', { runs: ['reader', 'other'].map((id) => run(id, { agentId: id })) });
  expect(await versions()).toEqual({ reader: 1, other: 2 });
});

it('counts a run for the arm that it loaded, and guesses none from a label of its own', async () => {
  await trial.put(2, HALF);
  const { stable, candidate } = await trial.arms();
  const both = (when: string) => [
    run(`stable ${when}`, { agentId: stable }),
    run(`candidate ${when}`, { agentId: candidate }),
  ];
  await trial.shared.post('/runs', { runs: both('unread') });
  await trial.shared.post('/runs', run('own request'), { 'x-agent-id': candidate });
  for (const agent of [stable, candidate]) await read(trial.shared, { 'x-agent-id': agent });
  await trial.decide('roll_back');
  await trial.shared.post('/runs', { runs: both('read') });
  expect(await versions()).toEqual({
    'stable unread': 0,
    'candidate unread': 0,
    'own request': 2,
    'stable read': 1,
    'candidate read': 2,
  });
});

it('tells apart named people who share a key and an agent, in every way of reporting', async () => {
  await trial.put(2, HALF);
  const rollout = await trial.rollout();
  const people = ['stable', 'candidate'].map((arm) => ({
    arm,
    headers: { 'x-skillhive-person': AGENTS.find((name) => armOf(rollout, `person:${name}`, 0) === arm) },
  }));
  for (const { headers } of people) await read(trial.shared, headers);
  for (const { arm, headers } of people) {
    await trial.shared.post('/runs', run(`rest ${arm}`), headers);
    await trial.shared.post('/tools/report_run', run(`tool ${arm}`), headers);
    for (const hook_event_name of ['UserPromptSubmit', 'PostToolUse', 'Stop']) {
      const call = { tool_name: 'mcp__hive__read_skill', tool_input: { key: 'tidy' } };
      const event = { hook_event_name, session_id: arm, prompt_id: `hook-${arm}`, prompt: 'Tidy', ...call };
      await trial.shared.post('/hooks', event, headers);
    }
  }
  const subjects = await server.sql(
    'SELECT version, count(*)::int FROM run_skills WHERE org_id = $1 GROUP BY subject, version ORDER BY 1',
    [trial.org.id],
  );
  expect(subjects).toEqual([
    { version: 1, count: 3 },
    { version: 2, count: 3 },
  ]);
});

it.each([
  ['agentId', 'agent'],
  ['person', 'person'],
])(
  "counts a run for its reader's last load, though the run's %s is in the other arm",
  async (label, kind) => {
    const readers = AGENTS.slice(0, 24).map((name) => ({ name, headers: { 'x-agent-id': name } }));
    for (const { headers } of readers) await read(trial.shared, headers);
    server.clock.advance(MINUTE_MS);
    await trial.put(2, HALF);
    server.clock.advance(MINUTE_MS);
    const rollout = await trial.rollout();
    const { headers } = readers.find(({ name }) => armOf(rollout, `agent:${name}`, 0) === 'candidate');
    const other = AGENTS.map((name) => `other-${name}`).find(
      (name) => armOf(rollout, `${kind}:${name}`, 0) === 'stable',
    );
    await read(trial.shared, headers);
    await trial.shared.post('/runs', run('moved', { [label]: other }), headers);
    expect(await versions()).toEqual({ moved: 2 });
  },
);

it.each(['agentId', 'person'])('counts a run for what a plain GET gave, whatever its %s', async (label) => {
  await trial.put(2, HALF);
  const given = {};
  for (const name of AGENTS.slice(0, 24)) {
    const headers = { 'x-agent-id': name };
    given[name] = (await trial.shared.get('/skills/tidy', headers)).body.version;
    await trial.shared.post('/runs', run(name, { [label]: `other-${name}` }), headers);
  }
  expect(await versions()).toEqual(given);
});
