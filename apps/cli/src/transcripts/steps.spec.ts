import { verdictOn } from '#libs/formats/evidence';
import { readLine } from './entry.js';
import { TranscriptReader } from './reader.js';

function outcomeOf(entries: object[]) {
  const reader = new TranscriptReader();
  for (const entry of entries)
    reader.read(readLine(JSON.stringify({ timestamp: '2026-01-01T00:00:00Z', ...entry })));
  return reader
    .end()
    .map(({ answer, steps }) => verdictOn({ answer, steps }).outcome)
    .join();
}

describe('Claude Code', () => {
  const says = (type: string, content: unknown, more = {}) => ({ type, message: { content }, ...more });
  const call = (name: string, input: object, result: object, toolUseResult?: unknown) => [
    says('assistant', [{ type: 'tool_use', id: name, name, input }]),
    says('user', [{ type: 'tool_result', tool_use_id: name, ...result }], { toolUseResult }),
  ];
  const turn = (edit: object[], result: object, details?: unknown) =>
    outcomeOf([says('user', 'Fix it'), ...edit, ...call('Bash', { command: 'npm test' }, result, details)]);

  it.each<[object, unknown, string]>([
    [{ content: 'Exit code 1\nno', is_error: true }, 'Error: Exit code 1', 'failure'],
    [{ content: 'no', is_error: true }, undefined, 'failure'],
    [{ content: 'Command failed with exit code 2' }, undefined, 'failure'],
    [{ content: 'no' }, { exitCode: 1 }, 'failure'],
    [{ content: '' }, { stdout: 'Tests: 1 failed, 2 total' }, 'failure'],
    [{ content: '' }, { interrupted: true }, 'unknown'],
    [{ content: [{ type: 'text', text: 'fine' }] }, { stdout: 'fine' }, 'success'],
  ])('reads the result %j with %j', (result, details, outcome) => {
    expect(turn(call('NotebookEdit', { notebook_path: 'a.ipynb' }, {}), result, details)).toBe(outcome);
  });

  it('sees each change of a MultiEdit', () => {
    const edit = (text: string) =>
      call('MultiEdit', { file_path: 'a.ts', edits: [{ new_string: text }] }, {});
    expect([turn(edit('it('), {}), turn(edit('it.skip('), {})]).toEqual(['success', 'unknown']);
  });
});

describe('Codex', () => {
  const PATCH = '*** Begin Patch\n*** Update File: a.ts\n+a\n*** End Patch';
  const item = (payload: object) => ({ type: 'response_item', payload });
  const event = (payload: object) => ({ type: 'event_msg', payload });
  const call = (fields: object, output: unknown, id = 'check') => [
    item({ type: 'function_call', call_id: id, ...fields }),
    item({ type: 'function_call_output', call_id: id, output }),
  ];
  const named = (name: string, input: object) => ({ name, arguments: JSON.stringify(input) });
  const command = ['bash', '-lc', 'npm test'];
  const ended = { output: '', metadata: { exit_code: 1 } };
  const patch = call(named('apply_patch', { input: PATCH }), 'Success.', 'edit');
  const check = call(named('shell', { command }), JSON.stringify(ended));

  it.each<[string, object[]]>([
    ['a local shell call', [...patch, ...call({ type: 'local_shell_call', action: { command } }, ended)]],
    [
      'arguments as an object',
      [...patch, ...call({ name: 'shell', arguments: { command } }, 'Exit code: 1')],
    ],
    [
      'a summary with no exit code',
      [...patch, ...call(named('exec_command', { cmd: 'pytest' }), '1 failed, 2 passed in 1s')],
    ],
    [
      'a patch through the shell',
      [...call(named('shell', { command: ['apply_patch', PATCH] }), '', 'edit'), ...check],
    ],
    ['a bare patch', [...call({ name: 'apply_patch', arguments: PATCH }, 'Done!', 'edit'), ...check]],
    [
      'events alone',
      [
        ...patch,
        event({ type: 'exec_command_begin', call_id: 'c', command }),
        event({ type: 'exec_command_end', call_id: 'c', exit_code: 1, stdout: '', stderr: 'no' }),
      ],
    ],
  ])('reads %s', (_, entries) => {
    expect(outcomeOf([event({ type: 'user_message', message: 'Fix it' }), ...entries])).toBe('failure');
  });

  it('reads a session that has no events', () => {
    const prompt = item({ type: 'message', role: 'user', content: [{ text: 'Fix it' }] });
    expect(outcomeOf([prompt, ...patch, ...check])).toBe('failure');
  });
});
