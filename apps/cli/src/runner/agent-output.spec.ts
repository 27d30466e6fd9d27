import fc from 'fast-check';
import { AgentOutput, MAX_OUTPUT_CHARACTERS } from './agent-output.js';

function read(...chunks: string[]): AgentOutput {
  const output = new AgentOutput('/work');
  for (const chunk of chunks) output.write(chunk);
  output.endLine();
  return output;
}

const call = (id: string, name: string, input: object, failed = false) => [
  { type: 'assistant', message: { model: 'claude-x', content: [{ type: 'tool_use', id, name, input }] } },
  { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id, is_error: failed }] } },
];

const STREAM = [
  { type: 'system', subtype: 'init' },
  ...call('1', 'Skill', { skill: 'deploy' }),
  ...call('2', 'Skill', { skill: 'missing' }, true),
  ...call('3', 'Read', { file_path: '/work/.claude/skills/triage/SKILL.md' }),
  { type: 'result', is_error: false, result: 'Deployed.' },
]
  .map((event) => JSON.stringify(event))
  .join('\r\n');

it("reads Claude Code's stream, wherever its chunks end", () => {
  const property = fc.property(fc.nat(STREAM.length), (at) => {
    expect(read(STREAM.slice(0, at), STREAM.slice(at))).toMatchObject({
      text: 'Deployed.',
      model: 'claude-x',
      isError: false,
      tools: new Set(['Skill', 'Read']),
      skills: new Set(['deploy', 'triage']),
    });
  });
  fc.assert(property, { seed: 1 });
});

it('takes any other output as it stands', () => {
  const property = fc.property(fc.array(fc.oneof(fc.string(), fc.json(), fc.constant('\n'))), (chunks) => {
    expect(read(...chunks).text).toBe(chunks.join(''));
  });
  fc.assert(property, { seed: 1 });
});

it('keeps only the start of a flood, and still finds the result after it', () => {
  const flood = Array<string>(100).fill('x'.repeat(65_536));
  expect(read(...flood).text).toHaveLength(MAX_OUTPUT_CHARACTERS);
  expect(read(...flood, '\n{"type":"result","is_error":true}')).toMatchObject({ text: '', isError: true });
});

const lines = (...events: object[]) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const command = (text: string, exit_code: number | null) => ({
  type: 'item.completed',
  item: {
    type: 'command_execution',
    command: `/bin/bash -lc '${text}'`,
    exit_code,
    status: exit_code === 0 ? 'completed' : 'failed',
  },
});

it.each([
  [{ result: 'ok', permission_denials: [{ tool_name: 'Bash' }] }, { denied: new Set(['Bash']) }],
  [{ subtype: 'error_max_turns', is_error: false }, { isError: true }],
  [{ is_error: true, result: null }, { isError: true }],
  [
    { subtype: 'success', result: 'ok' },
    { text: 'ok', isError: false },
  ],
  [{ total: 3 }, { text: '{"type":"result","total":3}\n', hasResult: false }],
])('reads a result that has only %j', (fields, expected) => {
  expect(read(lines({ type: 'result', ...fields }))).toMatchObject(expected);
});

it("reads Codex's answer, tokens, loads and refused commands", () => {
  const stream = lines(
    { type: 'thread.started' },
    { type: 'item.completed', item: { type: 'error', message: 'A warning.' } },
    { type: 'item.completed', item: { type: 'agent_message', text: 'Looking.' } },
    command('cat .agents/skills/deploy/SKILL.md', 0),
    command('cat .agents/skills/missing/SKILL.md', 1),
    command('sed -n 1,99p /home/me/.agents/skills/triage/SKILL.md', 0),
    command('touch /etc/motd', null),
    { type: 'item.completed', item: { type: 'agent_message', text: 'Deployed.' } },
    { type: 'turn.completed', usage: { input_tokens: 400, cached_input_tokens: 160, output_tokens: 28 } },
  );
  expect(read(stream)).toMatchObject({
    text: 'Deployed.',
    isError: false,
    tokens: 428,
    skills: new Set(['deploy', 'triage']),
    foreignSkills: new Set(['triage']),
    denied: new Set(['exec_command']),
  });
  expect(read(lines({ type: 'turn.failed', error: { message: 'Connection failed' } }))).toMatchObject({
    text: 'Connection failed',
    isError: true,
    isBreakdown: true,
  });
});

it("counts a message's tokens once, until the result gives them all", () => {
  const message = (id: string) => ({
    type: 'assistant',
    message: { id, usage: { input_tokens: 5, output_tokens: 1 }, content: [] },
  });
  const start = lines(message('a'), message('a'), message('b'));
  const usage = { input_tokens: 10, cache_read_input_tokens: 100, output_tokens: 7 };
  expect(read(start).tokens).toBe(12);
  expect(read(start, lines({ type: 'result', is_error: false, usage, total_cost_usd: 0.5 }))).toMatchObject({
    tokens: 117,
    costUsd: 0.5,
  });
});
