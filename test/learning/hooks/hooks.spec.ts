import { MAX_HOOK_BYTES, TURN_ABANDONED_AFTER_MS } from '#libs/shared/contracts';
import { Heads } from '#libs/infra/event-store';
import { sharedServer } from '#test/server.js';
import { type TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { TurnRecorder } from '../../../libs/learning/runs/hooks/turn-recorder.js';
import { Cli } from '../../cli/cli.js';
import { Transcript } from './transcript.js';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const DAY_MS = 86_400_000;

const server = await sharedServer();
let org: TestOrg;
let agent: TestOrg;

beforeEach(async () => {
  org = await server.createOrg();
  agent = await org.as({ role: 'agent', agentId: 'claude' });
  await org.put('/skills/deploy', skill('First.'));
});

/** Posts the events of one prompt. */
function turn(id?: string, { as = agent, session = 's1', path = '/hooks', headers = {} } = {}) {
  return async (name: string, fields = {}) => {
    const event = { hook_event_name: name, session_id: session, prompt_id: id, cwd: '/srv/app', ...fields };
    expect(await as.post(path, event, headers)).toMatchObject({ status: 200, text: '{}' });
  };
}

const PROMPT = { prompt: 'Fix the build' };
const STOP = { last_assistant_message: 'It is fixed.', model: 'claude-sonnet-4' };
const loading = (name: string, id = 't1') => ({
  tool_name: 'Skill',
  tool_input: { skill: name },
  tool_use_id: id,
});

async function rowsOf(table: string, order: string) {
  const rows = await server.sql(`SELECT to_json(t) FROM ${table} t WHERE org_id = $1 ORDER BY ${order}`, [
    org.id,
  ]);
  return rows.map((row) => row.to_json);
}

const runs = () => rowsOf('runs', 'id');
const versions = () => rowsOf('version_outcomes', 'version');
const stored = async () => JSON.stringify([await runs(), await rowsOf('hook_turns', 'id')]);
const report = async (input: object, as = agent) => (await as.post('/tools/report_run', input)).body;

async function later(ms: number, work: () => Promise<unknown>) {
  server.clock.advance(ms);
  await work().finally(() => server.clock.advance(-ms));
}

describe('hooks', () => {
  it('make one private run of a prompt, tied to the only version that there was at its load', async () => {
    const send = turn('p1');
    for (let round = 0; round < 2; round++) {
      await send('UserPromptSubmit', PROMPT);
      await Promise.all([1, 2, 3].map(() => send('PostToolUse', loading(`${org.slug}:deploy`))));
      await send('PostToolUse', loading('other-plugin:commit-message', 't2'));
      await send('UserPromptExpansion', { command_name: 'hive:deploy', command_source: 'plugin' });
      await send('PostToolUse', { tool_name: 'mcp__hive__read_skill', tool_input: { key: 'deploy' } });
      await send('PostToolUseFailure', { tool_name: 'Bash', tool_use_id: 't3', error: 'Exit code 1' });
      await org.put('/skills/deploy', skill('Second.'));
      await send('Stop', STOP);
    }
    expect(await runs()).toMatchObject([
      {
        id: 'p1',
        agent_id: 'claude',
        outcome: 'unknown',
        provenance: 'private',
        prompt: 'Fix the build',
        answer: 'It is fixed.',
        workspace: '/srv/app',
        provider: 'anthropic',
        session_key: 's1',
        tools: ['Skill', 'mcp__hive__read_skill', 'Bash'],
        meta: { failedSteps: 1 },
      },
    ]);
    expect((await versions()).map(({ key, version }) => [key, version])).toEqual([['deploy', 1]]);
    await org.drain();
    expect(await org.items('/skills/deploy/exposure')).toMatchObject([
      { agentId: 'claude', version: 1, loads: 2, channels: ['hook'] },
    ]);
    expect(JSON.stringify(await rowsOf('hook_turns', 'id'))).not.toMatch(/Fix the|fixed|claude|srv/);
  });

  it.each([
    ['StopFailure', { error: 'rate_limit' }, 'unknown'],
    ['Interrupt', { source: 'user', reason: 'escape' }, 'aborted'],
    ['SessionEnd', { reason: 'logout', prompt_id: null }, 'unknown'],
  ])('end a run at %s', async (name, fields, outcome) => {
    await turn('elsewhere', { session: 's2' })('UserPromptSubmit', PROMPT);
    await turn('p1')('UserPromptSubmit', PROMPT);
    await turn('p1')(name, fields);
    expect(await runs()).toMatchObject([{ id: 'p1', outcome }]);
  });

  it('wait for a prompt that its end has overtaken', async () => {
    await later(DAY_MS / 24, () => turn('p1')('Stop', STOP));
    await turn('p1')('UserPromptSubmit', PROMPT);
    expect(await runs()).toMatchObject([{ prompt: 'Fix the build', answer: 'It is fixed.' }]);
  });

  it('follow the session of a client that sends no prompt_id', async () => {
    await turn()('UserPromptSubmit', PROMPT);
    await turn()('Stop', STOP);
    await turn()('Stop', STOP);
    expect(await runs()).toMatchObject([{ prompt: 'Fix the build', answer: 'It is fixed.' }]);
  });

  it('leave abandoned turns to a sweep, which later forgets them', async () => {
    const unbound = await org.as('agent');
    await turn('p1', { as: unbound, path: '/projects/web/hooks?visibility=shared' })(
      'UserPromptSubmit',
      PROMPT,
    );
    await turn('p2')('Stop', STOP);
    await org.delete(`/keys/${unbound.keyId}`);
    await later(TURN_ABANDONED_AFTER_MS, async () => {
      await org.drain();
      expect(await rowsOf('hook_turns', 'id')).toMatchObject([{ agent_id: null }, { agent_id: null }]);
    });
    expect(await runs()).toMatchObject([
      { id: 'p1', provenance: 'shared', project: 'web', owner: `key:${unbound.keyId}`, duration_ms: null },
      { id: 'p2', answer: 'It is fixed.' },
    ]);
    await later(2 * DAY_MS, async () => {
      await org.drain();
      expect(await rowsOf('hook_turns', 'id')).toEqual([]);
    });
  });

  it('store no secret, no text beside one, and no output of a tool', async () => {
    await turn('p1')('UserPromptSubmit', { prompt: `Deploy ${'it '.repeat(2000)}with ${SECRET}` });
    await turn('p1')('PostToolUse', { tool_name: 'Read', tool_response: 'output '.repeat(500_000) });
    await turn(SECRET, { session: SECRET })('UserPromptSubmit', { ...PROMPT, cwd: `/${SECRET}` });
    expect(await stored()).not.toMatch(/ghp_|Deploy|output/);
    await turn('p1')('Stop', STOP);
    await turn(SECRET)('Stop', { last_assistant_message: `Use ${SECRET}` });
    expect(await runs()).toMatchObject(Array(2).fill({ held_secret: true, family: 'code' }));
    expect(await stored()).not.toMatch(/ghp_|Fix the|fixed/);
  });

  it('store no text while session_search is off', async () => {
    expect((await org.patch('/settings', { flags: { session_search: 'off' } })).status).toBe(200);
    await turn('p1')('UserPromptSubmit', PROMPT);
    expect(await stored()).not.toContain('Fix the');
    await turn('p1')('Stop', STOP);
    expect(await runs()).toMatchObject([{ family: 'code', prompt: null, answer: null }]);
  });

  it("take a person's name as UTF-8, and refuse any other bytes", async () => {
    const send = (person: string) =>
      org.post(
        '/hooks',
        { hook_event_name: 'UserPromptSubmit', prompt: 'Hello' },
        { 'x-skillhive-person': person },
      );
    for (const person of ['Zoë', "UTF-8''Zo%EB"])
      expect((await send(person)).body.detail).toContain('is not UTF-8');
    await send(Buffer.from('Жанна 100%').toString('latin1'));
    expect(await server.sql('SELECT person FROM hook_turns WHERE org_id = $1', [org.id])).toEqual([
      { person: 'Жанна 100%' },
    ]);
  });

  it.each([{ agentId: 'claude' }, { person: 'Zoë' }])(
    'keep no text of a turn that was open at an erasure of %j',
    async (subject) => {
      const send = turn('p1', { headers: { 'x-skillhive-person': "UTF-8''Zo%C3%AB" } });
      await send('UserPromptSubmit', { prompt: 'Fix the okapi' });
      const [beingRecorded] = await server.sql('SELECT * FROM hook_turns WHERE org_id = $1', [org.id]);
      await turn('p2', { as: org })('UserPromptSubmit', PROMPT);
      expect((await org.post('/erasures', subject)).body.runs).toBe(1);

      await server.app.get(TurnRecorder).record(await server.app.get(Heads).read(org.id), [beingRecorded]);
      await send('Stop', { last_assistant_message: 'The okapi is fixed.' });
      expect(await stored()).not.toMatch(/okapi|claude|Zoë/);
      expect(await runs()).toMatchObject([{ id: 'p1', outcome: 'unknown', family: 'code' }]);
      expect(await stored()).toContain(PROMPT.prompt);
    },
  );

  it('opt in to a flag by the header, as a reported run does', async () => {
    await org.patch('/settings', { flags: { session_search: 'opt-in', routing_feedback: 'opt-in' } });
    const headers = { 'x-skillhive-features': 'session_search,routing_feedback' };
    for (const send of [turn('asks', { headers }), turn('silent')]) {
      await send('UserPromptSubmit', PROMPT);
      await send('Stop', STOP);
    }
    expect(await runs()).toMatchObject([
      { prompt: PROMPT.prompt, routed: true },
      { prompt: null, routed: false },
    ]);
  });

  it('ignore unknown events, take odd text, and name what is wrong with the rest', async () => {
    await turn('p0')('constructor', { prompt: 7 });
    await turn('p\0', { session: '\0' })('UserPromptSubmit', {
      prompt: 'a\0\ud800',
      cwd: '\0\ud800',
      model: {},
    });
    await turn('p\0')('Stop', { last_assistant_message: null });
    expect(await runs()).toMatchObject([{ prompt: 'a\ufffd\ufffd' }]);

    for (const [path, body, cause] of [
      ['/hooks', [], 'hook_event_name'],
      ['/hooks', { hook_event_name: 'UserPromptSubmit', prompt: 7 }, 'prompt must be a string'],
      ['/hooks?visibility=public', { hook_event_name: 'Stop' }, 'shared, private'],
    ] as const) {
      const answer = await agent.post(path, body);
      expect([answer.status, answer.body.detail]).toEqual([400, expect.stringContaining(cause)]);
    }
    const nearLimit = { tool_name: 'Read', tool_response: 'x'.repeat(MAX_HOOK_BYTES - 1000) };
    await turn('p1')('PostToolUse', nearLimit);
  });
});

describe('report_run', () => {
  it('is a whole run without hooks, also over MCP', async () => {
    const input = { ...PROMPT, id: 'r1', outcome: 'success', skills: ['deploy'], duration_ms: 40 };
    const call = {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'report_run', arguments: input },
    };
    expect((await agent.post('/mcp', call)).body.result.content[0].text).toBe('The run is recorded.');
    expect(await report(input)).toMatchObject({ id: 'r1', status: 'duplicate' });
    expect(await runs()).toMatchObject([{ outcome: 'success', provenance: 'private', duration_ms: 40 }]);
    expect(await versions()).toMatchObject([{ key: 'deploy', success: 1 }]);
    expect((await report({ outcome: 'great' })).detail).toContain('outcome');
  });

  it('joins the turn that announced the call', async () => {
    const input = { outcome: 'failure', prompt: 'Mend the CI', skills: ['deploy'] };
    await turn('p1')('UserPromptSubmit', PROMPT);
    await turn('p2', { session: 's2' })('UserPromptSubmit', PROMPT);
    await turn('p1')('PostToolUse', loading('deploy'));
    await turn('p1')('PreToolUse', { tool_name: 'mcp__hive__report_run', tool_input: input });
    expect(await report(input)).toMatchObject({ id: 'p1', status: 'merged' });
    await turn('p1')('Stop', STOP);
    expect(await runs()).toMatchObject([{ id: 'p1', outcome: 'failure', ...PROMPT, answer: 'It is fixed.' }]);
    expect(await versions()).toMatchObject([{ failure: 1, unknown: 0 }]);
  });

  it("never joins another's turn", async () => {
    const team = await org.as('agent');
    await turn('p1', { as: team })('UserPromptSubmit', PROMPT);
    expect(await report({ ...PROMPT, outcome: 'failure', session_id: 's1' })).toMatchObject({
      status: 'recorded',
    });
    expect(await report({ outcome: 'failure' }, team)).toMatchObject({ status: 'recorded' });
    await turn('p1', { as: team })('Stop', STOP);
    expect((await runs()).find(({ id }) => id === 'p1')).toMatchObject({ outcome: 'unknown' });
  });
});

