/** Writes lines as Codex does, each a second after the last. */
export class CodexSession {
  readonly lines: object[] = [];
  private total = 0;

  constructor(
    public time = Date.now() - 86_400_000,
    meta = {},
  ) {
    this.add('session_meta', { id: 'thread-1', cwd: '/srv/app', source: 'cli', ...meta });
  }

  user(text: string, turnId: string): this {
    this.event({ type: 'task_started', turn_id: turnId });
    this.message('<environment_context>\n  <cwd>/srv/app</cwd>\n</environment_context>');
    this.add('turn_context', { turn_id: turnId, cwd: '/srv/app', model: 'gpt-5' });
    return this.message(text).item({ type: 'UserMessage', content: [{ type: 'text', text }] });
  }

  /** What Codex adds for `$name`. */
  mention(name: string, path: string, file: string): this {
    return this.message(`<skill>\n<name>${name}</name>\n<path>${path}</path>\n${file}\n</skill>`);
  }

  shell(cmd: string, output = '', exitCode = 0): this {
    const call = { call_id: `call_${this.lines.length}` };
    const input = JSON.stringify({ cmd });
    this.add('response_item', { type: 'function_call', name: 'exec_command', arguments: input, ...call });
    const ran = { command: ['/bin/bash', '-lc', cmd], cwd: 'file:///srv/app', exit_code: exitCode };
    this.item({ type: 'CommandExecution', aggregated_output: output, ...ran });
    const shown = `Wall time: 0.1 seconds\nProcess exited with code ${exitCode}\nOutput:\n${output}`;
    return this.add('response_item', { type: 'function_call_output', output: shown, ...call }).tokens();
  }

  mcp(tool: string, input: object, status = 'completed'): this {
    const call = { name: tool, namespace: 'mcp__hive', arguments: JSON.stringify(input) };
    this.add('response_item', { type: 'function_call', ...call });
    const result = { content: [{ type: 'text', text: 'Output.' }], isError: status !== 'completed' };
    return this.item({
      type: 'McpToolCall',
      server: 'hive',
      tool,
      arguments: input,
      status,
      result,
    }).tokens();
  }

  reply(text: string): this {
    this.item({ type: 'AgentMessage', content: [{ type: 'Text', text }] }).tokens();
    return this.event({ type: 'task_complete', last_agent_message: text });
  }

  /** A reply costs 100 tokens of input, 40 of them cached, and 7 of output. */
  tokens(isNew = true): this {
    if (isNew) this.total += 107;
    const last = { input_tokens: 100, cached_input_tokens: 40, output_tokens: 7 };
    const info = { total_token_usage: { total_tokens: this.total }, last_token_usage: last };
    return this.event({ type: 'token_count', info });
  }

  event(payload: object): this {
    return this.add('event_msg', payload);
  }

  add(type: string, payload: unknown): this {
    this.lines.push({ timestamp: new Date((this.time += 1000)).toISOString(), type, payload });
    return this;
  }

  toString(): string {
    return this.lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  }

  private item(item: object): this {
    return this.event({ type: 'item_completed', item });
  }

  private message(text: string): this {
    return this.add('response_item', {
      type: 'message',
      role: 'user',
      content: [{ type: 'input_text', text }],
    });
  }
}
