// Writes a labelled session as Claude Code 2.1 would have.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';

const REJECTED =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, " +
  'the new_string was NOT written to the file). STOP what you are doing and wait for the user to tell you how to proceed.';
const IS_CURRENT = '(file state is current in your context — no need to Read it back)';
const USAGE = { input_tokens: 6, cache_read_input_tokens: 18_000, output_tokens: 140 };

const failed = (content, cause = content) => ({ content, isError: true, details: `Error: ${cause}` });

function bash({ run: command, exit, out, background }) {
  const stdout = out.trimEnd();
  const details = { stdout, stderr: '', interrupted: false, isImage: false, noOutputExpected: false };
  if (background) {
    const id = randomUUID().slice(0, 8);
    return {
      name: 'Bash',
      input: { command, run_in_background: true },
      content: `Command running in background with ID: ${id}. Output is being written to: /home/dev/tasks/${id}.output. You will be notified when it completes.`,
      isError: false,
      details: { ...details, backgroundTaskId: id },
    };
  }
  const result =
    exit === 0
      ? { content: stdout || '(Bash completed with no output)', isError: false, details }
      : failed(`Exit code ${exit}\n${stdout}`.trimEnd());
  return { name: 'Bash', input: { command }, ...result };
}

function edit({ from, to, missed }, filePath) {
  const call = { name: 'Edit', input: { file_path: filePath, old_string: from, new_string: to } };
  const cause = `String to replace not found in file.\nString: ${from}`;
  if (missed) return { ...call, ...failed(`<tool_use_error>${cause}</tool_use_error>`, cause) };
  return {
    ...call,
    content: `The file ${filePath} has been updated successfully. ${IS_CURRENT}`,
    details: { filePath, oldString: from, newString: to, userModified: false, replaceAll: false },
  };
}

/** The call's name and input, and its result as the model (`content`) and the client (`details`) get it. */
function toolUseOf(step, cwd) {
  if (step.run) return bash(step);
  if (step.report) {
    const content = [{ type: 'text', text: 'Recorded.' }];
    return { name: 'mcp__hive__report_run', input: { outcome: step.report }, content, details: content };
  }
  const filePath = posix.resolve(cwd, step.edit ?? step.write ?? step.read);
  if (step.edit) return edit(step, filePath);
  if (step.write) {
    return {
      name: 'Write',
      input: { file_path: filePath, content: step.to },
      content: `File created successfully at: ${filePath} ${IS_CURRENT}`,
      details: { type: 'create', filePath, content: step.to, structuredPatch: [], originalFile: null },
    };
  }
  return {
    name: 'Read',
    input: { file_path: filePath },
    content: step.out
      .split('\n')
      .map((line, index) => `${index + 1}\t${line}`)
      .join('\n'),
    details: { type: 'text', file: { filePath, content: step.out, startLine: 1 } },
  };
}

/** The lines of the transcript. `tick` gives the time of each. */
export function claudeCodeLines({ cwd, turns }, tick) {
  const lines = [];
  const session = {
    isSidechain: false,
    userType: 'external',
    entrypoint: 'cli',
    cwd,
    sessionId: randomUUID(),
    version: '2.1.358',
    gitBranch: 'main',
  };
  const add = (type, message, more) =>
    lines.push({
      parentUuid: lines.at(-1)?.uuid ?? null,
      type,
      message: { role: type, ...message },
      uuid: randomUUID(),
      timestamp: tick(),
      ...more,
      ...session,
    });
  const reply = (block, stopReason) =>
    add('assistant', {
      id: `msg_${randomUUID()}`,
      type: 'message',
      model: 'scripted',
      content: [block],
      usage: USAGE,
      stop_reason: stopReason,
    });

  function addStep(step, promptId) {
    if (step.say) return reply({ type: 'text', text: step.say }, 'tool_use');
    const { name, input, ...result } = toolUseOf(step, cwd);
    const { content, isError, details } = step.rejected
      ? { content: REJECTED, isError: true, details: 'User rejected tool use' }
      : result;
    const id = `toolu_${randomUUID()}`;
    reply({ type: 'tool_use', id, name, input }, 'tool_use');
    const block = { tool_use_id: id, type: 'tool_result', content, is_error: isError };
    return add('user', { content: [block] }, { promptId, toolUseResult: details });
  }

  for (const { prompt, steps, answer } of turns) {
    const promptId = randomUUID();
    add('user', { content: prompt }, { promptId, permissionMode: 'default' });
    for (const step of steps) addStep(step, promptId);
    const interruption = `[Request interrupted by user${steps.at(-1)?.rejected ? ' for tool use' : ''}]`;
    if (answer) reply({ type: 'text', text: answer }, 'end_turn');
    else add('user', { content: [{ type: 'text', text: interruption }] }, { promptId });
  }
  return lines;
}
