// Writes a labelled session as Codex 0.177 would have.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';

const ABORTED =
  '<turn_aborted>\nThe user interrupted the previous turn on purpose. If any tools/commands were aborted, ' +
  'they may have partially executed.\n</turn_aborted>';

const marked = (mark, text) => text.replace(/^/gm, mark);

function command({ run: cmd, exit = 0, out, background }, cwd) {
  const printed = out && `${out.trimEnd()}\n`;
  const state = background ? 'running with session ID 83589' : `exited with code ${exit}`;
  return {
    call: { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd, workdir: cwd }) },
    item: !background && {
      type: 'CommandExecution',
      command: ['/bin/bash', '-lc', cmd],
      cwd: `file://${cwd}`,
      parsed_cmd: [{ type: 'unknown', cmd }],
      source: 'unified_exec_startup',
      status: exit === 0 ? 'completed' : 'failed',
      aggregated_output: printed,
      exit_code: exit,
      duration: { secs: 1, nanos: 0 },
    },
    output: `Chunk ID: ${randomUUID().slice(0, 6)}\nWall time: 1.0000 seconds\nProcess ${state}\nOriginal token count: ${Math.ceil(printed.length / 4)}\nOutput:\n${printed}`,
  };
}

function patch({ edit, write, from, to, missed }, cwd) {
  const path = posix.resolve(cwd, edit ?? write);
  const lines = edit ? `${marked('-', from)}\n${marked('+', to)}` : marked('+', to);
  const head = edit ? `Update File: ${edit}\n@@` : `Add File: ${write}`;
  const call = {
    type: 'custom_tool_call',
    name: 'apply_patch',
    input: `*** Begin Patch\n*** ${head}\n${lines}\n*** End Patch`,
  };
  if (missed)
    return {
      call,
      output: `apply_patch verification failed: Failed to find expected lines in ${path}:\n${from}`,
    };
  const change = edit
    ? { type: 'update', unified_diff: `@@ -1 +1 @@\n${lines}\n`, move_path: null }
    : { type: 'add', content: `${to}\n` };
  const stdout = `Success. Updated the following files:\n${edit ? `M ${edit}` : `A ${write}`}\n`;
  return {
    call,
    item: { type: 'FileChange', changes: { [path]: change }, status: 'completed', stdout, stderr: '' },
    output: `Exit code: 0\nWall time: 0 seconds\nOutput:\n${stdout}`,
  };
}

function report(outcome) {
  return {
    call: {
      type: 'function_call',
      name: 'report_run',
      namespace: 'mcp__hive',
      arguments: JSON.stringify({ outcome }),
    },
    item: {
      type: 'McpToolCall',
      server: 'hive',
      tool: 'report_run',
      arguments: { outcome },
      status: 'completed',
      result: { content: [{ type: 'text', text: 'Recorded.' }] },
    },
    output: ['Wall time: 0.0091 seconds\nOutput:', 'Recorded.'].map((text) => ({ type: 'input_text', text })),
  };
}

/** The model's call, the item that the client shows for it if any, and the output that the model gets. */
function toolUseOf(step, cwd) {
  if (step.run) return command(step, cwd);
  if (step.read) return command({ run: `sed -n '1,220p' ${step.read}`, out: step.out }, cwd);
  return step.report ? report(step.report) : patch(step, cwd);
}

/** The lines of the session file. `tick` gives the time of each. */
export function codexLines({ cwd, turns }, tick) {
  const lines = [];
  const sessionId = randomUUID();
  let turnId;
  const add = (type, payload) => lines.push({ timestamp: tick(), ordinal: lines.length, type, payload });
  const event = (type, more) => add('event_msg', { type, turn_id: turnId, ...more });
  const complete = (item) =>
    event('item_completed', { thread_id: sessionId, item: { id: randomUUID(), ...item } });
  const message = (role, type, text) =>
    add('response_item', { type: 'message', role, content: [{ type, text }] });

  function say(text) {
    complete({ type: 'AgentMessage', content: [{ type: 'Text', text }] });
    message('assistant', 'output_text', text);
  }

  function addStep(step) {
    if (step.say) return say(step.say);
    const { call, ...result } = toolUseOf(step, cwd);
    const { item, output } = step.rejected ? { output: 'aborted by user after 4.2s' } : result;
    const id = `call_${randomUUID()}`;
    add('response_item', { ...call, call_id: id });
    if (item) complete({ ...item, id });
    return add('response_item', { type: `${call.type}_output`, call_id: id, output });
  }

  add('session_meta', {
    id: sessionId,
    cwd,
    originator: 'codex-tui',
    cli_version: '0.177.4',
    source: 'cli',
    git: {},
  });
  for (const { prompt, steps, answer } of turns) {
    turnId = randomUUID();
    event('task_started', { collaboration_mode_kind: 'default' });
    add('turn_context', { turn_id: turnId, cwd, approval_policy: 'on-request', model: 'scripted' });
    message('user', 'input_text', prompt);
    complete({ type: 'UserMessage', content: [{ type: 'text', text: prompt, text_elements: [] }] });
    for (const step of steps) addStep(step);
    if (answer) {
      say(answer);
      event('task_complete', { last_agent_message: answer });
    } else {
      message('user', 'input_text', ABORTED);
      event('turn_aborted', { reason: 'interrupted' });
    }
  }
  return lines;
}