describe('the CLI', () => {
  let cli: Cli;
  beforeEach(() => void (cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey })));
  afterEach(() => cli.remove());

  it('imports each turn once, and says what it skipped', async () => {
    const history = new Transcript(Date.now() - 100 * DAY_MS).user('Fix it', 'old').reply('Done.');
    history.time = Date.now() - DAY_MS;
    history.user('Fix the café\u2028menu', 'a').tool('Skill', { skill: 'deploy' }).reply('Done.');
    history.user('<command-name>/clear</command-name>').user('<local-command-stdout></local-command-stdout>');
    history.user(`Deploy with ${SECRET}`, 'b').reply('Done.');
    history.user('Fix the build', 'hooked').reply('Done.');
    history.user('Fix more', 'judged').tool('mcp__hive__report_run', { outcome: 'success' }).reply('Done.');
    const recent = new Transcript(Date.now());
    recent
      .user('<command-name>/deploy</command-name>', 'c')
      .reply('Done.')
      .user('Go on', 'd')
      .tool('Bash', {});
    await later(60_000, () => org.put('/skills/deploy', skill('Second.')));
    await turn('hooked')('UserPromptSubmit', PROMPT);
    await turn('hooked')('Stop', STOP);
    cli.env.CLAUDE_CONFIG_DIR = cli.folder;
    cli.write({
      'projects/app/1.jsonl': Buffer.from(`\ufeff${history}`.replaceAll('\n', '\r\n'), 'utf16le'),
      'projects/app/2.jsonl': `\ufeff${recent}{"type":"assis`,
    });

    const offline = { SKILLHIVE_URL: 'http://127.0.0.1:1' };
    expect(await cli.ok('runs import --dry-run', offline)).toContain('Would send 4 runs from 2 transcripts.');
    expect(await cli.json('runs import --shared --agent laptop')).toMatchObject({
      imported: 3,
      withheld: 1,
      withSkills: 1,
      skipped: { expired: 1, no_reply: 1, duplicate: 1, reported: 1, running: 1 },
      problems: [{ path: expect.stringContaining('2.jsonl'), failed: false }],
    });
    expect(await runs()).toMatchObject([
      {
        id: 'a',
        prompt: 'Fix the café\u2028menu',
        agent_id: 'laptop',
        provenance: 'shared',
        duration_ms: 3000,
      },
      { id: 'b', held_secret: true, family: 'code', answer: null },
      { id: 'c', prompt: '/deploy' },
      { id: 'hooked', agent_id: 'claude' },
    ]);
    expect(await versions()).toMatchObject([{ version: 1, unknown: 1 }]);

    cli.write({ 'notes.txt': 'Not a transcript.' });
    expect(
      await cli.run('runs import projects notes.txt', { env: { SKILLHIVE_TOKEN: agent.apiKey } }),
    ).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Imported 0 runs[^]*4 already recorded[^]*notes\.txt/),
      stderr: expect.stringContaining('history.read'),
    });
  });

  it.each([
    ['a session of an early Codex', { record_type: 'state' }],
    ['a session of Gemini CLI', { sessionId: 's', projectHash: 'p' }],
    ['a transcript of Cursor', { role: 'user', message: { content: 'Hi' } }],
    ['no Claude Code transcript', { type: 'prompt', text: 'Hi' }],
  ])('refuses to import what is %s', async (format, line) => {
    cli.write({ 'other/a.jsonl': `${JSON.stringify(line)}\n` });
    expect(await cli.json('runs import other', { exit: 1 })).toMatchObject({
      imported: 0,
      problems: [
        { path: expect.stringContaining('a.jsonl'), reason: expect.stringContaining(format), failed: true },
      ],
    });
  });

  it('counts a prompt that was queued during a turn, and passes over a file with no conversation', async () => {
    const transcript = new Transcript().user('Fix the build', 'queued');
    transcript.lines.push({
      type: 'attachment',
      attachment: { type: 'queued_command', prompt: 'And the docs' },
    });
    cli.write({
      'own/a.jsonl': String(transcript.reply('Fixed.')),
      'own/b.jsonl': JSON.stringify({ type: 'summary', summary: 'A fix', leafUuid: 'u1' }),
    });
    expect(await cli.json('runs import own')).toMatchObject({
      imported: 1,
      skipped: { aside: 1 },
      problems: [],
    });
  });

  it('reports a run from a script', async () => {
    const line = 'runs report --outcome failure --prompt Deploy --skills deploy@1 --id job-1 --answer -';
    expect(await cli.run(line, { input: 'It broke.\n' })).toMatchObject({ stdout: 'Recorded run job-1.\n' });
    expect(await runs()).toMatchObject([{ answer: 'It broke.', family: 'code' }]);
    expect(await versions()).toMatchObject([{ failure: 1 }]);
  });
});
