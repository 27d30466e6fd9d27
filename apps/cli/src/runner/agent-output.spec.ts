import fc from 'fast-check';
import { AgentOutput, MAX_OUTPUT_CHARACTERS } from './agent-output.js';

function read(...chunks: string[]): AgentOutput {
  const output = new AgentOutput();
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
